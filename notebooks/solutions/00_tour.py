import numpy as np


# Exercise 0.1
def region_sizes(labels):
    """The number of pixels that have each label."""
    # np.bincount(labels.ravel()) does the same, faster.
    return [np.sum(labels == region) for region in range(labels.max() + 1)]


# Exercise 0.2
def cut_out(image, labels, row, column):
    """A picture of the one region that holds this pixel, on white."""
    piece = image.copy()
    piece[labels != labels[row, column]] = 1.0
    return piece


# Exercise 0.3
def light_and_dark(image):
    """1 where the picture is light, and 0 where it is dark."""
    gray = image.mean(axis=2)
    light = gray > gray.mean()
    while True:
        halfway = (gray[light].mean() + gray[~light].mean()) / 2
        if np.array_equal(gray > halfway, light):
            return light.astype(int)
        light = gray > halfway
