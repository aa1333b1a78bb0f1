"""Feeds mutated answers and sheets to every text parser: `fuzz.py [SECONDS [SEED]]`.

It fails on a crash, a `grader_error` or a slow case. Each fault is printed as a line of JSON.
"""

import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

from grader.extraction.answers import MAX_ANSWER_LENGTH, collect_answers
from grader.extraction.edition import detect_edition
from grader.extraction.files import FileContents, read_json
from grader.extraction.sheet import Entry, read_sheet
from grader.grading.exercise import ExerciseGrader
from grader.model.codes import Status
from grader.model.errors import UnreadableError
from grader.packs.question_set import get_built_in_questions
from grader.spec import Field, get_alternatives

MAX_CPU_SECONDS = 1.0  # per case
QUESTIONS = get_built_in_questions()
FRAGMENTS = r"""
    0 1 2 .5 1e308 1e-999 9^9^9 1,000 % + - * / ^ ** = == ≈ : , ; . ( ) [ ] { } | _ ' " ` # $ & ~ <
    > => \ \\ ² ⁻¹ ᵀ ₀ ½ √ Σ ∏ ∂ μ σ π β ̂ − × … \frac \sqrt \sqrt[ \left( \right) \hat \bar \text{
    \boxed{ \sum_{i=1}^n \begin{aligned} <sup> </sup> <!-- ``` ~~ // &amp; e e^ exp log pow solve t(
    det sum prod mean round dnorm x y p n mu_k pi_K sigma Sigma_k b0 a_k odds orange0 _j [j,l] %*%
    or and not so is where both LDA KNN Up Down Lag2 K=1 train test always nan [1] (b) 4.6a: 4.10:
""".split()  # noqa: SIM905


def list_examples(field: Field[Any]) -> list[str]:
    values = [field.answer, *(mistake.value for mistake in field.mistakes)]
    return [
        str(field.solution),
        *(field.write(v) for value in values for v in get_alternatives(value)[:1]),
    ]


def mutate_text(rng: Random, texts: list[str]) -> str:
    text = rng.choice(texts)
    for _ in range(rng.choice([1, 1, 2, 4, 12])):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 0, 1, 3, 10])
        fragments = "".join(rng.choices([*FRAGMENTS, *" \n" * 10], k=rng.randint(1, 3)))
        inserts = {
            "": 15,
            fragments: 60,
            rng.choice(["=", "\n", ", ", "+", "/"]) + rng.choice(texts): 15,
            chr(rng.randrange(0x3000)): 5,
            rng.choice([fragments, text[start:end]]) * rng.choice([10, 100, 3000]): 2,
        }
        (insert,) = rng.choices(list(inserts), list(inserts.values()))
        text = text[:start] + insert + text[end:]
    return text[:MAX_ANSWER_LENGTH]


def generate_cases(rng: Random) -> Iterator[tuple[str, str]]:
    """Yield pairs of a file format or a field id, and some text for it."""
    fields = [f for id in QUESTIONS.ids for f in QUESTIONS.get_exercise(id).fields if not f.starter]
    seeds = {field.id: list_examples(field) for field in fields}
    sizes = Counter(map(type, fields))
    weights = [sizes[type(field)] ** -0.5 for field in fields]  # or most would be numbers
    while True:
        id = rng.choices(fields, weights)[0].id
        yield id, mutate_text(rng, seeds[id])
        if rng.random() < 0.2:
            related_ids = [other for other in seeds if other.startswith(id[:4])]
            answers = {i: rng.choice(seeds[i]) for i in rng.choices(related_ids, k=4)}
            answers[id.rpartition(".")[0]] = ", ".join(answers.values())
            yield "sheet", mutate_text(rng, ["\n".join(map(": ".join, answers.items()))])
            yield "json", mutate_text(rng, [json.dumps(answers)])


def parse_entries(kind: str, text: str) -> list[Entry]:
    if kind == "sheet":
        return read_sheet(text, QUESTIONS.has_id).entries
    try:
        return read_json(text, QUESTIONS.has_id) if kind == "json" else [Entry(kind, text)]
    except UnreadableError:
        return []


def find_fault(kind: str, text: str) -> str | None:
    start_time = time.process_time()
    try:
        files = [FileContents(parse_entries(kind, text))]
        question_set, _ = detect_edition(files, QUESTIONS)
        answer_set = collect_answers(files, question_set)
        graders = (
            ExerciseGrader(question_set.get_exercise(id), answer_set) for id in answer_set.attempted
        )
        scores = [score for grader in graders for score in grader.score_fields().values()]
    except Exception as error:
        return repr(error)
    if (seconds := time.process_time() - start_time) > MAX_CPU_SECONDS:
        return f"took {seconds:.1f} s"
    return next((s.findings[0].message for s in scores if s.status is Status.GRADER_ERROR), None)


def main(seconds: int = 60, seed: int = 0) -> None:
    case_count = fault_count = 0
    stream, deadline = generate_cases(Random(seed)), time.monotonic() + seconds
    while time.monotonic() < deadline:
        kind, text = next(stream)
        case_count += 1
        if fault := find_fault(kind, text):
            fault_count += 1
            print(json.dumps({"fault": fault, "kind": kind, "text": text}), flush=True)
    print(f"{case_count:,} cases in {seconds} s, {fault_count} faults", file=sys.stderr)
    sys.exit(fault_count > 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
