"""Runs a student's scripts and notebooks, and extracts the entries of their `answers`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from ..documents.document import CellKind, Document, WriteUp
from ..documents.loading import SCRIPTS, read_program
from ..model.errors import NeedsReviewError, UnreadableError
from ..model.review_policy import ReviewCause, ReviewReason
from ..packs.question_set import QuestionSet
from ..sandbox.datasets import select_datasets
from ..sandbox.messages import ANSWERS_VARIABLE, AnswerValue, Failure, Load, Loaded
from ..sandbox.runner import Runner
from ..sandbox.script import FailedStep, Script
from ..spec import Code
from ..submissions import Submission, is_python_script
from ..utils.files import escape_filename
from .answers import list_answer_entries
from .attribution import create_unattributed_error
from .files import MAX_ID_LENGTH, FileContents, JsonObject, iter_json_entries, parse_json
from .recording import Recording
from .sheet import Entry
from .templates import has_write_up
from .writeups.labels import parse_file_label

MAX_COMPANION_BYTES = 10_000_000
MAX_FINDINGS = 10
IMPORT_LINE = re.compile(r"(?m)^[ \t]*(?:from |import |source\()[^#\n]*")

UNSUPPORTED = ReviewReason(
    ReviewCause.UNSUPPORTED_CODE,
    "Some of the code cannot be run here as it was written, so a person will look.",
)


def list_programs(submission: Submission) -> list[Path]:
    """Omit an imported script, unless it sets answers or is named after an exercise."""
    scripts = [path for path in submission.code if path.suffix.lower() in SCRIPTS]
    if not scripts or len(submission.code) == 1:
        return list(submission.code)
    sources = {path: read_source(path) for path in submission.code}
    imported = set(re.findall(r"\w+", " ".join(IMPORT_LINE.findall("\n".join(sources.values())))))
    modules = [
        path
        for path in scripts
        if path.stem in imported
        and not (SETS_ANSWERS.search(sources[path]) or parse_file_label(path.stem))
    ]
    return [path for path in submission.code if path not in modules] or list(submission.code[:1])


def read_source(path: Path) -> str:
    try:
        return join_code_cells(read_program(path))
    except UnreadableError:  # it may set answers, so it must not be omitted
        return f"{ANSWERS_VARIABLE} ="


def join_code_cells(document: Document) -> str:
    return "\n".join(document.cells[n].text for n in document.runnable)


def run_program(
    path: Path,
    submission: Submission,
    question_set: QuestionSet,
    runner: Runner,
    variables: Mapping[str, str],
) -> FileContents:
    document = read_program(path)
    if not any(cell.text.strip() for cell in document.cells):
        return FileContents([])
    no_ids_error = NeedsReviewError(
        f"{document.name} sets no `{ANSWERS_VARIABLE}`, and none were found in it.",
        ReviewCause.NO_IDS,
    )
    unexecuted = FileContents([], [no_ids_error.finding], no_ids_error, write_up=WriteUp(document))
    if not (source := join_code_cells(document)).strip():
        return unexecuted
    script = create_script(path, document, submission, question_set, runner, variables)
    try:
        loaded = script.load()
    except NeedsReviewError as error:  # its language is not installed
        if not script.request.transcribe:
            raise
        return unexecuted._replace(findings=[error.finding], read_error=error)
    failures = FailureIndex(script.failed_steps, document)
    entries = collect_entries(loaded, script, failures, source, question_set)
    entries = [flag_if_reassigned(entry, variables, source) for entry in entries]
    root_causes = (f.failure for f in script.failed_steps if not f.is_secondary and not f.step.id)
    findings = [failure.finding for failure in dict.fromkeys(root_causes)][:MAX_FINDINGS]
    reason = UNSUPPORTED if document.has_unsupported_code else None
    contents = FileContents(
        entries,
        findings,
        evidence=loaded.evidence,
        reason=reason,
        missing_files=script.missing_files,
    )

    unread = (
        failures.get_default_error() if not entries or SETS_COMPUTED_ID.search(source) else None
    )
    if variables.keys() - {entry.id for entry in entries}:  # it may have another name
        unread = create_unattributed_error(f"the code in {document.name}")
    has_ids = loaded.answers and any(
        map(question_set.has_id_in_any_edition, (e.id for e in list_answer_entries([contents])))
    )
    is_lost = script.failed_steps and SETS_ANSWERS.search(source)
    is_empty = not loaded.answers and (loaded.has_dict or is_lost)
    if variables or has_ids or (is_empty and not has_write_up(document)):
        return contents._replace(read_error=unread, template=document)
    write_up = create_write_up(document, script, loaded, failures)
    return contents._replace(
        entries=entries if loaded.answers else [],
        findings=[*unexecuted.findings, *findings],
        read_error=no_ids_error,
        write_up=write_up,
        recording=loaded.evidence
        and Recording(document, script, loaded.evidence, loaded.values, write_up.shown),
    )


def record_page(
    page: FileContents,
    path: Path,
    submission: Submission,
    question_set: QuestionSet,
    runner: Runner,
) -> FileContents:
    """Run the code that `page` shows, for evidence only. Its failures are not reported."""
    listed = page.write_up.document.cells if page.write_up else ()
    code = "\n".join(cell.text for cell in listed if cell.kind is CellKind.CODE)
    language = "r" if "<-" in code or "library(" in code else "python"
    cells = [
        cell._replace(name=f"chunk {n}", language=language * (cell.kind is CellKind.CODE))
        for n, cell in enumerate(listed)
    ]
    document = Document(escape_filename(path.name), cells, language)
    script = create_script(path, document, submission, question_set, runner, {})
    with suppress(NeedsReviewError):  # R is not installed
        if code and (evidence := (loaded := script.load()).evidence):
            evidence.is_complete &= not script.failed_steps
            failures = FailureIndex(script.failed_steps, document)
            outputs = create_write_up(document, script, loaded, failures).shown
            recording = Recording(document, script, evidence, loaded.values, outputs)
            return page._replace(evidence=evidence, recording=recording)
    return page


def create_script(
    path: Path,
    document: Document,
    submission: Submission,
    question_set: QuestionSet,
    runner: Runner,
    variables: Mapping[str, str],
) -> Script:
    files, source = dict(iter_companion_files(path, submission.files)), join_code_cells(document)
    modules = (str(text, "latin-1") for name, text in files.items() if is_python_script(Path(name)))
    all_source = "\n".join([source, *modules])
    output = "\n".join(cell.text for cell in document.cells if cell.kind is CellKind.OUTPUT)
    request = Load(
        [(document.cells[n].name, document.cells[n].text) for n in document.runnable],
        path.suffix.lower() not in SCRIPTS,
        files,
        select_datasets(
            question_set.datasets, runner.environment.dataset_versions, all_source, output
        ),
        dict(variables),
        language=document.language,
        transcribe=not (variables or find_ids(source, question_set)),
    )
    return Script(runner, request, all_source)


def create_write_up(
    document: Document, script: Script, loaded: Loaded, failures: FailureIndex
) -> WriteUp:
    """Omit output that a failure may have affected, so that any stored output is read instead."""
    cell_indices = document.runnable
    failed_cells = {failed.cell_name for failed in script.failed_steps}
    outputs = []
    for output in loaded.transcript:
        if 0 <= output.cell < len(cell_indices):
            if failures.find_failure(output.steps):
                failed_cells.add(document.cells[cell_indices[output.cell]].name)
            else:
                outputs.append(replace(output, cell=cell_indices[output.cell]))
    has_transcript = script.request.transcribe and (loaded.transcript or not failed_cells)
    rerun_cells = {
        n for n in cell_indices if has_transcript and document.cells[n].name not in failed_cells
    }
    return WriteUp(document, outputs, rerun_cells)


def iter_companion_files(path: Path, files: Sequence[Path]) -> Iterator[tuple[str, bytes]]:
    """Yield the student's other modules and data files, in the directory of `path` or below."""
    remaining_bytes = MAX_COMPANION_BYTES
    for file in sorted(files, key=lambda file: not is_python_script(file)):
        if file != path and file.is_relative_to(path.parent) and file.suffix != ".ipynb":
            with suppress(OSError):
                if file.is_file() and (size := file.stat().st_size) <= remaining_bytes:
                    remaining_bytes -= size
                    name = escape_filename(file.relative_to(path.parent).as_posix())
                    yield name, file.read_bytes()


