"""Splitting text into words, phrases and runs of mathematics."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.text.terms import compile_terms
from grader.text.tokens import tokenize_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is 1/(1 + e^0.5), rather than 0.6", "it|is|1/(1 + e^0.5)|,|rather than|0.6"),
        ("P(A | X = 4) is -0.5", "P(A | X = 4)|is|-0.5"),
        ("0.38 (see above)", "0.38|(|see above|)"),
        ("0.05x = 2.5", "0.05x|=|2.5"),
        ("50hours", "50|hours"),
        ("better - truly", "better|-|truly"),
    ],
)
def test_mathematics_and_phrases_are_single_tokens(text, expected):
    texts = [token.text for token in tokenize_text(text)]
    assert "|".join(texts) == expected


@given(st.text("01.,()[]{}+-*/^%= \nxep") | st.text())
def test_tokens_cover_each_visible_character_once(text):
    covered = "".join(text[token.start : token.end] for token in tokenize_text(text))
    assert "".join(covered.split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("phrase", "text", "is_found"),
    [
        ("lag 2", "Lag_2", True),
        ("lag 2", "Lag20", False),
        ("accura*", "inaccurate", False),
        ("accura*", "test_accuracy", True),
        ("error", "errors", True),
        ("^no$", "No, it is not", True),
        ("^no$", "no idea", False),
    ],
)
def test_phrase_matches_whole_words(phrase, text, is_found):
    assert bool(compile_terms((phrase,)).search(text)) is is_found
