"""The time to parse and grade a formula, against `sympy.simplify` of its difference from the key.

SymPy is given both formulas already parsed, and its cache is emptied before each run, as the
grader keeps nothing of one student's formula for the next.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import mean, median

import sympy  # type: ignore[import-untyped]

from grader.extraction.answers import collect_answers
from grader.extraction.files import FileContents
from grader.extraction.sheet import Entry
from grader.grading.answer import parse_answer
from grader.grading.exercise import ExerciseGrader
from grader.model.codes import Status
from grader.model.score import Score
from grader.packs.question_set import get_built_in_questions

RUN_COUNT = 15
TARGET_RATIO = 0.1
POSITIVE_SYMBOLS = {n: sympy.Symbol(n, positive=True) for n in ["pi_k", "pi_K", "sigma", "sigma_k"]}
# The correct ones are rearranged, and both tools can read them.
CASES = [
    ("4.1", "exp(beta_0)*exp(x*beta_1)", Status.CORRECT),
    ("4.1.complement", "exp(-beta_0 - beta_1*x)/(1 + exp(-beta_0 - beta_1*x))", Status.CORRECT),
    ("4.2", "log(pi_k) + mu_k*(2*x - mu_k)/(2*sigma**2)", Status.CORRECT),
    ("4.3", "log(pi_k/sigma_k) - (x - mu_k)**2/(2*sigma_k**2)", Status.CORRECT),
    ("4.3", "log(pi_k) - (x - mu_k)**2/(2*sigma_k**2)", Status.WRONG),
    ("4.10.a", "log(pi_k) - log(pi_K) + (mu_K - mu_k)*(mu_K + mu_k)/(2*sigma**2)", Status.CORRECT),
    ("4.10.a", "log(pi_k/pi_K) - (mu_k - mu_K)**2/(2*sigma**2)", Status.WRONG),
    ("4.10.b", "mu_k/sigma**2 - mu_K/sigma**2", Status.CORRECT),
    ("4.10.b", "(mu_k - mu_K)/(2*sigma**2)", Status.WRONG),
    ("4.12b", "alpha_orange0 + alpha_orange1*x - alpha_apple0 - alpha_apple1*x", Status.CORRECT),
]


def grade_formula(id: str, text: str) -> Score:
    answer_set = collect_answers([FileContents([Entry(id, text)])], get_built_in_questions())
    (exercise,) = answer_set.attempted
    grader = ExerciseGrader(get_built_in_questions().get_exercise(exercise), answer_set)
    return grader.score_fields()[id]


def measure_milliseconds(action: Callable[[], object]) -> float:
    times = []
    for _ in range(RUN_COUNT):
        sympy.core.cache.clear_cache()
        parse_answer.cache_clear()
        start_time = time.process_time()
        action()
        times.append(time.process_time() - start_time)
    return 1000 * median(times)


def main() -> None:
    grader_times, sympy_times = [], []
    print(f"{'id':16}{'verdict':10}{'grader':>10}{'sympy':>12}")
    for id, text, status in CASES:
        if grade_formula(id, text).status is not status:
            sys.exit(f"{id}: {text} is not marked {status}.")
        expected = next(iter(get_built_in_questions().select([id]).values()))[0].answer
        difference = sympy.sympify(f"({text}) - ({expected})", POSITIVE_SYMBOLS)
        grader_times.append(measure_milliseconds(partial(grade_formula, id, text)))
        sympy_times.append(measure_milliseconds(partial(sympy.simplify, difference)))
        print(f"{id:16}{status:10}{grader_times[-1]:7.2f} ms{sympy_times[-1]:9.2f} ms")
    ratio = mean(grader_times) / mean(sympy_times)
    print(f"{'mean':26}{mean(grader_times):7.2f} ms{mean(sympy_times):9.2f} ms")
    print(f"The grader takes {ratio:.3f} of SymPy's time. The target is {TARGET_RATIO}.")
    sys.exit(ratio >= TARGET_RATIO)


if __name__ == "__main__":
    main()
