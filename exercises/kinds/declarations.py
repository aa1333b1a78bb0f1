"""Fields in which a sheet declares its method. They earn no points, but later ones use them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from grader.audit import Dataset
from grader.model.errors import NeedsReviewError
from grader.spec import AnyOf, Field
from grader.text.markup import Rule, apply_rules
from grader.text.question import find_stems, is_neutral_wording

from .splits import SPLIT_FORMS, Split, parse_split

FILLER_WORDS = """
    and with on using the as of predictor predictors feature features variable variables c scaled
    unscaled standardised standardized i we use used only alone just my best model is was for knn
"""
SEPARATORS = str.maketrans(dict.fromkeys(",;:+.'\"`[]()", " "))
STRIP_CALLS: Rule = (r"(?<![\w.$])[\w.$]+(\([^()]*\)|\[[^\[\]]*\])", " ")
STRIP_NAMES: Rule = (
    r"(?<![\w.])[\w.]+(, ?[\w.]+){0,3} *(<-|=) *\S*|^.*\bimport .*|\w+[._]\w+",
    " ",
)
STRIP_CODE = [STRIP_CALLS, STRIP_CALLS, STRIP_CALLS, STRIP_NAMES]  # calls may be nested
# A second draw, a draw that is negated, or a test set that is the training set.
UNSUPPORTED_DRAWS = re.compile(r"(?s)sample\(.*sample\(|[=-] +-sample|\btest\w* *(<-|=) *train\b")
SPLIT_WORDS = find_stems(
    "train test split random seed half rest remaining other stratified shuffle"
)


class ModelChoice(NamedTuple):
    predictors: frozenset[str]
    kind: str = ""
    neighbor_count: int = 0
    optional: frozenset[str] = frozenset()  # more predictors, if the student's data has them


@dataclass(frozen=True, eq=False, kw_only=True)
class Declaration[Reading](Field[Reading]):
    """Accepts any text that can be parsed. `answer` is an example of such text."""

    data: Dataset
    points: float = 0

    def matches(self, reading: Reading, values: AnyOf) -> bool:
        return True

    def write(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True, eq=False, kw_only=True)
class DeclaredSplit(Declaration[Split]):
    @property
    def instructions(self) -> str:
        return SPLIT_FORMS

    def read(self, text: str) -> Split:
        is_random = any(word in text for word in ("seed", "random_state", "shuffle"))
        if is_random and not is_described_by_code(text):
            raise NeedsReviewError("The words here may change the split. Give just the code.")
        return parse_split(text, self.data)

    def show(self, reading: Split) -> str:
        train, test = reading
        first_rows = ", ".join(str(row + 1) for row in sorted(train)[:4])
        return f"{len(train)} training rows ({first_rows}, ...) and {len(test)} test rows"


def is_described_by_code(text: str) -> bool:
    """Whether the prose in `text` adds nothing to its code, which is all that is parsed."""
    words = apply_rules(text.lower(), STRIP_CODE)
    draws_test_rows = "sample" in text and "test" in words.partition("train")[0][1:]
    return (
        is_neutral_wording(words, SPLIT_WORDS)
        and not draws_test_rows
        and not UNSUPPORTED_DRAWS.search(text)
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class DeclaredModel(Declaration[ModelChoice]):
    model_patterns: Mapping[str, str] = frozendict()  # by kind, if the student chooses that

    @property
    def instructions(self) -> str:
        return "the predictors by name, or `all except ...`, with `K = ..` for KNN"

    def read(self, text: str) -> ModelChoice:
        text = text.lower().replace("lag ", "lag")
        k_match = re.search(r"\b(?:k|n_neighbors) *= *(\d{1,4})\b|\b(\d{1,4})-?nn\b", text)
        patterns = {kind: rf"\b({name})\b" for kind, name in self.model_patterns.items()}
        kinds = [kind for kind, pattern in patterns.items() if re.search(pattern, text)]
        text = text.replace(k_match[0], " ") if k_match else text
        text = re.sub("|".join([r"\w+ *~", *patterns.values()]), " ", text).translate(SEPARATORS)
        words = [word for word in text.split() if word not in FILLER_WORDS.split()]
        if all_except := words[:1] == ["all"]:
            words = [word for word in words[1:] if word not in ("other", "others", "except", "but")]
        columns = {name.lower(): name for name in self.data.columns}
        if not (words or all_except) or not columns.keys() >= set(words) or len(kinds) > 1:
            raise NeedsReviewError("Only a plain list of the data's columns can be recomputed.")
        kind = kinds[0] if kinds else "knn" if k_match and patterns else ""
        k = int(k_match[1] or k_match[2]) if k_match else 0
        named = frozenset(columns[word] for word in words)
        if not all_except:
            return ModelChoice(named, kind, k)
        predictors = frozenset(self.data.columns) - named - {self.data.source} - self.data.optional
        return ModelChoice(predictors, kind, k, self.data.optional - named)

    def show(self, reading: ModelChoice) -> str:
        predictors = ", ".join(name for name in self.data.columns if name in reading.predictors)
        k = f"K = {reading.neighbor_count}" if reading.neighbor_count else ""
        return "; ".join(filter(None, [reading.kind, k, predictors]))
