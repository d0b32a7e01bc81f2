"""Merge the cheapest pair of regions, price its borders again, and repeat."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..pictures.painting import Pictured, paint
from ..support.checks import number
from ..support.kernels import kernel
from ..support.stepping import Stepper
from . import contraction
from .contraction import Contraction, merge, set_cost
from .graph import RegionGraph
from .tree import MergeTree


@dataclass(frozen=True)
class Region:
    """What a cost function knows about a region."""

    size: float  # in pixels
    color: np.ndarray  # mean L*a*b*


@dataclass(frozen=True)
class Border:
    """What a cost function knows about the border between two regions."""

    length: float  # pairs of pixels that touch across it
    strength: float  # how much of an edge it is, on average


Cost = Callable[[Region, Region, Border], float]


class Agglomeration(Stepper, Pictured):
    """A step makes the cheapest merge."""

    def __init__(self, graph: RegionGraph, cost: Cost | None = None) -> None:
        self.graph, self.total, self._cost = graph, graph.n_regions - 1, cost
        self._batch = 1 if cost else 10_000
        regions = np.c_[graph.sizes, graph.colors * graph.sizes[:, None]].astype(np.float32)
        borders = np.c_[graph.lengths, graph.lengths * graph.weights].astype(np.float32)
        self._left = contraction.start(graph.edges, regions, borders)
        self._merged, self._costs = np.empty(self.total, np.int32), np.empty(self.total, np.float32)
        self._stale = len(graph.edges)

    def _advance(self, count: int) -> None:
        part, left = slice(self.steps, self.steps + count), self._left
        if self._cost is None:
            self._stale = _merge_many(left, self._stale, self._merged[part], self._costs[part])
            return
        for border in left.stale[: self._stale]:
            sides = [left.regions[region].astype(float) for region in left.owners[2 * border :][:2]]
            length, strength = left.borders[border, :2].tolist()
            one, other = (Region(sums[0], sums[1:4] / sums[0]) for sums in sides)
            cost = number("The cost", self._cost(one, other, Border(length, strength / length)), 0, 1e38)
            set_cost(left, border, np.float32(cost))
        self._merged[part], self._costs[part] = left.winners[1], left.costs[left.winners[1]]
        self._stale = merge(left, left.winners[1], 0.0)

    @property
    def tree(self) -> MergeTree:
        """The merges so far. Each weighs as much as the dearest merge up to it."""
        edges = self.graph.edges.take(self._merged[: self.steps], axis=0)
        return MergeTree(self.graph, edges, np.maximum.accumulate(self._costs[: self.steps]))

    def picture(self) -> np.ndarray:
        return paint(self.tree.cut(threshold=np.inf), self.graph.image)

    def __repr__(self) -> str:
        return f"Agglomeration({self.steps} of {self.total} merges)"


def agglomerate(graph: RegionGraph, cost: Cost | None = None, *, run: bool = True) -> Agglomeration:
    """Merge a graph's regions, cheapest first. The result's `tree` is a `MergeTree`."""
    merger = Agglomeration(graph, cost)
    return merger.run() if run else merger


@kernel
def _merge_many(graph: Contraction, stale: int, merged: np.ndarray, costs: np.ndarray) -> int:
    for step in range(merged.size):
        for border in graph.stale[:stale]:
            a, b = graph.regions[graph.owners[2 * border]], graph.regions[graph.owners[2 * border + 1]]
            gap = 0.0
            for i in range(1, 4):
                gap += (a[i] / a[0] - b[i] / b[0]) ** 2
            length = graph.borders[border, 0]
            cost = gap**0.5 * (a[0] * b[0] / (a[0] + b[0]) / length) ** 0.5
            set_cost(graph, border, np.float32(cost))
        merged[step], costs[step] = graph.winners[1], graph.costs[graph.winners[1]]
        stale = merge(graph, graph.winners[1], 0.05)
    return stale
