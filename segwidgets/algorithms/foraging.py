"""The ant colony's loops over pixels: choosing clusters, measuring them, and laying pheromone.

A pixel is five numbers from 0 to 1: red, green, blue, and its row and column over the picture's diagonal.
"""

import math

import numpy as np

from ..support.kernels import inline, kernel
from ..support.randomness import random_fraction
from ..support.threads import in_parts

# Eq. 2 and 4 divide by distances that can be zero.
LEAST_DISTANCE = 1e-3
# A block of pixels stays in the processor's cache while every ant visits it.
_BLOCK = 512
# Sums are kept in whole millionths or so: they vectorise, and their order cannot change the result.
_UNIT = np.float32(2**20)


def choose(
    image: np.ndarray,
    pheromone: np.ndarray,
    centers: np.ndarray,
    powers: np.ndarray,
    keys: np.ndarray,
    ants: np.ndarray,
    solutions: np.ndarray,
) -> np.ndarray:
    """Step 3: each of `ants` draws its row of `solutions` by Eq. 1.

    `powers` has each ant's exponents of pheromone, colour distance and spatial distance. Returns, for each
    ant and cluster, the five sums over its pixels and then their number.
    """
    # An ant with the centres and powers of the one before it has its probabilities too.
    outlook = np.hstack([centers.reshape(len(centers), -1), powers])[ants]
    differs = np.append(True, (outlook[1:] != outlook[:-1]).any(axis=1))
    flat = pheromone.reshape(len(pheromone), -1)
    return _add_up(_choose, image, solutions, centers, 6, flat, powers, keys, ants, differs)


