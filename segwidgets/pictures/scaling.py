"""Working copies of a picture."""

import math

import numpy as np

from ..support.kernels import kernel
from ..support.threads import in_parts


def shrink(image: np.ndarray, pixels: int) -> np.ndarray:
    """A loaded picture averaged down to about so many pixels. A smaller one is returned as it is."""
    height, width = image.shape[:2]
    if height * width <= pixels:
        return image
    rows = min(max(round(math.sqrt(pixels * height / width)), 1), pixels)
    small = np.empty((rows, min(pixels // rows, width), 3), np.float32)
    in_parts(_average, rows, height * width, image.reshape(height, -1), small)
    return small


@kernel
def _average(start: int, stop: int, lines: np.ndarray, small: np.ndarray) -> None:
    """Each new pixel is the mean of the area that it covers, parts of pixels included."""
    tall, wide = len(lines) / len(small), lines.shape[1] // 3 / small.shape[1]
    sums = np.empty(lines.shape[1], np.float32)
    for row in range(start, stop):
        for i in range(sums.size):
            sums[i] = 0
        for y in range(int(row * tall), min(math.ceil((row + 1) * tall), len(lines))):
            share, line = np.float32((min(y + 1, (row + 1) * tall) - max(y, row * tall)) / tall), lines[y]
            for i in range(sums.size):
                sums[i] += share * line[i]
        for column in range(small.shape[1]):
            red = green = blue = 0.0
            for x in range(int(column * wide), min(math.ceil((column + 1) * wide), sums.size // 3)):
                part = min(x + 1, (column + 1) * wide) - max(x, column * wide)
                red, green = red + part * sums[3 * x], green + part * sums[3 * x + 1]
                blue += part * sums[3 * x + 2]
            small[row, column, 0], small[row, column, 1] = min(red / wide, 1), min(green / wide, 1)
            small[row, column, 2] = min(blue / wide, 1)
