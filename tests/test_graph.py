import networkx as nx
import numpy as np
import pytest
from naive import borders, random_image, random_values, same_partition
from skimage.color import rgb2lab

import segwidgets as sw


def random_graph(seed, connectivity=4):
    labels = sw.label(random_values(seed))
    return sw.region_graph(labels, random_image(labels.shape, seed), connectivity)


@pytest.mark.parametrize("connectivity", [4, 8])
def test_graph_equals_brute_force(connectivity):
    for seed in range(60):
        graph = random_graph(seed, connectivity)
        expected = borders(graph.labels, connectivity)
        assert len(graph.edges) == len(expected)
        assert dict(zip(map(tuple, graph.edges.tolist()), graph.lengths, strict=True)) == expected
        lab = rgb2lab(graph.image)
        colors = np.array([lab[graph.labels == region].mean(0) for region in range(graph.n_regions)])
        np.testing.assert_allclose(graph.colors, colors, atol=0.02)
        distances = np.linalg.norm(colors[graph.edges[:, 0]] - colors[graph.edges[:, 1]], axis=1)
        np.testing.assert_allclose(graph.weights, distances, atol=0.02)
        last = graph.n_regions - 1
        assert graph.neighbors(last).tolist() == sorted(one for one, other in expected if other == last)
        assert len(graph.pixels(last)) == graph.sizes[last] == (graph.labels == last).sum()
        np.testing.assert_allclose(graph.centroids[last], graph.pixels(last).mean(0))


def test_means_hold_across_chunks():
    image, labels = random_image((300, 401)), np.indices((300, 401)).sum(0) % 3
    expected = [image[labels == region].mean(0, dtype=float) for region in range(3)]
    np.testing.assert_allclose(sw.region_graph(labels, image).rgb, expected, atol=1e-6)


@pytest.mark.parametrize(("connectivity", "count"), [(4, 4), (8, 6)])
def test_four_pixels(connectivity, count):
    assert len(sw.region_graph([[0, 1], [2, 3]], np.zeros((2, 2)), connectivity).edges) == count


def test_one_colour_is_one_node():
    tree = sw.minimum_spanning_tree(sw.region_graph(np.full((3, 5), 9), np.zeros((3, 5))), min_size=99)
    assert (tree.graph.n_regions, len(tree.graph.edges)) == (1, 0)
    assert not tree.cut(n_regions=4).any()


def test_uint8_differences_do_not_wrap():
    weights = [sw.region_graph([[0, 1]], np.array([row], np.uint8)).weights for row in ([10, 20], [20, 10])]
    assert weights[0] == weights[1] < 5


def test_a_students_distance_sets_the_weights():
    graph = random_graph(5)
    own = sw.region_graph(graph.labels, graph.image, distance=lambda a, b: abs(a[0] - b[0]))
    np.testing.assert_allclose(own.weights, np.abs(np.diff(graph.colors[graph.edges, 0]))[:, 0], atol=1e-4)
    with pytest.raises(ValueError, match="distance"):
        sw.region_graph(graph.labels, graph.image, distance=lambda a, b: -1)


def test_tree_and_cuts_equal_networkx():
    for seed in range(40):
        graph = random_graph(seed)
        tree, exported = sw.minimum_spanning_tree(graph), graph.to_networkx()
        assert tree.weights.sum() == pytest.approx(
            nx.minimum_spanning_tree(exported).size("weight"), rel=1e-5
        )
        assert (np.diff(tree.weights) >= 0).all()
        exported.remove_edges_from([(u, v) for u, v, weight in exported.edges.data("weight") if weight >= 40])
        groups = {node: min(part) for part in nx.connected_components(exported) for node in part}
        cut = tree.cut(threshold=40)
        assert same_partition(cut, np.vectorize(groups.get)(graph.labels))
        np.testing.assert_array_equal(cut, sw.label(cut))
        assert tree.count(40) == cut.max() + 1


def test_counts_follow_merge_order_through_ties():
    tree = sw.minimum_spanning_tree(sw.region_graph(np.arange(12).reshape(3, 4), np.zeros((3, 4))))
    assert [tree.cut(n_regions=n).max() + 1 for n in range(1, 14)] == [*range(1, 13), 12]


def test_cutting_changes_nothing():
    tree = sw.minimum_spanning_tree(random_graph(4))
    low = tree.cut(threshold=30)
    assert not tree.cut(threshold=np.inf, min_size=5).any()
    np.testing.assert_array_equal(tree.cut(threshold=30), low)


def test_no_cut_has_a_region_below_the_minimum_size():
    for seed in range(30):
        tree = sw.minimum_spanning_tree(random_graph(seed))
        for threshold in (0, 30, 60):
            sizes = np.bincount(tree.cut(threshold, min_size=6).ravel())
            assert sizes.min() >= 6 or len(sizes) == 1


def test_a_speck_joins_its_nearest_colour_and_spares_the_rest():
    image = np.array([[0, 0, 0.8, 1, 1]])
    tree = sw.minimum_spanning_tree(sw.region_graph([[0, 0, 1, 2, 2]], image), min_size=2)
    assert tree.cut(threshold=0).tolist() == [[0, 0, 1, 1, 1]]


def test_kruskal_rejects_exactly_the_edges_that_close_a_cycle():
    graph = random_graph(4)
    forest = nx.empty_graph(graph.n_regions)
    for state in sw.kruskal(graph, run=False):
        ends = graph.edges[state.order[state.steps - 1]].tolist()
        assert state.accepted[state.steps - 1] != nx.has_path(forest, *ends)
        forest.add_edge(*ends)
    np.testing.assert_array_equal(state.tree.edges, sw.minimum_spanning_tree(graph).edges)


@pytest.mark.parametrize(
    "options", [{}, {"threshold": 1, "n_regions": 2}, {"threshold": np.nan}, {"n_regions": 0}]
)
def test_an_unclear_cut_is_refused(options):
    with pytest.raises(ValueError, match=r"threshold|n_regions"):
        sw.minimum_spanning_tree(random_graph(4)).cut(**options)
