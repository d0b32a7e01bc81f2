"""How good is a segmentation? The three region measures of the Berkeley benchmark, and pixel accuracy.

Arbelaez, Maire, Fowlkes and Malik, "Contour Detection and Hierarchical Image Segmentation".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .pictures.regions import distinct_pairs, renumber
from .support.checks import label_image


@dataclass(frozen=True, repr=False)
class Scores:
    """Agreement with the truth, averaged over the truths given."""

    covering: float  # each true region's best intersection over union, weighted by its area; 1 is best
    pri: float  # the share of pixel pairs on which both agree; 1 is best
    vi: float  # variation of information in bits; 0 is best

    def __repr__(self) -> str:
        return f"Scores(covering={self.covering:.3f}, pri={self.pri:.3f}, vi={self.vi:.3f})"


def score(labels: ArrayLike, truths: ArrayLike | Sequence[ArrayLike]) -> Scores:
    """Compare a label image with one true label image, or with several people's.

    Examples
    --------
    >>> score([[0, 0, 0, 0]], [[0, 0, 1, 1]])
    Scores(covering=0.500, pri=0.333, vi=1.000)
    """
    given: Any = truths
    several = np.ndim(given[0]) == 2 if isinstance(given, Sequence) and given else np.ndim(given) == 3
    each = [_score_overlaps(*_overlaps(labels, truth)) for truth in (given if several else [given])]
    return Scores(*np.mean(each, axis=0).tolist())


def accuracy(classes: ArrayLike, truth: ArrayLike) -> float:
    """The share of pixels that are right when classes and true classes are paired off in the best way.

    Examples
    --------
    >>> accuracy([[1, 1, 1, 0]], [[0, 0, 1, 1]])
    0.75
    """
    from scipy.optimize import linear_sum_assignment

    ours, theirs, shared = _overlaps(classes, truth)
    shape = (int(ours.max()) + 1, int(theirs.max()) + 1)
    if shape[0] * shape[1] > 25_000_000:
        raise ValueError(
            f"{shape[0]:,} classes and {shape[1]:,} true ones are too many to pair off; use score"
        )
    table = np.zeros(shape)
    table[ours, theirs] = shared
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / shared.sum())


def _overlaps(labels: ArrayLike, truth: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each region of ours and true region that overlap, and the number of pixels that they share."""
    ours, theirs = label_image("labels", labels), label_image("truth", truth)
    if ours.shape != theirs.shape:
        raise ValueError(f"The labels have shape {ours.shape}, but the truth has shape {theirs.shape}")
    ours, theirs = ours.reshape(-1), theirs.reshape(-1)
    # Neighbouring pixels mostly agree, so count runs of them.
    ends = np.ones(ours.size, np.bool_)
    np.logical_or(ours[1:] != ours[:-1], theirs[1:] != theirs[:-1], out=ends[:-1])
    last = np.flatnonzero(ends)
    (first, n_first), (second, n_second) = renumber(ours.take(last)[None]), renumber(theirs.take(last)[None])
    pairs, which = distinct_pairs(first[0], second[0], max(n_first, n_second))
    return pairs[:, 0], pairs[:, 1], np.bincount(which, np.diff(last, prepend=-1))


def _score_overlaps(ours: np.ndarray, theirs: np.ndarray, shared: np.ndarray) -> tuple[float, float, float]:
    our_sizes, their_sizes, pixels = np.bincount(ours, shared), np.bincount(theirs, shared), shared.sum()
    best = np.zeros(len(their_sizes))
    np.maximum.at(best, theirs, shared / (our_sizes[ours] + their_sizes[theirs] - shared))

    def unshared(measure: Any) -> float:
        return measure(our_sizes).sum() + measure(their_sizes).sum() - 2 * measure(shared).sum()

    covering = (best * their_sizes).sum() / pixels
    pri = 1 - unshared(np.square) / max(pixels * (pixels - 1), 1)
    return covering, pri, max(0.0, unshared(lambda sizes: sizes * np.log2(sizes)) / pixels)
