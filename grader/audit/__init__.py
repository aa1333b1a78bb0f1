"""The method audit: check how an answer was computed, from the fits that the code recorded.

A pack describes its data as a `Dataset` and its requirements as a `Method`, and passes an auditor
as a field's `method`. The imports are lazy because a sheet of arithmetic must not load NumPy.
"""

lazy from .auditors import FixedMethodAuditor, OpenMethodAuditor
lazy from .dataset import Dataset
lazy from .method import Method
lazy from .training import compute_accuracy, compute_error_rate

__all__ = [
    "Dataset",
    "FixedMethodAuditor",
    "Method",
    "OpenMethodAuditor",
    "compute_accuracy",
    "compute_error_rate",
]
