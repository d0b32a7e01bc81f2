"""Smaller copies of a picture, and the way back for labels that were found on one."""

import math

import numpy as np

from ..support.kernels import kernel
from ..support.threads import in_parts

_ALIKE = np.float32(0.03**2)  # a squared sRGB distance well below this is no evidence


def shrink(image: np.ndarray, pixels: int) -> np.ndarray:
    """A loaded picture averaged down to at most so many pixels. A smaller one is returned as it is."""
    height, width = image.shape[:2]
    if height * width <= pixels:
        return image
    rows = min(max(round(math.sqrt(pixels * height / width)), 1), pixels)
    return average(image, (rows, min(pixels // rows, width)))


def average(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Float32 (H, W, C) values from 0 to 1 on a coarser grid. Each cell is the mean of the area it covers."""
    small = np.empty((*shape, values.shape[2]), np.float32)
    in_parts(_average, len(small), values.size // 4, values.reshape(len(values), -1), small)
    return small


def enlarge(labels: np.ndarray, colors: np.ndarray, image: np.ndarray) -> np.ndarray:
    """Stretch labels over a larger picture, and let their borders settle on its edges.

    Each pixel chooses among the nine nearest labels: the one with the most votes for the least
    distance between the pixel and that region's entry in `colors`.
    """
    rows, columns = (_cells(fine, coarse) for fine, coarse in zip(image.shape, labels.shape, strict=False))
    enlarged, padded = np.empty(image.shape[:2], np.int32), np.pad(labels, 1, "edge")
    in_parts(_vote, len(labels), 3 * enlarged.size, padded, colors, *rows, *columns, image, enlarged)
    return enlarged


def _cells(fine: int, coarse: int) -> tuple[np.ndarray, np.ndarray]:
    """Where each coarse cell starts, and each pixel's votes for the cell before, its own and the next."""
    inside, cells = np.modf((np.arange(fine) + 0.5) * (coarse / fine))
    before, after = (1 - inside) ** 2, inside**2  # a quadratic spline, so that borders come out smooth
    votes = np.stack([before, 2 - before - after, after], axis=1, dtype=np.float32)
    return cells.searchsorted(np.arange(coarse + 1)).astype(np.uint32), votes


@kernel
def _average(start: int, stop: int, lines: np.ndarray, small: np.ndarray) -> None:
    """Add up the rows that a row of cells covers, then the columns. Pixels on a boundary count in part."""
    depth = small.shape[2]
    height, width = len(lines), lines.shape[1] // depth
    tall, wide = height / len(small), width / small.shape[1]
    sums = np.empty(depth * width, np.float32)
    for row in range(start, stop):
        for i in range(sums.size):
            sums[i] = 0
        top, bottom = row * tall, min((row + 1) * tall, height)
        for y in range(int(top), math.ceil(bottom)):
            share, line = np.float32((min(y + 1, bottom) - max(y, top)) / (tall * wide)), lines[y]
            for i in range(sums.size):
                sums[i] += share * line[i]
        for column in range(small.shape[1]):
            left, right = column * wide, min((column + 1) * wide, width)
            first, last = int(left), math.ceil(right) - 1
            for channel in range(depth):
                total = (first - left) * sums[np.uint64(first * depth + channel)]
                for x in range(first, last):
                    total += sums[np.uint64(x * depth + channel)]
                total += (right - last) * sums[np.uint64(last * depth + channel)]
                small[row, column, channel] = min(max(total, 0.0), 1.0)


@kernel
def _vote(
    start: int, stop: int, coarse: np.ndarray, colors: np.ndarray, tops: np.ndarray, down: np.ndarray,
    lefts: np.ndarray, across: np.ndarray, image: np.ndarray, labels: np.ndarray,
) -> None:  # fmt: skip
    names, slots = np.empty(9, np.uint32), np.empty((3, 3), np.uint32)
    for row in range(np.uint32(start), np.uint32(stop)):
        for column in range(np.uint32(lefts.size - 1)):
            count = 0
            for i in range(3):
                for j in range(3):
                    slot, names[count] = np.uint32(0), coarse[np.uint32(row + i), np.uint32(column + j)]
                    while names[slot] != names[count]:
                        slot += np.uint32(1)
                    slots[i, j], count = slot, count + (slot == count)
            for y in range(tops[row], tops[row + 1]):
                for x in range(lefts[column], lefts[column + 1]):
                    labels[y, x], most = names[0], np.float32(0)
                    for slot in range(count if count > 1 else 0):
                        vote, misfit = np.float32(0), _ALIKE
                        for i in range(3):
                            gap = image[y, x, i] - colors[names[slot], i]
                            misfit += gap * gap
                            for j in range(3):
                                vote += down[y, i] * across[x, j] * np.float32(slots[i, j] == slot)
                        labels[y, x] = names[slot] if vote / misfit > most else labels[y, x]
                        most = max(most, vote / misfit)
