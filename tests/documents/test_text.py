"""Decoding text files, and rejecting files that cannot be read."""

import os

import pytest
from support.helpers import get_codes

import grader

SHEET = "4.4b: 0.1 × 0.1\n4.6a: 0.378\n4.6b: 50 hours\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encoding_and_line_ending_do_not_affect_the_result(check_text, encoding, newline):
    assert check_text(SHEET.replace("\n", newline).encode(encoding)) == check_text(SHEET)


@pytest.mark.parametrize(
    ("name", "content", "status", "code"),
    [
        ("s01.txt", b"", "blank", "empty_file"),
        ("s01.json", b" \n", "blank", "empty_file"),
        ("s01.txt", bytes(range(256)), "unreadable", "broken_file"),
        ("s01.txt", b"\xff\xfe4\x00.", "unreadable", "broken_file"),
        ("s01.txt", b"4.7: 0.752\n" + b" " * 2_000_000, "unreadable", "file_too_large"),
        ("s01.txt", b"4.7: 0.752\n" * 2000, "unreadable", "file_too_large"),
        ("s01.json", b'{"4.7": 0.752,}', "review", "broken_file"),
        ("s01.json", b"[0.752]", "unreadable", "broken_file"),
        ("s01.json", b'{"4.7": ' + b"[" * 100_000, "unreadable", "broken_file"),
        ("s01.txt", b"It comes to 0.752.", "review", "no_ids"),
        ("s01.pdf", b"%PDF-1.7", "review", "unsupported_file"),
    ],
    ids=lambda value: value[:12],
)
def test_unreadable_file_has_a_finding_that_names_it(check_text, name, content, status, code):
    result = check_text(content, name, only=["4.7"])
    assert (result.answers[0].status, get_codes(result)) == (status, [code])
    assert name in result.findings[0].message


def test_named_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "s01.txt")
    assert get_codes(grader.check(tmp_path / "s01.txt")) == ["broken_file"]
