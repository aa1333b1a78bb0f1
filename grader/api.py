"""The public functions `check` and `grade`, and the steps that check one student's submission.

The CLI, the practice page and Gradescope all call `check_job`. `batch` grades a whole class.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .config.assignment import Assignment
from .config.loading import DEFAULT_OPTIONS, Options, StrPath, load_assignment
from .extraction.sheet import FROM_PACK, WRITTEN_FOR
from .grading.questions import list_verdicts, select_student_questions
from .grading.student import Job, grade_submission, open_runner
from .model.codes import Finding, FindingCode, Status
from .model.errors import UsageError
from .model.ids import get_id_prefixes, normalize_id
from .model.results import Result
from .packs.variants import Variant
from .reports.starters import read_header_ids
from .submissions import Submission, collect_student

# Checking a sheet loads none of these.
lazy from .batch import grade_class
lazy from .extraction.objects import read_objects
lazy from .reports.html.pages import render_feedback_page
lazy from .sandbox.runner import Runner

NOT_AUDITED_FINDING = Finding(
    FindingCode.NOT_AUDITED,
    "Only values are checked here. `grader check FILE` also checks the method.",
)
NEEDS_PACK_MESSAGE = (
    "Your instructor wrote {}, which cannot be checked without their pack. "
    "Keep those ids as they are: your answers will be marked when you hand them in."
)


def check(
    *files: StrPath | Mapping[Any, Any],
    student: str = "",
    assignment: StrPath | None = None,
    only: Sequence[str] = (),
    edition: str | int | None = None,
    seed: str | int | None = None,
    packs: Sequence[StrPath] = (),
    alone: bool = False,
    timeout: float | None = None,
    unconfined: bool = False,
) -> Result:
    """Grade one student's `files`, or one dict of answers.

    Each keyword is the option of `grader check` with that name. Personal variants need `student`.
    """
    options = Options(
        student=student,
        assignment=assignment,
        only=only,
        edition=edition,
        seed=seed,
        packs=packs,
        alone=alone,
        timeout=timeout,
        unconfined=unconfined,
    )
    paths = [Path(file) for file in files if not isinstance(file, Mapping)]
    match files:
        case [Mapping() as answers]:
            return check_objects(answers, load_assignment(options), student)
        case [_, *_] if len(paths) == len(files):
            return check_files(paths, load_assignment(options), options)
    raise UsageError("Name at least one file to check, or else give one dict.")


def grade(
    source: StrPath,
    out: StrPath | None = None,
    *,
    assignment: StrPath | None = None,
    only: Sequence[str] = (),
    edition: str | int | None = None,
    seed: str | int | None = None,
    packs: Sequence[StrPath] = (),
    alone: bool = False,
    timeout: float | None = None,
    unconfined: bool = False,
    roster: StrPath | None = None,
    jobs: int = 1,
    fresh: bool = False,
    new_settings: bool = False,
    same_class: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> list[Result]:
    """Grade the class in `source`. With `out`, write the gradebook, grades and feedback there.

    `progress(done, total)` is called after each student. Every other keyword is the option of
    `grader grade` with that name.
    """
    options = Options(
        assignment=assignment,
        only=only,
        edition=edition,
        seed=seed,
        packs=packs,
        alone=alone,
        timeout=timeout,
        unconfined=unconfined,
        roster=roster,
        jobs=jobs,
        fresh=fresh,
        new_settings=new_settings,
        same_class=same_class,
    )
    return grade_class(source, out, options, progress).results


@dataclass(frozen=True, kw_only=True)
class CheckResult(Result):
    """A `Result` that Jupyter renders as a feedback page."""

    assignment: Assignment = field(repr=False)
    edition: str
    variant: Variant = field(repr=False)

    @cached_property
    def pending(self) -> Decimal:
        """Excludes unreadable answers, which the student can retype."""
        answers = (answer for answer in self.answers if answer.status is not Status.UNREADABLE)
        return sum((answer.max_points for answer in answers if answer.status.pending), Decimal())

    def _repr_html_(self) -> str:
        question_set = self.assignment.question_set.with_edition_name(self.edition)
        question_set = question_set.with_variant(self.variant)
        title = self.assignment.title
        return str(render_feedback_page(self, question_set, "hints", title, "inline.html"))


def check_files(
    paths: Sequence[Path], assignment: Assignment, options: Options = DEFAULT_OPTIONS
) -> Result:
    with open_student_job(paths, assignment, options) as (job, runner):
        return check_job(job, assignment, runner, named_paths=paths)


def check_objects(answers: Mapping[Any, Any], assignment: Assignment, student: str) -> Result:
    job = create_student_job(Submission(student or "Your answers", []), assignment, student)
    return check_job(job, assignment, runner=None, objects=answers)


@contextmanager
def open_student_job(
    paths: Sequence[Path], assignment: Assignment, options: Options
) -> Iterator[tuple[Job, Runner | None]]:
    """Yield a job for the current user's files, and a runner if any of them is code."""
    with TemporaryDirectory(prefix="grader-") as temp_directory:
        submission = collect_student(paths, Path(temp_directory))
        job = create_student_job(submission, assignment, options.student)
        with open_runner([job], assignment, options.unconfined, is_trusted=True) as runner:
            yield job, runner


