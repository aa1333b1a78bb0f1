"""Normalizes and sorts answer ids."""

import re
from functools import lru_cache


@lru_cache(maxsize=4096)
def normalize_id(id: str) -> str:
    """Return "4.6.a." for every spelling of that id, such as 4.6a, 4.6(a) and 4.6.A."""
    return "".join(f"{segment}." for segment in re.findall(r"\d+|[^\W\d_]+", id.lower()))


@lru_cache(maxsize=4096)
def get_id_prefixes(id: str) -> list[str]:
    """Return the normalized id and its ancestors, longest first: 4.6.a., 4.6. and 4."""
    normalized = normalize_id(id)
    return [normalized[: dot.end()] for dot in re.finditer(r"\.", normalized)][::-1]


def get_sort_key(name: str) -> list[str]:
    """Return a key that sorts 4.9 before 4.13, and s2 before s10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
