"""The rows that R and scikit-learn draw for a given seed."""

import math
from random import Random

import numpy as np

from .classifier import Integers, Labels


def sample_like_r(seed: int, population: int, size: int) -> list[int]:
    """Return `set.seed(seed); sample(population, size)` of R 3.6 or later, counted from 0."""
    state = []
    for _ in range(50 + 1 + 624):  # R scrambles the seed, and its first word is a position
        seed = (69069 * seed + 1) % 2**32
        state.append(seed)
    twister = Random()
    twister.setstate((3, (*state[51:], 624), None))

    def draw_index(limit: int) -> int:
        bit_count = math.ceil(math.log2(limit))
        while True:
            draw = 0
            for _ in range(0, bit_count + 1, 16):
                draw = draw << 16 | twister.getrandbits(32) >> 16
            if (draw := draw % (1 << bit_count)) < limit:
                return draw

    remaining, sample = list(range(population)), []
    for _ in range(size):
        index = draw_index(len(remaining))
        sample.append(remaining[index])
        remaining[index] = remaining[-1]
        remaining.pop()
    return sample


def split_like_sklearn(
    y: Labels, train_size: float | None, test_size: float | None, seed: int | None, stratify: bool
) -> tuple[Integers, Integers]:
    """Return the training and test rows of `train_test_split`, unshuffled if `seed` is None.

    A size below 1 is a fraction of the rows.
    """
    if train_size is None and test_size is None:
        test_size = 0.25
    train_count = int(train_size * len(y) if train_size and train_size < 1 else train_size or 0)
    if test_size is None:
        test_count = len(y) - train_count
    else:
        test_count = math.ceil(test_size * len(y)) if test_size < 1 else int(test_size)
    if train_size is None:
        train_count = len(y) - test_count
    if train_count + test_count > len(y) or min(train_count, test_count) < 2:
        raise ValueError(f"cannot split {len(y)} rows into {train_count} and {test_count}")
    if seed is None:
        return np.arange(train_count), np.arange(train_count, train_count + test_count)
    random = np.random.RandomState(seed)
    if stratify:
        return split_by_class(y, train_count, test_count, random)
    order = random.permutation(len(y))
    return order[test_count : test_count + train_count], order[:test_count]


def split_by_class(
    y: Labels, train_count: int, test_count: int, random: np.random.RandomState
) -> tuple[Integers, Integers]:
    """Consume `random` in the same order as scikit-learn's `StratifiedShuffleSplit`."""
    classes, class_sizes = np.unique(y, return_counts=True)
    train_counts = apportion_rows(train_count, class_sizes, random)
    test_counts = apportion_rows(test_count, class_sizes - train_counts, random)
    train, test = [], []
    for label, start, count in zip(classes, train_counts, test_counts, strict=True):
        rows = random.permutation(np.flatnonzero(y == label))
        train.append(rows[:start])
        test.append(rows[start : start + count])
    return random.permutation(np.concatenate(train)), random.permutation(np.concatenate(test))


def apportion_rows(total: int, class_sizes: Integers, random: np.random.RandomState) -> Integers:
    """Divide `total` among the classes by largest remainder, breaking ties at random."""
    quotas = class_sizes / class_sizes.sum() * total
    counts: Integers = quotas.astype(np.intp)
    remainders = quotas - counts
    for remainder in np.unique(remainders)[::-1]:
        if missing := total - int(counts.sum()):
            tied = np.flatnonzero(remainders == remainder)
            counts[random.choice(tied, min(len(tied), missing), replace=False)] += 1
    return counts