def create_student_job(submission: Submission, assignment: Assignment, student: str) -> Job:
    variants = [assignment.find_variant(student)] if student or not assignment.variants else []
    return Job(submission, variants, is_practice=not (assignment.variants or assignment.seed))


def check_job(
    job: Job,
    assignment: Assignment,
    runner: Runner | None,
    *,
    objects: Mapping[Any, Any] | None = None,
    include_blank: bool = False,
    named_paths: Sequence[Path] = (),
) -> Result:
    """Grade one submission on its own, without a gradebook.

    `objects` has answers that are Python objects, not files. `include_blank` also counts the
    exercises that the files name and leave entirely blank. `named_paths` are the files that
    the user gave, beside which a file that the code lacks may be.
    """
    # A handout's comments list its ids, which apply only if the assignment has none.
    handout_ids = read_header_ids(WRITTEN_FOR, job.submission.files)
    handout = assignment
    if handout_ids and not assignment.assigned_ids:
        handout = replace(assignment, exercises=handout_ids)
    contents = [] if objects is None else [read_objects(objects, assignment.question_set)]
    unavailable_ids = find_ids_without_pack(job.submission, assignment)
    graded = grade_submission(
        handout, job._replace(unavailable_ids=unavailable_ids), runner, *contents
    )
    if include_blank:
        graded = replace(graded, attempted=graded.mentioned)
    question_set, questions, not_checked = select_student_questions(assignment, graded, handout_ids)
    if contents and any(question.audited for question in questions):
        graded.findings.append(NOT_AUDITED_FINDING)
    if unavailable_ids:  # a built-in exercise with the same id would have the wrong key
        prefixes = set(map(normalize_id, unavailable_ids))
        questions = [q for q in questions if prefixes.isdisjoint(get_id_prefixes(q.id))]
        message = NEEDS_PACK_MESSAGE.format(", ".join(unavailable_ids))
        graded.findings.append(Finding(FindingCode.NEEDS_PACK, message))
    return CheckResult(
        job.student,
        tuple(list_verdicts(questions, graded)),
        (*graded.findings, *find_unnamed_files(graded.missing_files, named_paths)),
        not_checked,
        assignment=assignment,
        edition=question_set.edition.name,
        variant=graded.variant,
    )


def find_ids_without_pack(submission: Submission, assignment: Assignment) -> list[str]:
    """Return the ids that a handout attributes to an instructor's pack that is not loaded."""
    if assignment.is_from_file:  # the file takes precedence over the submission's comments
        return []
    ids = dict.fromkeys(read_header_ids(FROM_PACK, submission.files))
    return [id for id in ids if not assignment.question_set.is_custom(id)]


def find_unnamed_files(missing_names: Iterable[str], named_paths: Sequence[Path]) -> list[Finding]:
    """Return a finding for each file that the code lacked and that exists beside a named one."""
    paths = {path.parent / name for name in missing_names for path in named_paths if path.is_file()}
    return [
        Finding(
            FindingCode.FILE_NOT_NAMED, f"Your code needs {path}. Name that in the command too."
        )
        for path in sorted(paths.difference(named_paths))
        if path.exists()
    ]
