import numpy as np
import pytest
from naive import random_image, random_values, same_partition

import segwidgets as sw


def refine_pixels(image, threshold=1.0, **options):
    image = sw.load_image(np.array(image, float))
    labels = np.arange(image.size // 3).reshape(image.shape[:2])
    return sw.refine(sw.minimum_spanning_tree(sw.region_graph(labels, image)), image, threshold, **options)


def test_worked_example():
    # {0.8, 0.8} takes 1.0 and then 0.0. Sums of squares: 0, then 0.08 / 3, then 0.59.
    deviations = np.sqrt([0.08 / 9, 0.59 / 4])
    refined = refine_pixels([[0.0, 0.8, 0.8, 1.0]])
    np.testing.assert_allclose(refined.history(1).sigma, deviations, rtol=1e-6)
    np.testing.assert_allclose(refined.merges.change, np.diff(deviations, prepend=0), rtol=1e-6)
    assert refined.betas[1] == pytest.approx(deviations[1] / 2)
    assert refined.merges.kept.tolist() == [True, False]
    assert refined.labels.tolist() == [[0, 1, 1, 1]]
    printed = refine_pixels([[0.0, 0.8, 0.8, 1.0]], measure="printed")
    np.testing.assert_allclose(printed.history(1).sigma, np.sqrt([0.08 / 3, 0.59]) / [3, 4], rtol=1e-6)


def test_black_beside_white_merges_only_under_the_strict_rule():
    assert refine_pixels([[0, 0, 1, 1]]).labels.max() == 1
    assert refine_pixels([[0, 0, 1, 1]], strict=True).labels.max() == 0


@pytest.mark.parametrize("value", [1.0, 0.7])
def test_stripes_of_equal_value_stay_apart(value):
    stripes = (value * np.eye(3))[None].repeat(50, 0).repeat(7, 1)
    assert refine_pixels(stripes).labels.max() == 2
    assert refine_pixels(stripes, strict=True).labels.max() == 0


@pytest.mark.parametrize("shared_beta", [False, True])
def test_every_decision_equals_a_replay_on_pixels(shared_beta):
    for seed in range(15):
        labels = sw.label(random_values(seed))
        image = random_image(labels.shape, seed)
        tree = sw.minimum_spanning_tree(sw.region_graph(labels, image))
        refined = sw.refine(tree, image, 25.0, shared_beta=shared_beta)
        value, count = image.max(-1).astype(float), len(refined.merges)
        cuts = [tree.cut(n_regions=count + 1 - made) for made in range(count + 1)]
        changes, betas = [], []
        for made, merge in enumerate(refined.merges):
            pixels = [tuple(np.argwhere(refined.before == side)[0]) for side in (merge.first, merge.second)]
            pixel = max(pixels, key=lambda pixel: (cuts[made] == cuts[made][pixel]).sum())
            way = {(cut == cut[pixel]).sum(): value[cut == cut[pixel]].std() for cut in cuts[made:]}
            steps = np.abs(np.diff(list(way.values())))
            changes.append(steps[0])
            betas.append(steps.mean())
        np.testing.assert_allclose(refined.merges.change, changes, atol=1e-9)
        np.testing.assert_allclose(
            refined.merges.beta, np.mean(changes or 0) if shared_beta else betas, atol=1e-9
        )
        expected = refined.before.copy()
        for merge in refined.kept:
            one, other = (expected[refined.before == side][0] for side in (merge.first, merge.second))
            expected[expected == one] = other
        assert same_partition(refined.labels, expected)


def test_another_picture_is_refused():
    tree = sw.minimum_spanning_tree(sw.region_graph([[0, 1]], np.zeros((1, 2))))
    with pytest.raises(ValueError, match="picture"):
        sw.refine(tree, np.zeros((5, 5)))
