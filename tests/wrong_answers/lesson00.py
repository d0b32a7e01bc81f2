import numpy as np

from . import wrong


@wrong("0.1", "one count for each region")
def the_lessons_example(labels):
    return labels.max()


@wrong("0.1", "last region is missing")
def stops_short(labels):
    return [np.sum(labels == region) for region in range(labels.max())]


@wrong("0.1", "one dimension")
def not_flattened(labels):
    return np.bincount(labels)


@wrong("0.2", "image.copy()")
def paints_the_original(image, labels, row, column):
    image[labels != labels[row, column]] = 1
    return image


@wrong("0.2", "not black")
def multiplies(image, labels, row, column):
    return image * (labels == labels[row, column])[..., None]


@wrong("0.2", "row comes first")
def x_then_y(image, labels, row, column):
    return np.where((labels == labels[column, row])[..., None], image, 1)


@wrong("0.3", "dim picture")
def mid_gray(image):
    return image.mean(axis=2) > 0.5


@wrong("0.3", "only where `t` starts")
def never_moves(image):
    return image.mean(axis=2) > image.mean()


@wrong("0.3", "not always enough")
def moves_once(image):
    gray = image.mean(axis=2)
    light = gray > gray.mean()
    return gray > (gray[light].mean() + gray[~light].mean()) / 2
