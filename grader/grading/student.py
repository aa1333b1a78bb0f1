"""Grades one submission. Every interface calls `grade_submission`."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ..config.assignment import Assignment
from ..extraction.answers import AnswerSet, collect_answers
from ..extraction.edition import detect_edition, get_stated_setting
from ..extraction.files import FileContents
from ..extraction.submission import read_submission_files
from ..model.codes import Finding, Status
from ..model.errors import UsageError
from ..model.results import Verdict
from ..model.review_policy import ReviewCause, ReviewReason
from ..model.score import Score
from ..packs.question_set import QuestionSet
from ..packs.variants import Variant, parse_label
from ..spec import Field
from ..submissions import Submission
from ..submissions.records import Fingerprint
from . import copies, review_reasons
from .answer import score_error
from .exercise import ExerciseGrader

# A class of sheets never loads these.
lazy from ..extraction.templates import account_for_content
lazy from ..extraction.writeups.answers import find_writeup_answers
lazy from ..sandbox.backends import create_runner
lazy from ..sandbox.runner import Runner


class Job(NamedTuple):
    submission: Submission
    # The variants assigned to its authors: several for a group, and none for an unknown student.
    variants: Sequence[Variant]
    is_practice: bool = False  # the submission may state its own seed
    fingerprint: Fingerprint = Fingerprint()
    unavailable_ids: Sequence[str] = ()  # of an instructor's exercises whose pack is not loaded

    @property
    def student(self) -> str:
        return self.submission.student


class ExtractedSubmission(NamedTuple):
    files: Sequence[FileContents]
    question_set: QuestionSet  # in the submission's edition and variant
    findings: list[Finding]
    variant_reason: ReviewReason | None  # set if the student may have had another variant


@dataclass(frozen=True)
class GradedSubmission:
    """One student's verdicts, before the questions that count for the class are selected."""

    verdicts: dict[str, Verdict]  # by field key, which is also each verdict's id
    findings: list[Finding]
    missing: Score  # of every field that has no verdict
    attempted: list[str] = field(default_factory=list)  # exercise keys
    mentioned: list[str] = field(default_factory=list)  # also those whose ids have no answer
    edition: str = ""
    variant: Variant = field(default_factory=Variant)
    missing_files: set[str] = field(default_factory=set)  # that the code failed to open
    signatures: copies.VariantSignatures = field(
        default_factory=lambda: copies.VariantSignatures({}, {})
    )
    unasked_keys: set[str] = field(default_factory=set)  # that the write-up's edition lacks

    @property
    def statuses(self) -> set[Status]:
        return {self.missing.status, *(verdict.status for verdict in self.verdicts.values())}

    @property
    def has_grader_error(self) -> bool:
        return Status.GRADER_ERROR in self.statuses


def open_runner(
    jobs: Sequence[Job],
    assignment: Assignment,
    unconfined: bool,
    is_trusted: bool = False,
    private_paths: Sequence[Path] = (),
    fallback_uid: int = 0,
) -> AbstractContextManager[Runner | None]:
    """Start a sandbox if any job has code. See `create_runner` for the other parameters."""
    first_files = next((job.submission.code for job in jobs if job.submission.code), ())
    if not first_files and not any(job.submission.pages for job in jobs):
        return nullcontext()
    try:
        runner = create_runner(
            assignment.timeout,
            unconfined,
            is_trusted and bool(first_files),
            private_paths,
            fallback_uid,
            first_files,
            packs=assignment.question_set.packs,
        )
    except UsageError:
        if first_files:
            raise
        return nullcontext()  # a page is graded without running its code
    return closing(runner)


def grade_submission(
    assignment: Assignment, job: Job, runner: Runner | None, *in_memory: FileContents
) -> GradedSubmission:
    """Never raises. `in_memory` has any answers that are not in a file."""
    try:
        extracted = extract_submission(assignment, job, runner, *in_memory)
        answer_set = collect_answers(extracted.files, extracted.question_set, job.unavailable_ids)
        return grade_answers(answer_set, extracted)
    except Exception as error:  # an internal error must not become a zero, or stop a class
        score = score_error(error)
        return GradedSubmission({}, list(score.findings), score)


