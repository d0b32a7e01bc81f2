"""Small regions that follow a picture's edges: the Potts model on a palette of the picture's own colours."""

import math
from typing import Any

import numpy as np

from ..pictures.color import lab_planes
from ..pictures.loading import load_image
from ..pictures.regions import region_means
from ..pictures.scaling import shrink
from ..support.checks import whole_number
from ..support.kernels import kernel
from ..support.randomness import Seed
from ..support.threads import in_parts
from .graph import region_graph
from .kmeans import MAX_CLUSTERS, fit_centers
from .labeling import label
from .mrf import fit_palette
from .tree import minimum_spanning_tree

WORKING_PIXELS = 40_000
_SPECK = 1 / 8000  # the smallest superpixel, as a share of the picture
_PALETTE_SAMPLES = 3000
_CHROMA = np.float32([1, 2, 2])[:, None, None]


def superpixels(image: Any, n_colors: int = 24, coupling: float = 0.5, rng: Seed = 0) -> np.ndarray:
    """Labels of about a thousand small regions, whatever the picture's size.

    They are found on a copy of at most 40,000 pixels; then their borders are moved onto the full
    picture's edges. `n_colors` is the size of the k-means palette, and `coupling` is that of `Annealing`.

    Examples
    --------
    >>> superpixels(np.array([[0.1, 0.1, 0.9, 0.9]]))
    array([[0, 0, 1, 1]], dtype=int32)
    """
    image, rng = load_image(image), np.random.default_rng(rng)
    small = shrink(image, WORKING_PIXELS)
    planes = lab_planes(small) * _CHROMA
    samples = planes.reshape(3, -1)[:, rng.integers(planes[0].size, size=_PALETTE_SAMPLES)]
    palette = fit_centers(samples.T, whole_number("n_colors", n_colors, 1, MAX_CLUSTERS), rng, 4)
    classes = fit_palette(planes, palette, 4, sigma=5.0, coupling=coupling, rng=rng).classes
    labels = _without_specks(classes, small)
    if small is image:
        return labels
    enlarged = np.empty(image.shape[:2], np.int32)
    colors = region_means(labels, int(labels.max()) + 1, small)[1]
    in_parts(_enlarge, len(image), enlarged.size * 2, labels, colors, image, enlarged)
    return _without_specks(enlarged, image)


def _without_specks(classes: np.ndarray, image: np.ndarray) -> np.ndarray:
    graph = region_graph(label(classes), image)
    return minimum_spanning_tree(graph, math.ceil(_SPECK * classes.size)).cut(threshold=0.0)


@kernel
def _enlarge(
    start: int, stop: int, labels: np.ndarray, colors: np.ndarray, image: np.ndarray, enlarged: np.ndarray
) -> None:
    """Give each pixel the label, among the four nearest, whose mean colour is most like its own."""
    height, width = labels.shape
    for y in range(start, stop):
        top = max(int((y + 0.5) * height / len(image) - 0.5), 0)
        for x in range(image.shape[1]):
            left = max(int((x + 0.5) * width / image.shape[1] - 0.5), 0)
            least = np.inf
            for corner in range(4):
                region = labels[min(top + corner // 2, height - 1), min(left + corner % 2, width - 1)]
                misfit = 0.0
                for channel in range(3):
                    misfit += (image[y, x, channel] - colors[region, channel]) ** 2
                if misfit < least:
                    least, enlarged[y, x] = misfit, region
