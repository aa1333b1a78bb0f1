"""Formats one student's result, or a checklist, as terminal text."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import click

from ..model.codes import Finding, Status
from ..model.results import Result, Verdict, to_json_number
from .terminal import escape_control_characters, format_count, wrap_text

STATUS_COLORS = {  # any other status is yellow
    Status.CORRECT: "green",
    Status.WRONG: "red",
    Status.FAILED: "red",
    Status.UNREADABLE: "red",
    Status.BLANK: None,
}
MAX_QUOTED_LINES = 12


def remove_hints(result: Result) -> Result:
    """Return `result` without the findings and charts of its scored answers."""
    verdicts = (
        replace(v, findings=(), chart=None, chart_values="") if v.status.is_scored else v
        for v in result.answers
    )
    return replace(result, answers=tuple(verdicts))


def get_reported_verdicts(result: Result) -> list[Verdict]:
    """Omit blank answers that have no points, such as an optional method declaration."""
    return [v for v in result.answers if v.max_points or v.status is not Status.BLANK]


def get_id_width(result: Result) -> int:
    return max((len(verdict.id) for verdict in result.answers), default=0)


def format_feedback(result: Result, width: int, explain: bool = False) -> str:
    heading = escape_control_characters(f"{result.student}  {result.name}".strip())
    lines, id_width = [click.style(heading, bold=True), ""], get_id_width(result)
    messages = [finding.message for finding in result.findings]
    for verdict in get_reported_verdicts(result):
        lines += iter_verdict_lines(
            verdict, id_width, width, quote=explain, omitted_messages=messages
        )
        if explain:
            lines += [wrap_text(line, width, "    ") for line in verdict.explanation.splitlines()]
    if messages and result.answers:
        lines.append("")
    lines += [wrap_text(message, width) for message in messages]
    lines += ["", click.style(format_total(result), bold=True)]
    if ids := [v.id for v in result.answers if v.status is Status.UNREADABLE and v.written]:
        lines.append(wrap_text(f"Retype what could not be read: {', '.join(ids)}", width))
    if result.comment:
        lines.append(wrap_text(f"Comment: {result.comment}", width))
    if result.receipt:
        lines.append(f"Receipt: {result.receipt}")
    elif result.not_checked:
        lines.append(wrap_text(f"Not checked: {', '.join(result.not_checked)}", width))
    return "\n".join(lines)


def iter_verdict_lines(
    verdict: Verdict, id_width: int, width: int, quote: bool, omitted_messages: Collection[str] = ()
) -> Iterator[str]:
    """Yield the lines for `verdict`. Unless `quote` is true, only unparsed text is quoted."""
    yield format_status_line(verdict, id_width)
    if quote or not verdict.read_as:
        yield from quote_answer_text(verdict.written, width)
    if verdict.source:
        yield wrap_text(f"Found in {verdict.source}.", width, "    ")
    for finding in verdict.findings:
        if finding.message not in omitted_messages:
            yield wrap_text(finding.message, width, "    ")
    if verdict.comment:
        yield wrap_text(f"Comment: {verdict.comment}", width, "    ")


def format_total(result: Result) -> str:
    text = f"Total: {to_json_number(result.score)} of {to_json_number(result.max_score)}"
    if result.penalty:
        text += f", after a penalty of {format_count(float(result.penalty), 'point')}"
    if result.pending:
        pending_points = format_count(float(result.pending), "point")
        text += f", with {pending_points} waiting for a person to mark"
    if result.penalty_percent is None:
        text += ", before any penalty"
    return text


def format_status_line(verdict: Verdict, id_width: int) -> str:
    status = click.style(f"{verdict.status:<10}", fg=STATUS_COLORS.get(verdict.status, "yellow"))
    points = "?" if verdict.status.pending else to_json_number(verdict.points)
    score = f"{points:>3}/{to_json_number(verdict.max_points):<3}"
    return f"{verdict.id:<{id_width}}  {status} {score}  {format_read_as(verdict)}".rstrip()


def format_read_as(verdict: Verdict) -> str:
    return f"read as {escape_control_characters(verdict.read_as)}" if verdict.read_as else ""


def quote_answer_text(answer_text: str, width: int) -> Iterator[str]:
    lines = escape_control_characters(answer_text).splitlines()
    if len(lines) > MAX_QUOTED_LINES:
        lines[MAX_QUOTED_LINES:] = ["..."]
    for line in lines:
        yield f"    > {line if len(line) <= width - 6 else line[: width - 9] + '...'}"


def format_parsed_answers(result: Result, width: int) -> str:
    """List how each answer was parsed, without revealing whether it is correct."""
    lines, id_width = [], get_id_width(result)
    for verdict in get_reported_verdicts(result):
        if verdict.read_as:
            lines.append(f"{verdict.id:<{id_width}}  {format_read_as(verdict)}")
        else:
            needs_review = verdict.status.pending and verdict.status is not Status.UNREADABLE
            label = "for a person to read" if needs_review else verdict.status.upper()
            lines.append(f"{verdict.id:<{id_width}}  {click.style(label, fg='yellow')}")
            lines += [wrap_text(finding.message, width, "    ") for finding in verdict.findings]
    blank_count = sum(v.status is Status.BLANK for v in result.answers if v.max_points)
    messages = (wrap_text(finding.message, width) for finding in result.findings)
    return "\n".join([*lines, "", *messages, f"{format_count(blank_count, 'answer')} left blank."])


def format_checklist(checks: Mapping[str, bool], findings: Sequence[Finding], width: int) -> str:
    """`checks` maps the name of each check to whether it passed."""
    labels = {True: click.style("ok    ", fg="green"), False: click.style("FAILED", fg="red")}
    lines = "\n".join(f"{labels[passed]}  {name}" for name, passed in checks.items())
    total = click.style(f"{sum(checks.values())} of {len(checks)} hold.", bold=True)
    return "\n\n".join([lines, *(wrap_text(finding.message, width) for finding in findings), total])
