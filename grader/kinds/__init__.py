"""The answer kinds: subclasses of `spec.Field`, which parse and compare one type of answer."""

from ..parsers.quantities import Quantity
from ..text.question import Contrast
from .choice import Choice, Selection
from .curve import Curve
from .number import Number
from .reason import Reason
from .table import Table

__all__ = ["Choice", "Contrast", "Curve", "Number", "Quantity", "Reason", "Selection", "Table"]
