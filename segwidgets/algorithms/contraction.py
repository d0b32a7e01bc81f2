"""A region graph that shrinks: which border is cheapest, and what is left after merging across it.

Border e has two halves, 2e and 2e + 1, one for each of its regions. Three structures keep a merge cheap:
each region's linked list of halves, a hash table from a pair of regions to their border, and a
tournament in which the cheaper of two borders goes up a round.
"""

from typing import NamedTuple

import numpy as np

from ..support.kernels import inline, kernel

NONE = -1


class Contraction(NamedTuple):
    """The arrays that the kernels below share."""

    regions: np.ndarray  # a row of sums for each region, its size first
    borders: np.ndarray  # a row of sums for each border
    owners: np.ndarray  # each half's region, or NONE when the border is gone
    first_half: np.ndarray
    next_half: np.ndarray
    first_in_bucket: np.ndarray
    next_in_bucket: np.ndarray
    costs: np.ndarray
    winners: np.ndarray  # winners[1] is the cheapest border; match i is between matches 2i and 2i + 1
    priced_size: np.ndarray  # each region's size when all its borders were last priced
    stale: np.ndarray  # the borders whose costs are out of date, at the front


def contraction(edges: np.ndarray, regions: np.ndarray, borders: np.ndarray) -> Contraction:
    """A graph with its own copy of the sums, in which every border is stale."""
    count, regions, borders = len(edges), regions.copy(), borders.copy()
    links = [np.full(size, NONE, np.int32) for size in (len(regions), 2 * count, 2 * count + 1, count)]
    every = np.arange(count, dtype=np.int32)
    costs, winners = np.full(count, np.inf, np.float32), np.tile(every, 2)
    graph = Contraction(
        regions, borders, edges.flatten(), *links, costs, winners, regions[:, 0].copy(), every
    )
    _link_all(graph)
    return graph


@inline
def _bucket(graph: Contraction, one: int, other: int) -> np.uint32:
    return np.uint32(min(one, other) * 40503 + max(one, other)) % np.uint32(graph.first_in_bucket.size)


@kernel
def _link_all(graph: Contraction) -> None:
    for half in range(graph.owners.size):
        graph.next_half[half], graph.first_half[graph.owners[half]] = (
            graph.first_half[graph.owners[half]],
            half,
        )
    for border in range(graph.costs.size):
        bucket = _bucket(graph, graph.owners[2 * border], graph.owners[2 * border + 1])
        graph.next_in_bucket[border], graph.first_in_bucket[bucket] = graph.first_in_bucket[bucket], border


@kernel
def set_cost(graph: Contraction, border: int, cost: float) -> None:
    """Change a border's cost, and replay its matches."""
    costs, winners = graph.costs, graph.winners
    costs[border] = cost
    match = (costs.size + border) >> 1
    while match:
        one, other = winners[2 * match], winners[2 * match + 1]
        winners[match] = one if costs[one] <= costs[other] else other
        match >>= 1


@kernel
def merge(graph: Contraction, border: int, slack: float) -> int:
    """Move the smaller region of a border into the larger, and return how many borders are now stale.

    The larger one's other borders become stale only once it has grown by the share `slack`. Otherwise a
    background would have all its borders priced again for each of thousands of specks.
    """
    regions, borders, owners, next_half = graph.regions, graph.borders, graph.owners, graph.next_half
    large, small = owners[2 * border], owners[2 * border + 1]
    if regions[large, 0] < regions[small, 0]:
        large, small = small, large
    for i in range(regions.shape[1]):
        regions[large, i] += regions[small, i]
    count, following = 0, graph.first_half[small]
    while following != NONE:
        half, following = following, next_half[following]
        moved, neighbor = half >> 1, owners[half ^ 1]
        if neighbor == NONE:
            continue
        bucket = _bucket(graph, small, neighbor)
        twin = graph.first_in_bucket[bucket]
        if twin == moved:
            graph.first_in_bucket[bucket] = graph.next_in_bucket[moved]
        else:
            while graph.next_in_bucket[twin] != moved:
                twin = graph.next_in_bucket[twin]
            graph.next_in_bucket[twin] = graph.next_in_bucket[moved]
        bucket = _bucket(graph, large, neighbor)
        twin = graph.first_in_bucket[bucket]
        while twin != NONE and not (
            min(owners[2 * twin], owners[2 * twin + 1]) == min(large, neighbor)
            and max(owners[2 * twin], owners[2 * twin + 1]) == max(large, neighbor)
        ):
            twin = graph.next_in_bucket[twin]
        if twin == NONE and neighbor != large:
            owners[half], next_half[half], graph.first_half[large] = large, graph.first_half[large], half
            graph.next_in_bucket[moved], graph.first_in_bucket[bucket] = graph.first_in_bucket[bucket], moved
            graph.stale[count], count = moved, count + 1
            continue
        owners[half] = owners[half ^ 1] = NONE
        set_cost(graph, moved, np.float32(np.inf))
        if twin != NONE:
            for i in range(borders.shape[1]):
                borders[twin, i] += borders[moved, i]
            graph.stale[count], count = twin, count + 1
    if regions[large, 0] > graph.priced_size[large] * (1 + slack):
        graph.priced_size[large], count, following = regions[large, 0], 0, graph.first_half[large]
        graph.first_half[large] = NONE
        while following != NONE:
            half, following = following, next_half[following]
            if owners[half] != NONE:
                next_half[half], graph.first_half[large] = graph.first_half[large], half
                graph.stale[count], count = half >> 1, count + 1
    return count
