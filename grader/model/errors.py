"""The exceptions that the grader raises deliberately, and the log of all others."""

import os
from contextlib import suppress
from functools import cache
lazy import tempfile
lazy import traceback

from .codes import Finding, FindingCode
from .review_policy import ReviewCause, ReviewReason


class UsageError(Exception):
    """The request cannot be carried out. The message says what to change."""


class SpecError(UsageError):
    """An exercise spec is invalid."""


class RunnerError(Exception):
    """The sandbox could not run code, for a reason unrelated to that code."""


class UnreadableError(Exception):
    """An answer or a file cannot be parsed. The message is for the student."""

    def __init__(self, message: str, code: FindingCode = FindingCode.UNREADABLE) -> None:
        super().__init__(message)
        self.code = code

    @property
    def finding(self) -> Finding:
        return Finding(self.code, str(self))


class NeedsReviewError(UnreadableError):
    """Stops work on an answer or a file, and attaches a `ReviewReason` to it."""

    def __init__(self, message: str, cause: ReviewCause = ReviewCause.AMBIGUOUS_TEXT) -> None:
        super().__init__(message, cause.code)
        self.reason = ReviewReason(cause, message)


class CodeFailedError(Exception):
    """A student's code crashed or exceeded a limit. The message completes "Your code ..."."""


class BlankAnswerError(Exception):
    """The answer is absent, or is the unchanged starter code."""


@cache
def create_log_file() -> str:
    """Return the path of this process's log file, which only the current user can read."""
    descriptor, path = tempfile.mkstemp(prefix="grader-error-", suffix=".log")
    os.close(descriptor)
    return path


def log_internal_error(error: BaseException) -> str:
    """Append the traceback of `error` to the log file. Return a message that names the file."""
    message = f"The grader failed ({type(error).__name__})."
    with suppress(OSError):  # a full disk must not hide the original error
        with open(path := create_log_file(), "a", encoding="utf-8", errors="replace") as log:  # noqa: PTH123
            traceback.print_exception(error, file=log)
        return f"{message} The traceback is in {path}."
    return message
