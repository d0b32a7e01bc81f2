"""Slow, obvious versions of the fast paths."""

from collections import Counter

import numpy as np


def same_partition(one, other):
    pairs = set(zip(np.ravel(one).tolist(), np.ravel(other).tolist(), strict=True))
    return len(pairs) == len(np.unique(one)) == len(np.unique(other))


def borders(labels, connectivity=4):
    """How many pairs of pixels touch, for each pair of labels."""
    found = Counter()
    for (y, x), here in np.ndenumerate(labels):
        for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)][: 2 if connectivity == 4 else 4]:
            if y + down < labels.shape[0] and 0 <= x + right < labels.shape[1]:
                there = labels[y + down, x + right]
                if here != there:
                    found[int(min(here, there)), int(max(here, there))] += 1
    return found


def random_values(seed, levels=3):
    """A small picture of whole numbers, of any shape from 1x1 up, in specks or in blocks."""
    rng = np.random.default_rng(seed)
    values = rng.integers(levels, size=rng.integers(1, 14, 2))
    return values.repeat(1 + seed % 3, 0).repeat(1 + seed % 2, 1)


def random_image(shape, seed=0):
    return np.random.default_rng(seed).random((*shape, 3), np.float32)
