"""A look at the picture before the ants set out: how to measure colour, and where to start."""

import math

import numpy as np

from .kmeans import best_centers, nearest_centers, some_of

_SAMPLE = 3000


def dimmed(colors: np.ndarray, brightness: float) -> np.ndarray:
    """Colours whose grey part is scaled by `brightness`: the space in which CDist is a straight line."""
    return colors - (1 - brightness) * colors.mean(axis=-1, keepdims=True)


def fair_brightness(image: np.ndarray) -> float:
    """1 under noise, which varies colour as much as brightness. Down to 0.4 under shading, which does not."""
    stride = math.isqrt(image.size // 3 // _SAMPLE) + 1
    steps = image[::stride, 1::stride] - image[::stride, :-1:stride]
    in_color, in_gray = np.linalg.norm(dimmed(steps, 0), axis=-1).sum(), np.abs(steps.sum(axis=-1)).sum()
    return round(float(np.clip(1.2 * in_color / (in_gray + 1e-9), 0.4, 1)), 1)


def first_centers(
    image: np.ndarray, n_clusters: int, n_ants: int, scouts: bool, brightness: float, rng: np.random.Generator
) -> tuple[np.ndarray, float]:
    """Step 2: each ant's centres, (ants, K, 5), and the mean CDist from a pixel to the first ant's.

    They are random pixels. With `scouts`, each ant runs k-means on small patches, and all take the best.
    """
    height, width, _ = image.shape
    rows, columns = np.divmod(some_of(height * width, _SAMPLE, rng), width)
    colors, places = image[rows, columns], np.column_stack([rows, columns]) / math.hypot(height, width)
    if scouts:
        # The noisier the picture, the larger the patches. The mean of a patch's middle half ignores both
        # the noise and a sliver of another region.
        reach = min(3, round(30 * np.median(np.abs(colors - image[rows, columns - 1]))))
        down, across = np.indices((2 * reach + 1,) * 2).reshape(2, -1, 1) - reach
        patches = image[(rows + down).clip(0, height - 1), (columns + across).clip(0, width - 1)]
        skip = len(patches) // 4
        calm = dimmed(np.sort(patches, axis=0)[skip : len(patches) - skip].mean(axis=0), brightness)
        centers = best_centers(calm, n_clusters, n_ants, rng)
        classes = nearest_centers(calm, centers)[0]
        middles = [places[classes == k].mean(0) if k in classes else places[0] for k in range(n_clusters)]
        starts = np.tile(np.hstack([dimmed(centers, 1 / brightness).clip(0, 1), middles]), (n_ants, 1, 1))
    else:
        pixels = np.hstack([colors, places])
        starts = np.array([rng.choice(pixels, n_clusters, n_clusters > len(pixels)) for _ in range(n_ants)])
        classes = nearest_centers(colors, starts[0, :, :3].astype(np.float32))[0]
    misfits = np.linalg.norm(dimmed(colors - starts[0, classes, :3], brightness), axis=1)
    return starts.astype(np.float32), float(misfits.mean())
