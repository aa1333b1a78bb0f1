import re
from pathlib import Path

from grader.model import errors


def test_an_internal_error_names_a_private_log_with_its_traceback(check_text, monkeypatch):
    monkeypatch.setattr("grader.kinds.Number.matches", lambda *args: 1 / 0)
    (verdict,) = check_text("4.7: 0.752\n", only=["4.7"]).answers
    assert verdict.status == "grader_error"
    log_file = Path(re.search(r"traceback is in (\S+\.log)", verdict.findings[0].message)[1])
    assert re.search(r"(?s)Traceback.*answer\.py.*ZeroDivisionError", log_file.read_text())
    assert log_file.stat().st_mode & 0o077 == 0


def test_an_unwritable_log_does_not_hide_the_error(monkeypatch, tmp_path):
    monkeypatch.setattr(errors, "create_log_file", lambda: tmp_path / "missing" / "error.log")
    assert errors.log_internal_error(KeyError("x")) == "The grader failed (KeyError)."