SETS_ANSWERS = re.compile(
    rf"(?m)^[^#\n]{{0,200}}\b{ANSWERS_VARIABLE}\b(\.update|[^#\n=]{{0,200}}(=(?!=)|<-))"
)
SETS_COMPUTED_ID = re.compile(
    rf"""\b{ANSWERS_VARIABLE}(\[++[^"']|\.update\((?!\{{)| *(=|<-) *+(?!\{{|list\(|c\())"""
)
QUOTED_KEY = re.compile(r"""["'`]([\w.]{3,30})["'`]\s*[\]:=]""")

NOT_SET = NeedsReviewError(
    f"The code has this id, but `{ANSWERS_VARIABLE}` lacks it at the end.", ReviewCause.NOT_FOUND
)
REASSIGNED = ReviewReason(
    ReviewCause.REASSIGNED_VARIABLE, "This variable is set more than once, so a person will look."
)
RAN_BEFORE = "The notebook shows that this cell ran for you"
LIBRARY_DIFFERS = "That may come from a library or a file that is different here"
FOLLOWS_PENDING = "That may follow from code that could not be run here"


class FailureIndex:
    """Decides which failures in one file are final, and which may be due to the environment."""

    def __init__(self, failed_steps: Sequence[FailedStep], document: Document) -> None:
        self.by_step = {f.step.index: f.failure for f in failed_steps if not f.step.id}
        self.by_answer = {f.step.id: f.failure for f in failed_steps if f.step.id}
        self.errors: dict[Failure, Exception] = {}
        cells_that_ran = {cell.name for cell in document.cells if cell.has_run}
        default_reason = FOLLOWS_PENDING if document.has_unsupported_code else ""
        for failed in failed_steps:
            failure = failed.failure
            reason = LIBRARY_DIFFERS if failed.is_environmental else default_reason
            reason = RAN_BEFORE if failed.cell_name in cells_that_ran else reason
            if reason or failure.is_missing_dependency:
                default_reason = FOLLOWS_PENDING
            error: Exception = failure.to_error()
            if reason and not failure.is_missing_dependency:  # that names what is missing
                message = f"Your code {failure.description}. {reason}, so a person will look."
                error = NeedsReviewError(message, ReviewCause.ENVIRONMENT_DIFFERS)
            self.errors.setdefault(failure, error)

    def get_error(self, failure: Failure) -> Exception:
        return self.errors.get(failure) or failure.to_error()

    def get_default_error(self) -> Exception | None:
        """Return the error for answers that no step set: a pending one, if there is one."""
        errors = map(self.get_error, self.by_step.values())
        return min(errors, key=lambda error: not isinstance(error, NeedsReviewError), default=None)

    def find_failure(self, steps: Iterable[int]) -> Failure | None:
        """A value that depends on a failed step may be incomplete or stale."""
        return next(filter(None, map(self.by_step.get, steps)), None)

    def find_answer_error(self, answer: AnswerValue) -> Exception | None:
        failure = self.by_answer.get(answer.id)  # of the last step that assigns this answer
        if lost_by := answer.failure or (failure if answer.json == "null" else None):
            return self.get_error(lost_by)
        if not (failure := failure or self.find_failure(answer.steps)):
            return None
        message = (
            f"{failure.finding.message} This value may be unfinished, or left from earlier code."
        )
        if failure.is_missing_dependency:
            return NeedsReviewError(message, ReviewCause.MISSING_DEPENDENCY)
        return NeedsReviewError(message, ReviewCause.UNFINISHED_VALUE)


