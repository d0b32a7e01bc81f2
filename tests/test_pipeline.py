import json

import numpy as np
import pytest

import segwidgets as sw

PHOTO = sw.load_image(sw.sample("coffee"), max_side=150)
NOISE = np.random.default_rng(0).random((45, 61, 4))
ODD_PICTURES = {
    "one pixel": NOISE[:1, :1],
    "one row": NOISE[:1],
    "one column": NOISE[:, :1],
    "two by two": NOISE[:2, :2, :3],
    "grey": NOISE[..., 0],
    "strided": NOISE[::2, ::-3, :3],
    "read-only": np.broadcast_to(PHOTO, PHOTO.shape),
    "long row": np.linspace(0, 1, 200_000)[None],
    "long column": np.linspace(0, 1, 200_000).reshape(-1, 2),
}


@pytest.mark.parametrize("method", sw.METHODS)
@pytest.mark.parametrize("name", ODD_PICTURES)
def test_labels_number_connected_regions_of_any_picture(method, name):
    image = ODD_PICTURES[name]
    before = image.copy()
    found = sw.segment(image, method)
    assert found.labels.shape == image.shape[:2] and found.labels.dtype == np.int32
    assert np.array_equal(np.unique(found.labels), np.arange(found.n_regions))
    assert sw.label(found.labels).max() + 1 == found.n_regions
    assert np.array_equal(image, before)


@pytest.mark.parametrize("method", sw.METHODS)
@pytest.mark.parametrize("shade", [0.0, 0.5, 1.0])
def test_one_colour_is_one_region(method, shade):
    assert sw.segment(np.full((210, 230), shade), method).n_regions == 1


@pytest.mark.parametrize("method", sw.METHODS)
def test_detail_runs_from_coarse_to_fine(method):
    found = sw.segment(PHOTO, method)
    assert found.at(0).n_regions < found.n_regions < found.at(1).n_regions


@pytest.mark.parametrize("method", sw.METHODS)
@pytest.mark.parametrize("rng", [3, np.int64(3), None, np.random.default_rng(1)])
def test_the_recorded_parameters_reproduce_a_result(method, rng):
    found = sw.segment(PHOTO, method, 0.7, rng=rng)
    again = sw.segment(PHOTO, method, **json.loads(json.dumps(found.parameters)))
    assert np.array_equal(found.labels, again.labels)


def test_a_change_reruns_only_later_stages_and_equals_a_fresh_run():
    first = sw.segment(PHOTO, "mst")
    second = first.update(min_size=3)
    assert second.stages["graph"] is first.stages["graph"] and second.tree is not first.tree
    assert np.array_equal(second.labels, sw.segment(PHOTO, "mst", min_size=3).labels)
    assert first.at(0.9).tree is first.tree


@pytest.mark.parametrize("method", ["agglomerative", "mst"])
def test_a_number_of_regions_is_met_exactly(method):
    assert [sw.segment(PHOTO, method, n_regions=n).n_regions for n in (1, 2, 9)] == [1, 2, 9]


def test_the_papers_method_keeps_shapes_that_differ_in_hue_but_not_in_value():
    scene = sw.scene("shapes")
    assert sw.score(sw.segment(scene.image, "mst").labels, sw.label(scene.truth)).covering > 0.99


def test_detail_counts_regions_under_a_students_cost():
    found = sw.segment(PHOTO, cost=lambda a, b, border: 1e9 * border.strength)
    assert [found.at(detail).n_regions for detail in (0, 0.5, 1)] == [2, 12, 100]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"method": "slic"}, "method must be one of"),
        ({"detail": 2}, "detail"),
        ({"levels": 4}, "option of method 'agglomerative'"),
        ({"n_colors": 10**6}, "n_colors"),
        ({"threshold": 1.0, "n_regions": 3}, "either"),
        ({"method": "mst", "threshold": -1.0}, "threshold"),
        ({"method": "mst", "threshold": "high"}, "threshold"),
        ({"method": "mst", "levels": 1}, "levels"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        sw.segment(PHOTO, **options)
