"""Find the answers that running a write-up's code gives, although no text states them."""

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

from ...kinds import Number
from ...kinds.coded import Coded, Plot
from ...model.review_policy import ReviewCause, ReviewReason
from ...spec import Field
from ..files import FileContents
from ..sheet import Entry
from .spans import TextSpan
lazy from .part_evidence import INFERRED, PartEvidence
lazy from .run_results import select_run_result

OTHER_INTERFACE = ReviewReason(
    ReviewCause.OTHER_INTERFACE, "This may be meant to work in another way, so a person will look."
)


@runtime_checkable
class EvidenceReader(Protocol):
    """A pack's answer kind that finds its own entry. None leaves `stated` in place."""

    def read_evidence(self, part: PartEvidence, stated: Entry | None) -> Entry | None: ...


def apply_code_evidence(
    field: Field[Any],
    spans: Sequence[TextSpan],
    files: Sequence[FileContents],
    stated: Entry | None,
) -> Entry | None:
    """Return the entry for `field`, given its part's `spans` and the entry that they state."""
    if not (recordings := [file.recording for file in files if file.recording]):
        return stated
    if isinstance(field, EvidenceReader):
        return field.read_evidence(PartEvidence(spans, recordings), stated) or stated
    if isinstance(field, Coded) and (field.function_name or isinstance(field, Plot)):
        find_entry = find_function if field.function_name else find_drawing
        return find_entry(field, PartEvidence(spans, recordings))
    if isinstance(field, Number) and (method := getattr(field.method, "method", None)):
        part = PartEvidence(spans, recordings)
        return select_run_result(field, field.quantity, method, part, stated) or stated
    return stated


def find_function(field: Coded, part: PartEvidence) -> Entry | None:
    """Return the part's last definition of the function, or else the submission's."""
    for recording, value in reversed(part.list_values(anywhere=True)):
        if "".join(filter(str.isalnum, value.name)).casefold() == field.function_name.casefold():
            return part.create_entry(field, recording.script.create_proxy(value), OTHER_INTERFACE)
    return None


def find_drawing(field: Coded, part: PartEvidence) -> Entry | None:
    """Return the first of the part's figures that has the most labels."""
    if not (drawings := [value.drawing for _, value in part.list_values() if value.drawing]):
        return None
    drawing = max(drawings, key=lambda each: each.titled + each.x_labelled + each.y_labelled)
    # A step that failed may have been the one to add a label.
    return part.create_entry(field, drawing, INFERRED if part.has_failure else OTHER_INTERFACE)