def extract_submission(
    assignment: Assignment, job: Job, runner: Runner | None, *in_memory: FileContents
) -> ExtractedSubmission:
    question_set, variables = assignment.question_set, assignment.variables
    files = [*in_memory, *read_submission_files(job.submission, question_set, runner, variables)]
    question_set, findings = detect_edition(files, question_set)
    variant, variant_reason = select_variant(job, get_stated_setting("variant", files))
    question_set = question_set.with_variant(variant)
    files = [
        account_for_content(file, question_set, variables.values()) if file.template else file
        for file in files
    ]
    if any(file.write_up for file in files):
        files = find_writeup_answers(files, question_set)
    findings += [variant_reason.finding] if variant_reason else []
    return ExtractedSubmission(files, question_set, findings, variant_reason)


def select_variant(job: Job, stated_label: str) -> tuple[Variant, ReviewReason | None]:
    """Return the variant to grade with, and a reason if the student may have had another."""
    if job.is_practice and (variant := parse_label(stated_label)):
        return variant, None
    matches = [v for v in job.variants if v.label.casefold() == stated_label.casefold()]
    if matches or (len(job.variants) == 1 and not stated_label):
        return (matches or job.variants)[0], None
    variant = job.variants[0] if job.variants else Variant()
    if job.is_practice or len(job.variants) != 1:
        problem = "These answers are for personal numbers, which are not known here."
    else:
        assigned_label = variant.label or "as in the book"
        problem = f"This says `variant: {stated_label[:100]}`, but was set {assigned_label}."
    message = f"{problem} Answers that depend on them are pending."
    return variant, ReviewReason(ReviewCause.OTHER_VARIANT, message)


def grade_answers(answer_set: AnswerSet, extracted: ExtractedSubmission) -> GradedSubmission:
    question_set = extracted.question_set
    scores: dict[str, Score] = {}
    fields: dict[str, Field[object]] = {}
    unexplained_values: dict[str, list[object]] = {}
    attempted_ids = []
    for id in sorted(answer_set.attempted):
        exercise = question_set.get_exercise(id)
        grader = ExerciseGrader(exercise, answer_set)
        exercise_scores = review_reasons.flag_empty_parts(
            grader.score_fields(), exercise, question_set
        )
        # Unchanged starter code is known to be blank only once it has run.
        if any(score.status is not Status.BLANK for score in exercise_scores.values()):
            attempted_ids.append(id)
        if id in answer_set.mentioned and question_set.has_variants(id):
            unexplained_values |= {
                k: grader.scorer.values[k] for k in grader.scorer.unexplained_keys
            }
        scores |= exercise_scores
        fields |= grader.scorer.fields

    for key, score in scores.items() if extracted.variant_reason else ():
        if score.status.is_scored and not question_set.is_fixed(key):
            # Its findings are dropped, since they would be hints for other numbers.
            scores[key] = score._replace(findings=()).flag_for_review(extracted.variant_reason)
    error = answer_set.read_error or review_reasons.find_absorbed_answer(
        scores, question_set, answer_set.has_empty_ids
    )
    unasked_keys = {key for file in extracted.files for key in file.unasked_keys}
    verdicts = {
        key: renumber_findings(score.to_verdict(key, fields[key].max_points), question_set)
        for key, score in scores.items()
        if not (error and score.status is Status.BLANK) or key in unasked_keys
    }
    return GradedSubmission(
        verdicts,
        answer_set.findings + extracted.findings,
        score_error(error),
        get_exercise_keys(attempted_ids, question_set),
        get_exercise_keys(answer_set.mentioned, question_set),
        question_set.edition.name,
        question_set.variant,
        {name for file in extracted.files for name in file.missing_files},
        copies.collect_signatures(question_set, answer_set.mentioned, unexplained_values),
        unasked_keys,
    )


def get_exercise_keys(ids: Iterable[str], question_set: QuestionSet) -> list[str]:
    return sorted(question_set.get_exercise(id).key for id in ids)


def renumber_findings(verdict: Verdict, question_set: QuestionSet) -> Verdict:
    """Rewrite the ids in the verdict's messages for the edition of `question_set`."""
    edition = question_set.edition
    if not edition.numbers:
        return verdict
    findings = (Finding(code, edition.renumber_text(text)) for code, text in verdict.findings)
    return replace(verdict, findings=tuple(findings))
