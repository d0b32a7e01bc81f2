"""Neighbourhoods and cliques against their definitions."""

import itertools
from collections import Counter

import networkx as nx
import pytest

import segwidgets as sw


@pytest.mark.parametrize("r", [1, 2, 3, 4, 5, 8, 50])
def test_a_neighbourhood_is_every_other_site_within_the_squared_radius(r):
    expected = [[y, x] for y in range(-8, 9) for x in range(-8, 9) if 0 < y * y + x * x <= r]
    assert sw.neighborhood(r).tolist() == expected


@pytest.mark.parametrize("r", [1, 2, 4, 5, 8])
def test_cliques_are_those_that_networkx_finds(r):
    sites = itertools.combinations(itertools.product(range(4), repeat=2), 2)
    graph = nx.Graph((p, q) for p, q in sites if (p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2 <= r)
    found = map(sorted, nx.enumerate_all_cliques(graph))
    shapes = {tuple((y - clique[0][0], x - clique[0][1]) for y, x in clique) for clique in found}
    assert sorted(sw.cliques(r)) == sorted(shapes)


def test_the_second_order_has_the_ten_cliques_of_figure_4():
    assert Counter(map(len, sw.cliques(2))) == {1: 1, 2: 4, 3: 4, 4: 1}


@pytest.mark.parametrize(("function", "r"), [(sw.neighborhood, 0), (sw.neighborhood, 1.5), (sw.cliques, 14)])
def test_a_radius_out_of_range_is_refused(function, r):
    with pytest.raises(ValueError, match="r must be a whole number from 1 to"):
        function(r)
