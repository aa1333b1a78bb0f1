"""The self-contained HTML pages: one student's feedback, and the class report."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import groupby
from statistics import mean, median
from typing import Any, NamedTuple

from markupsafe import Markup

from ...config.assignment import Assignment
from ...model.results import Result, Verdict, to_json_number
from ...packs.question_set import QuestionSet
from ...packs.variants import create_seeded_variant
from ...spec import Exercise, Field
from .. import analysis
from ..feedback import format_total, get_reported_verdicts, remove_hints
from . import answers
from .rendering import render_template


class AnswerCard(NamedTuple):
    exercise: Exercise | None  # None if it was removed from its pack after grading
    field: Field[Any] | None
    verdict: Verdict
    body: Markup


def render_feedback_page(
    result: Result,
    question_set: QuestionSet,
    feedback_level: str,
    title: str = "",
    base_template: str = "page.html",
) -> str:
    """`feedback_level` is "marks", "hints" or "solutions"."""
    result = remove_hints(result) if feedback_level == "marks" else result
    shows_solutions = feedback_level == "solutions"
    verdicts_by_id = {} if shows_solutions else {verdict.id: verdict for verdict in result.answers}
    cards = [
        create_answer_card(verdict, question_set, verdicts_by_id, feedback_level)
        for verdict in get_reported_verdicts(result)
        if not verdict.share_of or verdict.comment or shows_solutions
    ]
    sections = [
        (exercise, exercise and answers.render_setting(exercise), list(group))
        for exercise, group in groupby(cards, lambda card: card.exercise)
    ]
    return render_template(
        "feedback.html",
        base_template=base_template,
        title=title or "Feedback",
        result=result,
        total=format_total(result),
        manual_totals=list(format_manual_totals(result)),
        cards=cards,
        sections=sections,
    )


def format_manual_totals(result: Result) -> Iterator[str]:
    """Yield a line for each manual total. Its shares were not graded, so only the sum is shown."""
    verdicts = [verdict for verdict in result.answers if verdict.max_points]
    for total_name in dict.fromkeys(verdict.share_of for verdict in verdicts if verdict.share_of):
        shares = [verdict for verdict in verdicts if verdict.share_of == total_name]
        label = "The whole work" if shares == verdicts else ", ".join(share.id for share in shares)
        points = to_json_number(sum((share.points for share in shares), Decimal()))
        max_points = to_json_number(sum((share.max_points for share in shares), Decimal()))
        yield f"{label}: {points} of {max_points}, marked by hand."


def create_answer_card(
    verdict: Verdict,
    question_set: QuestionSet,
    verdicts_by_id: Mapping[str, Verdict],
    feedback_level: str,
) -> AnswerCard:
    """`verdicts_by_id` holds the same student's verdicts. If it is empty, no rate is hidden."""
    if not (target := question_set.find_target(verdict.id)):
        return AnswerCard(None, None, verdict, answers.render_verdict(verdict))
    exercise, field = target.exercise, target.fields[0]
    body = answers.render_question(field)
    body += answers.render_answer(verdict, exercise, field, verdicts_by_id)
    if feedback_level == "solutions":
        body += answers.render_solution(field)
    return AnswerCard(exercise, field, verdict, body)


def render_class_report(results: Sequence[Result], assignment: Assignment, edition: str) -> str:
    """The report is anonymous, so it quotes nothing that came from a student's code."""
    variant = create_seeded_variant(assignment.seed)
    question_set = assignment.question_set.with_edition_name(edition).with_variant(variant)

    def varies_by_student(id: str) -> bool:
        target = question_set.find_target(id) if assignment.variants else None
        return target is not None and not question_set.is_fixed(target.fields[0].key)

    def get_prompt(id: str) -> str:
        if not (target := question_set.find_target(id)):
            return ""
        if varies_by_student(id):
            return f"{target.exercise.title} (each student had their own numbers)"
        return target.fields[0].prompt.partition("\n")[0]

    def get_hint(mistake: analysis.CommonMistake) -> str:
        """Prefer the spec's hint, which contains no student's values."""
        declared = (
            target.fields[0].mistakes if (target := question_set.find_target(mistake.id)) else ()
        )
        if spec_hint := next((m.hint for m in declared if m.code == mistake.code), ""):
            has_unassigned_numbers = varies_by_student(mistake.id) and spec_hint not in mistake.hint
            return "" if has_unassigned_numbers else spec_hint
        return "" if mistake.may_quote_code else mistake.hint

    return render_template(
        "report.html",
        title=assignment.title or "Class report",
        student_count=len(results),
        max_score=results[0].max_score,
        statistics={"Mean": mean, "Median": median, "Lowest": min, "Highest": max},
        scores=analysis.get_final_scores(results),
        histogram=analysis.compute_histogram(results),
        parts=list(analysis.compute_part_statistics(results)),
        mistakes=analysis.find_common_mistakes(results),
        shared_answers=analysis.find_shared_answers(results),
        get_prompt=get_prompt,
        get_hint=get_hint,
    )
