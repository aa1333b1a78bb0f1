"""Property tests for classifiers and functions. These names are public, for pack authors."""

from .classifiers import ClassifierCase, Prediction
from .sampling import DatasetSuite
from .suite import invariant

__all__ = ["ClassifierCase", "DatasetSuite", "Prediction", "invariant"]