def collect_entries(
    loaded: Loaded, script: Script, failures: FailureIndex, source: str, question_set: QuestionSet
) -> list[Entry]:
    """Return the answers that were set, and an error for each that a failure lost or left stale."""
    entries: list[Entry] = []
    for answer in loaded.answers:
        if error := failures.find_answer_error(answer):
            entries.append(Entry(answer.id[:MAX_ID_LENGTH], error))
        else:
            entries += iter_value_entries(answer, script.create_proxy, question_set)
    errors = dict.fromkeys(find_ids(source, question_set), failures.get_default_error() or NOT_SET)
    errors |= {id: failures.get_error(failure) for id, failure in failures.by_answer.items()}
    present_ids = {entry.id for entry in entries}
    return entries + [Entry(id, error) for id, error in errors.items() if id not in present_ids]


def find_ids(source: str, question_set: QuestionSet) -> list[str]:
    """Return the ids that `source` uses as keys. A word such as "ROC" may be any key or title."""
    if not SETS_ANSWERS.search(source):
        return []
    keys = dict.fromkeys(QUOTED_KEY.findall(re.sub(r"(?m)^\s*#.*", "", source)))
    return [key for key in keys if not key.isalpha() and question_set.has_id_in_any_edition(key)]


def flag_if_reassigned(entry: Entry, variables: Mapping[str, str], source: str) -> Entry:
    """A variable that is bound to an id may have been reused for a later question."""
    if name := variables.get(entry.id):
        assignment = rf"(?m)^[\w, \t]*\b{name}\b[\w, ]*(?:=|<-)(?! *(?:\.\.\.|None|NULL))"
        if len(re.findall(assignment, source)) > 1:
            return entry._replace(reason=REASSIGNED)
    return entry


def iter_value_entries(
    answer: AnswerValue, create_code: Callable[[AnswerValue], Code], question_set: QuestionSet
) -> Iterator[Entry]:
    id = answer.id[:MAX_ID_LENGTH]
    if answer.drawing:
        yield Entry(id, answer.drawing)
    elif answer.name:
        yield Entry(id, create_code(answer))
    else:
        pairs = JsonObject([(id, parse_json(answer.json))])
        for entry in iter_json_entries(pairs, question_set.has_id_in_any_edition):
            yield entry._replace(steps=frozenset(answer.steps))
