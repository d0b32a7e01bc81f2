import numpy as np

import segwidgets as sw

from . import wrong


@wrong("5.1", "not its own neighbour")
def keeps_the_centre(pixel, shape, connectivity):
    return [(pixel[0] + down, pixel[1] + right) for down in (-1, 0, 1) for right in (-1, 0, 1)]


@wrong("5.1", "outside the picture")
def ignores_the_edges(pixel, shape, connectivity):
    steps = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)]
    return [(pixel[0] + down, pixel[1] + right) for down, right in steps[:connectivity]]


@wrong("5.2", "only if it has the same value")
def as_printed(values, p, q):
    return values[p] == values[q] and abs(p[0] - q[0]) + abs(p[1] - q[1]) == 1


@wrong("5.2", "way round the corner")
def eight_connectivity(values, p, q):
    return values[p] == values[q] and max(abs(p[0] - q[0]), abs(p[1] - q[1])) == 1


@wrong("5.3", "axis=0")
def averages_the_channels(labels, image):
    return np.array([image[labels == k].mean() for k in range(labels.max() + 1)])


@wrong("5.3", "last region is missing")
def stops_short(labels, image):
    return np.array([image[labels == k].mean(axis=0) for k in range(labels.max())])


@wrong("5.4", "4-connected")
def leaks_through_corners(ink):
    padded = np.pad(ink, 1)
    return len(np.unique(sw.label(padded, 8)[padded == 0])) - 1


@wrong("5.4", "np.pad")
def assumes_a_margin(ink):
    return len(np.unique(sw.label(ink, 4)[ink == 0])) - 1
