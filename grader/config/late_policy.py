"""Applies an assignment's deadline, extensions and late penalties to submissions."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal
from math import ceil
from typing import NamedTuple
lazy from zoneinfo import ZoneInfo

from ..model.codes import Finding, FindingCode
from ..model.errors import UsageError
from ..submissions import CollectedClass, Submission
from .assignment import Assignment, FeedbackLevel, LatePolicy

FULL_PENALTY = Decimal(100)  # percent
MAX_LATE_DAYS = 1000
LOCAL_TIME_FORMAT = "%Y-%m-%d %H:%M %Z"
FLAGGED_LATE_MESSAGE = "The download flags this as late, but gives no time."
UNCLEAR_TIME_MESSAGE = "This may be late: its time is unclear."
LATER_ATTEMPT_ADVICE = Finding(
    FindingCode.LATER_ATTEMPT,
    "To mark the later one, add an extension to the assignment file and grade again. "
    "`override --penalty` can then charge for it.",
)


class Lateness(NamedTuple):
    percent: Decimal | None = Decimal()  # the penalty, or None if the instructor must decide it
    reason: str = ""


def load_time_zone(assignment: Assignment) -> tzinfo:
    """A zone is required even if the deadline has a UTC offset: most downloads' times have none."""
    name = assignment.time_zone
    with suppress(KeyError, ValueError, OSError):
        if "/" in name or name == "UTC":  # abbreviations such as EST ignore daylight saving time
            return ZoneInfo(name)
    detail = f", not {name!r}" if name else ""
    raise UsageError(f"A deadline needs a time zone such as America/New_York or UTC{detail}.")


def to_local_time(timestamp: datetime, assignment: Assignment) -> datetime:
    zone = load_time_zone(assignment)
    return timestamp.astimezone(zone) if timestamp.tzinfo else timestamp.replace(tzinfo=zone)


def get_casefolded_ids(submission: Submission) -> set[str]:
    return {id.casefold() for id in (*submission.owner.ids, *submission.partners)}


def find_extension(submission: Submission, assignment: Assignment) -> datetime | None:
    """Return the latest extended deadline of the student and any partners."""
    ids = get_casefolded_ids(submission)
    deadlines = (time for id, time in assignment.extensions.items() if id.casefold() in ids)
    return max((to_local_time(deadline, assignment) for deadline in deadlines), default=None)


def compute_lateness(
    submission: Submission, assignment: Assignment, first_seen: datetime | None = None
) -> Lateness:
    """`first_seen`, which defaults to now, bounds the time of a submission without a timestamp."""
    policy = assignment.late
    is_unclear = policy.has_penalty and FindingCode.UNCLEAR_TIME in dict(submission.findings)
    if not assignment.deadline or not (submission.submitted or submission.late or is_unclear):
        return Lateness(reason=FLAGGED_LATE_MESSAGE if submission.late else "")
    extension = find_extension(submission, assignment)
    deadline = extension or to_local_time(assignment.deadline, assignment)
    timestamp = submission.submitted or first_seen or datetime.now(UTC)
    # A submission at 23:59:30 meets a deadline of 23:59.
    submitted = to_local_time(timestamp, assignment).replace(second=0, microsecond=0)
    grace_period = timedelta(minutes=policy.grace_minutes)
    if submitted.astimezone(UTC) <= deadline.astimezone(UTC) + grace_period:
        return Lateness()
    if not submission.submitted:
        message = FLAGGED_LATE_MESSAGE if submission.late else UNCLEAR_TIME_MESSAGE
        suffix = ", by extension" if extension else ""
        reason = f"{message} It was due at {deadline:{LOCAL_TIME_FORMAT}}{suffix}."
        return Lateness(None if policy.has_penalty else Decimal(), reason)
    # Days are counted in local time, so a daylight saving transition adds none.
    days = max(1, ceil((submitted - deadline - grace_period) / timedelta(days=1)))
    unit = "days" if days > 1 else "day"
    reason = f"Handed in at {submitted:{LOCAL_TIME_FORMAT}}, {days} {unit} late."
    return Lateness(compute_penalty_percent(days, policy), reason)


def compute_penalty_percent(days_late: int, policy: LatePolicy) -> Decimal:
    if policy.max_days is not None and days_late > policy.max_days:
        return FULL_PENALTY
    return min(FULL_PENALTY, days_late * policy.percent_per_day)


def describe_policy(policy: LatePolicy) -> str:
    terms = [
        (policy.percent_per_day, f"{policy.percent_per_day}% for each day begun"),
        (policy.grace_minutes, f"{policy.grace_minutes:g} minutes of grace"),
        (policy.max_days is not None, f"no credit beyond day {policy.max_days}"),
    ]
    return ", ".join(text for applies, text in terms if applies) or "no cost"


def count_days_with_credit(policy: LatePolicy) -> int:
    """Return how many days late a submission can be and earn credit, or 0 without a penalty."""
    days = range(MAX_LATE_DAYS + 1 if policy.has_penalty else 1)
    return bisect_left(days, FULL_PENALTY, key=lambda day: compute_penalty_percent(day, policy)) - 1


def select_attempt(submission: Submission, assignment: Assignment) -> Submission:
    """Return the latest attempt that can earn credit or, if there is none, the latest attempt."""
    if (
        submission.earlier_attempts
        and compute_lateness(submission, assignment).percent == FULL_PENALTY
    ):
        for attempt in submission.earlier_attempts:
            if compute_lateness(attempt, assignment).percent != FULL_PENALTY:
                return attempt._replace(rejected_attempt_time=submission.submitted)
    return submission


def describe_skipped_attempt(submission: Submission, assignment: Assignment) -> Iterator[Finding]:
    if submission.rejected_attempt_time:
        time = f"{to_local_time(submission.rejected_attempt_time, assignment):{LOCAL_TIME_FORMAT}}"
        yield Finding(
            FindingCode.LATER_ATTEMPT,
            f"The attempt of {time} is too late to earn anything, so an earlier one is marked.",
        )


def get_feedback_level(assignment: Assignment) -> FeedbackLevel:
    """Withhold solutions while any student can still submit on time, or late for some credit."""
    if assignment.feedback != "solutions" or not assignment.deadline:
        return assignment.feedback
    policy, deadlines = assignment.late, (assignment.deadline, *assignment.extensions.values())
    late_period = timedelta(count_days_with_credit(policy), minutes=policy.grace_minutes + 1)
    cutoff = max(to_local_time(deadline, assignment) for deadline in deadlines) + late_period
    return "solutions" if datetime.now(UTC) > cutoff else "hints"


def find_policy_warnings(assignment: Assignment, collected: CollectedClass) -> Iterator[str]:
    """Yield a warning for each extension or penalty that would otherwise be silently ignored."""
    submissions = collected.submissions
    student_ids = {id.casefold() for person in collected.missing for id in person.ids}
    student_ids.update(*map(get_casefolded_ids, submissions))
    for id in assignment.extensions:
        if id.casefold() not in student_ids:
            yield f"The extension for {id!r} matches no student's id."
    if assignment.late.has_penalty and not any(s.submitted or s.late for s in submissions):
        yield "The download says nothing of times, so no late penalty was applied."
