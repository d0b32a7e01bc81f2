import networkx as nx
import numpy as np
import pytest
from naive import random_values, same_partition
from skimage import measure

import segwidgets as sw


@pytest.mark.parametrize("connectivity", [4, 8, "m"])
def test_labels_equal_scikit_image_in_reading_order(connectivity):
    large = np.random.default_rng(0).integers(2, size=(700, 1501))
    for values in [large, *(random_values(seed, 2 + seed % 3) for seed in range(150))]:
        expected = measure.label(values, background=-1, connectivity=1 if connectivity == 4 else 2) - 1
        labels = sw.label(values, connectivity)
        assert labels.dtype == np.int32
        np.testing.assert_array_equal(labels, expected)


@pytest.mark.parametrize("connectivity", [4, 8, "m"])
def test_links_connect_exactly_the_regions(connectivity):
    for seed in range(30):
        values = random_values(seed)
        graph = nx.empty_graph(list(np.ndindex(values.shape)))
        graph.add_edges_from((tuple(p), tuple(q)) for p, q in sw.links(values, connectivity).tolist())
        found = np.empty(values.shape, int)
        for number, pixels in enumerate(nx.connected_components(graph)):
            found[tuple(np.transpose(list(pixels)))] = number
        assert same_partition(found, sw.label(values, connectivity))
        if connectivity == "m":
            assert not any(nx.triangles(graph).values())


def test_any_integers_and_any_array_layout_work():
    values = random_values(7)
    frozen = values.copy()
    frozen.flags.writeable = False
    for variant in [
        values * 10**15 - 5,
        values.astype(">i2"),
        values.astype(float),
        frozen,
        values.T.copy().T,
    ]:
        np.testing.assert_array_equal(sw.label(variant), sw.label(values))
    assert sw.label([[True, False]]).tolist() == [[0, 1]]


def test_bands_group_grey_levels():
    assert sw.label([[0.0, 0.2, 0.6, 1.0]], bands=2).tolist() == [[0, 0, 1, 1]]
    assert sw.label(np.array([[29, 30, 35, 36]], np.uint8), bands=[30, 36]).tolist() == [[0, 1, 1, 2]]


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (np.zeros((4, 4, 3)), {}, "colour picture"),
        ([[0.5, 0.2]], {}, "bands"),
        ([[np.nan, 0.2]], {"bands": 2}, "NaN"),
        ([[0, 1]], {"connectivity": 6}, "connectivity"),
        ([[0, 1]], {"bands": 10**9}, "bands"),
    ],
)
def test_bad_input_is_named(values, options, message):
    with pytest.raises(ValueError, match=message):
        sw.label(values, **options)


def test_the_scan_joins_the_arms_of_a_u_at_its_last_pixel():
    scan = sw.scan([[1, 0, 1], [1, 1, 1]], run=False).step(5)
    assert scan.position == (1, 1)
    assert scan.labels.tolist() == [[0, 1, 2], [0, 0, -1]]
    assert scan.step().labels.tolist() == [[0, 1, 0], [0, 0, 0]]
    assert scan.done
