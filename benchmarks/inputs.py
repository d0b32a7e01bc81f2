"""Pictures that no weight or default was fitted to, at any size."""

import numpy as np
from skimage import data

import segwidgets as sw

SIZES = {"64²": (64, 64), "512²": (512, 512), "1.2 MP": (950, 1264), "12 MP": (3000, 4000)}


def photograph(shape):
    """The Middlebury motorcycle that scikit-image ships, mirrored outwards so that it stays sharp."""
    pixels = data.stereo_motorcycle()[0]
    if shape[0] < 200:
        pixels = pixels[::7, ::7]
    return np.pad(pixels, [(0, shape[0]), (0, shape[1]), (0, 0)], "symmetric")[: shape[0], : shape[1]].copy()


def noise(shape):
    return np.random.default_rng(1).integers(256, size=(*shape, 3), dtype=np.uint8)


def flat(shape):
    return np.full((*shape, 3), (40, 120, 200), np.uint8)


def gradient(shape):
    down, across = np.meshgrid(*(np.linspace(0, 255, side) for side in shape), indexing="ij")
    return np.dstack([down, across, (down + across) / 2]).astype(np.uint8)


def spiral(shape):
    """One black arm and one white, each four pixels wide."""
    y, x = np.ogrid[-shape[0] / 2 : shape[0] / 2, -shape[1] / 2 : shape[1] / 2]
    return np.dstack([(np.hypot(y, x) / 8 + np.arctan2(y, x) / (2 * np.pi)) % 1 < 0.5] * 3) * np.uint8(255)


def specks(shape):
    """A 3 x 3 speck of a random colour every eight pixels."""
    pixels, rows, columns = flat(shape), -(-shape[0] // 8), -(-shape[1] // 8)
    colors = noise((rows, columns)).repeat(8, 0).repeat(8, 1)[: shape[0], : shape[1]]
    inside = np.logical_and.outer(*(np.arange(side) % 8 > 4 for side in shape))
    pixels[inside] = colors[inside]
    return pixels


PICTURES = {make.__name__: make for make in (photograph, noise, flat, gradient, spiral, specks)}


class Case:
    """One picture, and the inputs that the later stages need."""

    def __init__(self, picture, size):
        self.pixels = PICTURES[picture](SIZES[size])
        self.image = sw.load_image(self.pixels)
        self.gray = sw.to_gray(self.image)
        # De-noising would wipe out the hard cases, so those keep all their grey levels.
        photographic = picture == "photograph"
        self.classes = sw.denoise(self.image).classes if photographic else (self.gray * 255).astype(np.int32)
        self.labels = sw.label(self.classes)
        self.n_regions = int(self.labels.max()) + 1
