"""The registry of learning management systems (LMSs), each described by one module.

To add one, copy `moodle.py`, edit its `SYSTEM`, and add the module's name to `MODULE_NAMES`.
"""

from functools import cache
from importlib import import_module

from .system import System

# A download belongs to the first system whose `path_pattern` fits it.
MODULE_NAMES = [
    "moodle",
    "blackboard",
    "brightspace",
    "gradescope",
    "canvas",  # last, because its pattern is the least specific
]


@cache
def load_systems() -> list[System]:
    return [import_module(f".{name}", __name__).SYSTEM for name in MODULE_NAMES]
