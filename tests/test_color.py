import io

import numpy as np
import pytest
from naive import random_image
from PIL import Image
from skimage import color

import segwidgets as sw
from segwidgets.pictures.color import to_value
from segwidgets.pictures.painting import distinct_colors


def test_lab_equals_scikit_image_over_the_whole_cube():
    steps = np.linspace(0, 1, 86)
    cube = np.stack(np.meshgrid(steps, steps, steps), -1).reshape(86, -1, 3)
    for image in (cube, cube * 0.12):
        assert np.abs(sw.to_lab(image) - color.rgb2lab(image)).max() < 0.01


def test_gray_and_value_equal_scikit_image():
    image = random_image((9, 37))
    np.testing.assert_allclose(sw.to_gray(image), color.rgb2gray(image), atol=3e-4)
    np.testing.assert_allclose(to_value(image), color.rgb2hsv(image)[..., 2], atol=1e-6)


@pytest.mark.parametrize("names", [(0, 1), (-7, 3), (5, 9), (10**12, 2)])
def test_halves_are_painted_their_own_means(names):
    image = random_image((4, 6))
    painted = sw.paint(np.repeat([names] * 4, 3, axis=1), image)
    for half in (np.s_[:, :3], np.s_[:, 3:]):
        assert np.allclose(painted[half], image[half].mean((0, 1)), atol=1e-6)


def test_outline_marks_only_the_border():
    marked = sw.outline(np.zeros((2, 4)), [[0, 0, 1, 1]] * 2, color=(1, 0, 0))
    assert marked[..., 0].tolist() == [[0, 0, 1, 0]] * 2


def test_labels_of_another_shape_are_refused():
    with pytest.raises(ValueError, match="shape"):
        sw.paint([[0, 1]], np.zeros((5, 5)))


def test_colours_are_distinct():
    assert len(np.unique(distinct_colors(np.arange(500)), axis=0)) == 500


def test_results_show_as_a_picture():
    png = sw.region_graph([[0, 1]], np.array([[0.0, 1.0]]))._repr_png_()
    shown = np.asarray(Image.open(io.BytesIO(png)))
    assert (shown[0, 0].tolist(), shown[0, -1].tolist()) == ([0, 0, 0], [255, 255, 255])