def distance_sums(image: np.ndarray, solutions: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """For each ant and cluster, the summed colour distance and spatial distance from pixels to centre."""
    return _add_up(_measure, image, solutions, centers, 2)


def lay(
    pheromone: np.ndarray, classes: np.ndarray, amounts: np.ndarray, kept: float, least: float, spread: int
) -> None:
    """Eq. 3, in place; then each pixel takes the mean of the square that reaches `spread` pixels from it."""

    def update(start: int, stop: int) -> None:
        across = np.empty_like(pheromone[0])
        for cluster in range(start, stop):
            _deposit(pheromone[cluster].ravel(), classes.ravel(), cluster, amounts[cluster], kept, least)
            if spread:
                _average(pheromone[cluster], rows, columns, across)

    # Mirrored edges neither lose pheromone nor make any.
    rows, columns = (np.pad(np.arange(n, dtype=np.uint32), spread, "symmetric") for n in classes.shape)
    in_parts(update, len(pheromone), pheromone.size)


def _add_up(loop, image, solutions, centers, n_sums, *arguments):
    height, width, _ = image.shape
    pixels = image.ravel(), width, np.float32(1 / math.hypot(height, width))

    def part(start: int, stop: int) -> np.ndarray:
        sums = np.zeros((*centers.shape[:2], n_sums), np.int64)
        block = np.empty((5, _BLOCK), np.float32)
        loop(start, stop, *pixels, block, solutions.reshape(len(solutions), -1), centers, sums, *arguments)
        return sums

    return sum(in_parts(part, -(-height * width // _BLOCK), solutions.size)) / float(_UNIT)


@inline
def _log2(value: np.float32) -> np.float32:
    """Good to about 1e-6, and unlike the library's it vectorises."""
    bits = np.float32(value).view(np.int32)
    whole = np.int32(np.int32(bits - np.int32(0x3F3504F3)) >> np.int32(23))
    rest = np.int32(bits - np.int32(whole << np.int32(23))).view(np.float32)
    t = (rest - np.float32(1)) / (rest + np.float32(1))
    return np.float32(whole) + t * (
        np.float32(2.885391) + t * t * (np.float32(0.96147) + t * t * np.float32(0.59897))
    )


@inline
def _exp2(value: np.float32) -> np.float32:
    """For values up to 0, good to about 1e-5; 0 below -60."""
    whole = np.floor(value if value > np.float32(-60) else np.float32(-60))
    t = value - whole
    rest = np.float32(0.24144) + t * (np.float32(0.052011) + t * np.float32(0.013534))
    scale = np.int32(np.int32(np.int32(whole) + np.int32(127)) << np.int32(23)).view(np.float32)
    return (
        scale * (np.float32(1) + t * (np.float32(0.693004) + t * rest))
        if value > np.float32(-60)
        else np.float32(0)
    )


@inline
def _load(colors: np.ndarray, width: int, scale: np.float32, first: int, block: np.ndarray) -> int:
    """Copy the pixels from number `first` on into `block`, and say how many there were."""
    size = _BLOCK if 3 * (first + _BLOCK) < colors.size else colors.size // 3 - first
    row, column, source = first // width, first % width, colors[3 * first :]
    for i in range(size):
        block[0, i], block[1, i], block[2, i] = source[3 * i], source[3 * i + 1], source[3 * i + 2]
        block[3, i], block[4, i] = np.float32(row) * scale, np.float32(column) * scale
        row, column = (row + 1, 0) if column + 1 == width else (row, column + 1)
    return size


@inline
def _squares(block: np.ndarray, i: int, center: tuple) -> tuple[np.float32, np.float32]:
    """The squares of CDist and PDist."""
    red, green, blue = block[0, i] - center[0], block[1, i] - center[1], block[2, i] - center[2]
    down, across = block[3, i] - center[3], block[4, i] - center[4]
    return red * red + green * green + blue * blue, down * down + across * across


@inline
def _count(classes: np.ndarray, cluster: np.uint8) -> int:
    count = np.int16(0)
    for i in range(classes.size):
        count = np.int16(count + (classes[i] == cluster))
    return count


@inline
def _weigh(block, size, pheromone, first, centers, powers, running):
    """Running sums over the clusters of Eq. 1's numerator, worked in logarithms so that nothing overflows."""
    least, largest, blur = np.float32(LEAST_DISTANCE**2), running[-1], powers[3] * powers[3]
    alpha, color_power, place_power = powers[0], powers[1] / np.float32(2), powers[2] / np.float32(2)
    for i in range(size):
        largest[i] = -np.inf
    for cluster in range(len(centers)):
        c, trail, score = centers[cluster], pheromone[cluster, first:], running[cluster]
        center = c[0], c[1], c[2], c[3], c[4]
        for i in range(size):
            color, place = _squares(block, i, center)
            color += blur
            score[i] = (
                alpha * _log2(trail[i])
                - color_power * _log2(color if color > least else least)
                - place_power * _log2(place if place > least else least)
            )
        for i in range(size):
            largest[i] = score[i] if score[i] > largest[i] else largest[i]
    for cluster in range(len(centers)):
        score, before = running[cluster], running[cluster - 1]
        for i in range(size):
            score[i] = _exp2(score[i] - largest[i])
        for i in range(size if cluster else 0):
            score[i] += before[i]


@kernel
def _choose(
    start, stop, colors, width, scale, block, solutions, centers, sums, pheromone, powers, keys, ants, differs
):
    n_clusters = len(pheromone)
    running, draws = np.empty((n_clusters + 1, _BLOCK), np.float32), np.empty(_BLOCK, np.float32)
    for first in range(start * _BLOCK, stop * _BLOCK, _BLOCK):
        size = _load(colors, width, scale, first, block)
        for turn in range(ants.size):
            ant = ants[turn]
            if differs[turn]:
                _weigh(block, size, pheromone, first, centers[ant], powers[ant], running)
            classes, total, key = solutions[ant, first : first + size], running[n_clusters - 1], keys[ant]
            for i in range(size):
                draws[i], classes[i] = random_fraction(key, first + i) * total[i], 0
            for cluster in range(n_clusters - 1):
                for i in range(size):
                    classes[i] += running[cluster, i] <= draws[i]
            for cluster in range(n_clusters):
                count = _count(classes, np.uint8(cluster))
                sums[ant, cluster, 5] += count * np.int64(_UNIT)
                for feature in range(5 if count else 0):
                    part = np.int32(0)
                    for i in range(size):
                        part = np.int32(
                            part + np.int32(block[feature, i] * _UNIT) * (classes[i] == np.uint8(cluster))
                        )
                    sums[ant, cluster, feature] += part


@kernel
def _measure(start, stop, colors, width, scale, block, solutions, centers, sums):
    for first in range(start * _BLOCK, stop * _BLOCK, _BLOCK):
        size = _load(colors, width, scale, first, block)
        for ant in range(len(solutions)):
            classes = solutions[ant, first : first + size]
            for cluster in range(centers.shape[1]):
                c = centers[ant, cluster]
                center, colors_sum, places_sum = (c[0], c[1], c[2], c[3], c[4]), np.int32(0), np.int32(0)
                for i in range(size if _count(classes, np.uint8(cluster)) else 0):
                    color, place = _squares(block, i, center)
                    unit = _UNIT if classes[i] == np.uint8(cluster) else np.float32(0)
                    colors_sum = np.int32(colors_sum + np.int32(np.sqrt(color) * unit))
                    places_sum = np.int32(places_sum + np.int32(np.sqrt(place) * unit))
                sums[ant, cluster, 0] += colors_sum
                sums[ant, cluster, 1] += places_sum


@kernel
def _deposit(
    trail: np.ndarray, classes: np.ndarray, cluster: int, amount: float, kept: float, least: float
) -> None:
    for i in range(trail.size):
        level = np.float32(kept) * trail[i] + np.float32(amount if classes[i] == cluster else 0)
        trail[i] = level if level > np.float32(least) else np.float32(least)


@kernel
def _average(trail: np.ndarray, rows: np.ndarray, columns: np.ndarray, across: np.ndarray) -> None:
    """A box filter by running sums. `rows` and `columns` index the picture with its mirrored margin."""
    height, width = trail.shape
    reach = rows.size - height
    entering = columns[reach:]
    for row in range(height):
        line, total = trail[row], 0.0
        for i in range(reach):
            total += line[columns[i]]
        for i in range(width):
            across[row, i] = total + line[entering[i]]
            total += np.float64(line[entering[i]]) - line[columns[i]]
    totals, share = np.zeros(width), 1 / ((reach + 1) * (reach + 1))
    for row in range(reach):
        for i in range(width):
            totals[i] += across[rows[row], i]
    for row in range(height):
        new, old, line = across[rows[row + reach]], across[rows[row]], trail[row]
        for i in range(width):
            total = totals[i] + new[i]
            line[i], totals[i] = total * share, total - old[i]
