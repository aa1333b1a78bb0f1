"""Grades the classification exercises of An Introduction to Statistical Learning."""

from .model.codes import Finding, Status
from .model.errors import UsageError
from .model.results import Result, Verdict

# The fork server imports this package too, and must not load the engine.
lazy from .api import check, grade

__all__ = ["Finding", "Result", "Status", "UsageError", "Verdict", "check", "grade"]
