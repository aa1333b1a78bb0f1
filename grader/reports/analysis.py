"""Statistics over a class's results: the score distribution, item analysis and common mistakes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import ceil
from statistics import correlation, fmean, mode
from typing import NamedTuple

from ..model.codes import COUNTEREXAMPLE_SEPARATOR, FindingCode, Status
from ..model.results import Result, Verdict

POINTS_LOST_STATUSES = (Status.WRONG, Status.PARTIAL, Status.FAILED)
# These findings state that an answer is wrong, but not why.
UNEXPLAINED_CODES = frozenset(
    [
        FindingCode.NOT_EQUIVALENT,
        FindingCode.STEP_DOES_NOT_FOLLOW,
        FindingCode.WRONG_RESULT,
        FindingCode.WRONG_TOTAL,
    ]
)
MIN_SAMPLE_SIZE = 5
HISTOGRAM_BIN_COUNT = 10

# A verdict, and the fraction of the points earned on that student's other graded answers.
# Including the verdict's points would make every student who lost them appear weaker.
type VerdictWithRestScore = tuple[Verdict, float]


class PartStatistics(NamedTuple):
    id: str
    mean_credit: float | None  # a fraction of the points, over the graded answers
    discrimination: float | None
    graded_count: int  # excludes pending answers and shares of a manual total
    blank_count: int
    pending_count: int


class CommonMistake(NamedTuple):
    id: str
    code: str
    student_count: int
    hint: str
    may_quote_code: bool  # if so, `hint` may identify a student, as through a file path


class SharedAnswer(NamedTuple):
    id: str
    read_as: str
    student_count: int
    correct_count: int  # of the students who answered this question correctly
    is_key_suspect: bool


def get_final_scores(results: Sequence[Result]) -> list[float]:
    """Omit each score with pending points, which would bias the statistics downward."""
    return [float(result.score) for result in results if result.is_final]


def compute_histogram(results: Sequence[Result]) -> list[tuple[int, int, int]]:
    """Return `(low, high, count)` for each bin of final scores with `low <= score < high`."""
    max_score = int(results[0].max_score)
    width = max(1, ceil(max_score / HISTOGRAM_BIN_COUNT))
    counts = Counter(int(score) // width for score in get_final_scores(results))
    return [(i * width, (i + 1) * width, counts[i]) for i in range(max_score // width + 1)]


def group_by_question(
    results: Sequence[Result],
) -> Iterator[tuple[Verdict, list[VerdictWithRestScore]]]:
    """For each question that has points, yield a sample verdict and those graded individually."""
    totals = [(float(r.earned), float(r.max_score - r.pending)) for r in results]
    for verdicts in zip(*(result.answers for result in results), strict=True):
        if not (max_points := float(verdicts[0].max_points)):
            continue
        graded = []
        for verdict, (earned, max_score) in zip(verdicts, totals, strict=True):
            if not verdict.status.pending and not verdict.share_of:
                rest, max_rest = earned - float(verdict.points), max_score - max_points
                graded.append((verdict, rest / max_rest if max_rest > 0 else 0))
        yield verdicts[0], graded


def compute_part_statistics(results: Sequence[Result]) -> Iterator[PartStatistics]:
    pending_counts = Counter(v.id for result in results for v in result.answers if v.status.pending)
    for sample, graded in group_by_question(results):
        points = [float(verdict.points) for verdict, _ in graded]
        yield PartStatistics(
            sample.id,
            mean_credit=fmean(points) / float(sample.max_points) if points else None,
            discrimination=compute_discrimination(points, [score for _, score in graded]),
            graded_count=len(graded),
            blank_count=sum(verdict.status is Status.BLANK for verdict, _ in graded),
            pending_count=pending_counts[sample.id],
        )


def compute_discrimination(points: Sequence[float], rest_scores: Sequence[float]) -> float | None:
    """Return the item-rest correlation, or None if the sample is too small or has no variance."""
    has_variance = all(len({round(x, 6) for x in values}) > 1 for values in (points, rest_scores))
    is_defined = has_variance and len(points) >= MIN_SAMPLE_SIZE
    return correlation(points, rest_scores) if is_defined else None


def find_common_mistakes(results: Sequence[Result]) -> list[CommonMistake]:
    """Return the diagnosed mistakes, most frequent first."""
    hints: dict[tuple[str, str], list[str]] = defaultdict(list)
    from_code = set()
    for verdict in (v for r in results for v in r.answers if v.status in POINTS_LOST_STATUSES):
        for code, message in dict(verdict.findings).items():
            if code not in UNEXPLAINED_CODES:
                hints[verdict.id, code].append(message.partition(COUNTEREXAMPLE_SEPARATOR)[0])
            if verdict.status is Status.FAILED or not verdict.written:
                from_code.add((verdict.id, code))
    unsorted = (
        CommonMistake(id, code, len(messages), mode(messages), (id, code) in from_code)
        for (id, code), messages in hints.items()
    )
    return sorted(unsorted, key=lambda mistake: -mistake.student_count)


def find_shared_answers(results: Sequence[Result]) -> list[SharedAnswer]:
    """Return the undiagnosed wrong answers that several students gave, most frequent first."""
    answers = []
    for sample, graded in group_by_question(results):
        correct = [score for verdict, score in graded if verdict.status is Status.CORRECT]
        groups = defaultdict(list)
        for verdict, score in graded:
            if is_unexplained(verdict):
                groups[get_grouping_key(verdict.read_as)].append((verdict.read_as, score))
        for group in (group for group in groups.values() if len(group) > 1):
            texts, scores = zip(*group, strict=True)
            is_suspect = len(group) > len(correct) or (
                len(group) >= MIN_SAMPLE_SIZE and fmean(scores) > fmean(correct)
            )
            answers.append(
                SharedAnswer(sample.id, mode(texts), len(group), len(correct), is_suspect)
            )
    return sorted(answers, key=lambda answer: -answer.student_count)


def is_unexplained(verdict: Verdict) -> bool:
    """False for code: it has no `written` text, and its `read_as` is only a name."""
    is_wrong = verdict.status is Status.WRONG and bool(verdict.written) and not verdict.by_hand
    return is_wrong and all(code in UNEXPLAINED_CODES for code, _ in verdict.findings)


def get_grouping_key(read_as: str) -> str:
    """Round a number to three significant digits, so that 0.4312, 0.431 and 43.1% are equal."""
    match = re.fullmatch(r"(-?\d{1,20}(?:\.\d+)?)(%?)( \w+)?", read_as)
    return f"{float(match[1]) / (100 if match[2] else 1):.3g}" if match else read_as
