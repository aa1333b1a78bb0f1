"""`grader verify`: grades correct, blank and mistaken answers to each exercise of a pack."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..config.assignment import Assignment
from ..config.loading import Options, load_assignment
from ..grading.student import GradedSubmission, Job, grade_submission
from ..kinds.coded import Coded
from ..model.codes import Finding, FindingCode, Status
from ..model.errors import NeedsReviewError, SpecError
from ..model.review_policy import ReviewCause
from ..packs.question_set import QuestionSet
from ..packs.variants import create_seeded_variant
from ..reports.exercises import format_expected_answer
from ..reports.starters import create_starter, get_default_suffix
from ..sandbox.backends import create_runner
from ..sandbox.runner import Runner
from ..spec import Exercise, Field, get_alternatives
from ..submissions import Submission

MAX_FAULTS_PER_EXERCISE = 5
MAX_VERIFIED_ALTERNATIVES = 12


def verify_pack(
    directory: str | None, only: Sequence[str], variants: int
) -> tuple[dict[str, bool], list[Finding]]:
    """Return whether each exercise passed, by id, and a finding for each fault or skipped exercise.

    Without `directory`, verify the built-in pack. `variants` is the number of seeds to try.
    """
    options = Options(packs=[directory] if directory else [], alone=bool(directory))
    assignment = load_assignment(options)
    exercises = assignment.question_set.select(only or assignment.question_set.ids)
    packs = assignment.question_set.packs
    passed_by_id, findings = {}, []
    with (
        TemporaryDirectory(prefix="grader-") as temp_directory,
        closing(
            create_runner(assignment.timeout, unconfined=False, is_trusted=True, packs=packs)
        ) as runner,
    ):
        verifier = PackVerifier(assignment, Path(temp_directory), runner)
        for id in (exercise.id for exercise in exercises):
            try:
                faults = list(
                    islice(verifier.verify_variants(id, variants), MAX_FAULTS_PER_EXERCISE)
                )
            except NeedsReviewError as error:  # a data set is not installed
                findings.append(Finding(FindingCode.NOT_TRIED, f"{id} was not tried. {error}"))
                continue
            passed_by_id[id] = not faults
            findings += [Finding(FindingCode.FAULT, fault) for fault in faults]
    return passed_by_id, findings


@dataclass(frozen=True)
class PackVerifier:
    """Each `verify_` method yields a message for every fault that it finds."""

    assignment: Assignment
    temp_directory: Path
    runner: Runner

    def verify_variants(self, id: str, variant_count: int) -> Iterator[str]:
        verified = set[Exercise]()  # with few possible variants, many seeds draw the same one
        seed_count = variant_count if self.assignment.question_set.has_variants(id) else 0
        for seed in ["", *map(str, range(seed_count))]:
            question_set = self.assignment.question_set.with_variant(create_seeded_variant(seed))
            prefix = f"With --seed {seed}: " if seed else ""
            try:
                if (exercise := question_set.get_exercise(id)) not in verified:
                    verified.add(exercise)
                    for fault in self.verify_exercise(question_set, exercise):
                        yield prefix + fault
            except SpecError as error:
                yield prefix + str(error)

    def verify_exercise(self, question_set: QuestionSet, exercise: Exercise) -> Iterator[str]:
        fields = {exercise: exercise.fields}
        suffix = get_default_suffix(fields)
        starter = self.grade_text(
            question_set, create_starter(question_set, fields, suffix), suffix
        )
        yield from (finding.message for finding in starter.findings)
        for verdict in starter.verdicts.values():
            if verdict.status is not Status.BLANK:
                yield f"{verdict.id}: the starter is {verdict.status}."
        reference = self.grade_text(
            question_set, format_reference_answers(exercise, suffix), suffix
        )
        for field in exercise.fields:
            yield from verify_verdict(field, reference, "the reference")
            yield from self.verify_field(question_set, field)

    def verify_field(self, question_set: QuestionSet, field: Field[Any]) -> Iterator[str]:
        def grade_value(value: Any) -> GradedSubmission:
            return self.grade_text(question_set, f"{field.id}: {field.write(value)}", ".txt")

        for value in get_alternatives(field.answer)[1:MAX_VERIFIED_ALTERNATIVES]:
            description = f"the right answer {field.write(value)}"
            yield from verify_verdict(field, grade_value(value), description)
        for code, values, _ in field.mistakes:
            for value in get_alternatives(values)[:1]:
                if not isinstance(field, Coded):
                    yield from verify_verdict(
                        field, grade_value(value), f"the mistake {code}", code
                    )
                elif code not in dict(field.score_code(field.create_mock(value)).findings):
                    yield f"{field.id}: the mistake {code} is not recognised."

    def grade_text(self, question_set: QuestionSet, text: str, suffix: str) -> GradedSubmission:
        path = self.temp_directory / f"trial{suffix}"
        path.write_text(text, encoding="utf-8")
        submission = Submission("trial", [path], code=[path] if suffix == ".py" else [])
        job = Job(submission, [question_set.variant])
        return grade_submission(self.assignment, job, self.runner)


def format_reference_answers(exercise: Exercise, suffix: str) -> str:
    """Return a sheet, or a script if `suffix` is .py, with the expected answer to every field."""
    answers = [(field, format_expected_answer(field)) for field in exercise.fields]
    if suffix == ".txt":
        return "\n".join(f"{field.id}: {text}" for field, text in answers)
    lines = (text if f.starter else f"answers[{f.id!r}] = {text!r}" for f, text in answers)
    return "\n".join(["answers = {}", *lines])


def verify_verdict(
    field: Field[Any], graded: GradedSubmission, description: str, mistake_code: str = ""
) -> Iterator[str]:
    """Expect `field` to be correct or, given `mistake_code`, to lose points with that finding."""
    if not (verdict := graded.verdicts.get(field.key)):
        yield f"{field.id}: {description} was not found under this id."
        return
    if verdict.review_cause is ReviewCause.METHOD_UNKNOWN:  # only code can show the method
        return
    codes = [str(finding.code) for finding in verdict.findings]
    is_correct = verdict.status is Status.CORRECT
    is_expected = not is_correct and mistake_code in codes if mistake_code else is_correct
    if not is_expected:
        messages = " ".join(finding.message for finding in verdict.findings)
        yield (
            f"{field.id}: {description} is marked {verdict.status}, with the codes {codes}. "
            f"{messages}"
        )
