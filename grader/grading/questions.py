"""Selects the questions that count, and the edition that numbers them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..config.assignment import Assignment
from ..kinds import Reason
from ..model.codes import Status
from ..model.results import Question, Verdict
from ..model.score import Score
from ..packs.question_set import QuestionSet
from .student import GradedSubmission


class QuestionSelection(NamedTuple):
    question_set: QuestionSet
    questions: list[Question]
    not_checked: tuple[str, ...]  # the ids of the other exercises


def select_class_questions(
    assignment: Assignment, graded: Sequence[GradedSubmission], earlier_keys: Iterable[str] = ()
) -> QuestionSelection:
    """Use the assignment's edition, or else the one that covers most answers, then most students.

    `earlier_keys` has the exercises attempted by students who were graded only in an earlier run.
    """
    default, ids = assignment.question_set, assignment.assigned_ids
    used_editions = [submission.edition for submission in graded]
    editions = [e for e in default.editions if e is default.edition or e.name in used_editions]
    if not assignment.edition and not all(map(default.has_group, ids)):
        editions = default.editions
    candidates = [default] if assignment.edition else list(map(default.with_edition, editions))
    candidates = [c for c in candidates if all(map(c.has_group, ids))] or [default]
    keys = {key for submission in graded for key in submission.attempted}.union(earlier_keys)
    keys = keys or {key for submission in graded for key in submission.mentioned}
    selections = [select_questions(candidate, ids, keys) for candidate in candidates]

    def rank_selection(selection: QuestionSelection) -> tuple[int, int]:
        answer_count = sum(q.key in s.verdicts for s in graded for q in selection.questions)
        return answer_count, used_editions.count(selection.question_set.edition.name)

    return max(selections, key=rank_selection) if selections[1:] else selections[0]


def select_student_questions(
    assignment: Assignment, graded: GradedSubmission, starter_ids: Sequence[str]
) -> QuestionSelection:
    """For `check`: select the parts in `starter_ids`, and any others that the student answered."""
    if assignment.assigned_ids or not starter_ids:
        selection = select_class_questions(assignment, [graded])
        unasked_keys = () if assignment.assigned_ids or assignment.edition else graded.unasked_keys
        questions = [q for q in selection.questions if q.key not in unasked_keys]
        return selection._replace(questions=questions)
    question_set = assignment.question_set.with_edition_name(graded.edition)
    in_starter = question_set.select(filter(question_set.has_group, starter_ids))
    selection = select_class_questions(assignment, [graded], [e.key for e in in_starter])
    excluded = {f.key for e, fields in in_starter.items() for f in e.fields if f not in fields}
    excluded -= {key for key, v in graded.verdicts.items() if v.status is not Status.BLANK}
    return selection._replace(questions=[q for q in selection.questions if q.key not in excluded])


def select_questions(
    question_set: QuestionSet, assigned_ids: Sequence[str], attempted_keys: Iterable[str]
) -> QuestionSelection:
    attempted_ids = filter(None, map(question_set.edition.get_id, attempted_keys))
    selected = question_set.select(assigned_ids or attempted_ids)
    questions = [
        Question(
            field.key,
            field.id,
            field.max_points,
            varies=question_set.has_variants(exercise.id) and not isinstance(field, Reason),
            audited=bool(field.method),
        )
        for exercise, fields in selected.items()
        for field in fields
    ]
    selected_ids = {exercise.id for exercise in selected}
    other_ids = tuple(id for id in question_set.ids if id not in selected_ids)
    return QuestionSelection(question_set, questions, other_ids)


def list_verdicts(questions: Sequence[Question], graded: GradedSubmission) -> Iterator[Verdict]:
    """Yield the student's verdict for each question, under the question's id."""
    for key, id, max_points, *_ in questions:
        if verdict := graded.verdicts.get(key):
            yield verdict if id == key else replace(verdict, id=id)
        else:  # a field with no points leaves a person nothing to grade
            score = graded.missing if max_points else Score(error_status=Status.BLANK)
            yield score.to_verdict(id, max_points)
