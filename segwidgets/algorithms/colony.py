"""Ant colony clustering: El-Khatib, "Image Segmentation Using Ant Colony Optimization", steps 1 to 9."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..pictures.loading import load_image
from ..pictures.painting import Pictured
from ..support.checks import number, one_of, whole_number
from ..support.randomness import Seed, draw_keys
from ..support.stepping import Stepper
from . import foraging
from .foraging import LEAST_DISTANCE
from .kmeans import MAX_CLUSTERS, fit_centers, nearest_centers, some_of

MAX_ANTS = 1000
MAX_BYTES = 2 * 10**9
MAX_CHOICES = 4 * 10**9  # pixels x clusters x ants: the work of one pass
T = dict(soft=1.0, floor=0.01, reach=15, vote=0, n=2000, it=10, sp=100)


@dataclass(frozen=True)
class Rules:
    """What differs between the variants. Each is also a keyword of `ant_colony`."""

    spread: int | None
    equal_pay: bool
    position: float
    softness: float
    scouts: bool
    answer: str
    max_passes: int


VARIANTS = {
    "robust": Rules(None, True, 0.1, 1.0, True, "likeliest", 1),
    "paper": Rules(0, False, 1.0, 0.0, False, "best", 3),
}


@dataclass(frozen=True, eq=False)
class Iteration:
    """The record of one iteration."""

    centers: np.ndarray
    positions: np.ndarray
    criteria: np.ndarray
    passes: np.ndarray
    winner: int
    quality: float
    deposits: np.ndarray
    changed: float


class Colony(Stepper, Pictured):
    """A colony at work, one iteration at each step. Made by `ant_colony`."""

    def __init__(self, image, n_clusters, n_iterations, powers, evaporation, deposit, tolerance, rules, rng):
        self.total, self.rules, self.history = n_iterations, rules, []
        self._image, self._powers, self._rng = image, powers, rng
        self._evaporation, self._deposit, self._tolerance = evaporation, deposit, tolerance
        shape, n_ants = image.shape[:2], len(powers)
        self._pheromone = np.ones((n_clusters, *shape), np.float32)
        self._solutions = np.zeros((n_ants, *shape), np.uint8)
        self._starts, misfit = _first_centers(image, n_clusters, n_ants, rules.scouts, rng)
        self._powers[:, 3] = rules.softness * misfit
        self.winner = 0
        self._latest = self._best = self._solutions[0].copy()
        self._best_iteration = None

    @property
    def pheromone(self):
        return self._pheromone.copy()

    @property
    def solutions(self):
        return self._solutions.copy()

    @property
    def criteria(self):
        return self.history[-1].criteria if self.history else np.zeros((len(self._powers), 3))

    @property
    def centers(self):
        if self.rules.answer == "best" and self._best_iteration:
            return self._best_iteration.centers[self._best_iteration.winner]
        return self._starts[0, :, :3].copy()

    @property
    def classes(self):
        if self.rules.answer == "best" and self.history:
            return self._best.astype(np.int32)
        powers, classes = self._powers[[self.winner]], np.empty_like(self._solutions[:1])
        powers[:, :3] *= 1e6
        foraging.choose(
            self._image, self._pheromone, self._starts[:1], powers, np.zeros(1, int), np.arange(1), classes
        )
        first_twin = (_gaps(self.centers) < 0.01).argmax(axis=0)
        return first_twin.astype(np.int32)[classes[0]]

    @property
    def done(self):
        return super().done or (self.steps > 1 and self.history[-1].changed <= self._tolerance)

    def picture(self):
        return self.centers.take(self.classes, axis=0)

    def _advance(self, count):
        rules, centers = self.rules, self._starts.copy()
        n_ants, n_clusters, _ = centers.shape
        sizes, passes, ants = np.zeros((n_ants, n_clusters)), np.zeros(n_ants, int), np.arange(n_ants)
        while ants.size and passes.max() < rules.max_passes:
            keys = draw_keys(self._rng, n_ants)
            sums = foraging.choose(
                self._image, self._pheromone, centers, self._powers, keys, ants, self._solutions
            )[ants]
            moved = np.divide(sums[..., :5], sums[..., 5:], out=centers[ants], where=sums[..., 5:] > 0)
            shifts = np.abs(moved - centers[ants]).max(axis=(1, 2))
            centers[ants], sizes[ants], passes[ants] = moved, sums[..., 5], passes[ants] + 1
            ants = ants[shifts > 0.005]
        distances = foraging.distance_sums(self._image, self._solutions, centers)
        separation = (
            (_gaps(centers[..., :3]) + np.diag([np.inf] * n_clusters)).min(axis=(1, 2))
            if n_clusters > 1
            else np.ones(n_ants)
        )
        criteria = np.column_stack([separation, distances.max(axis=1)])
        means = np.maximum(distances.sum(axis=1) / self._latest.size, LEAST_DISTANCE)
        quality = separation / means.prod(axis=1)
        costs = criteria * [-1, 1, 1]
        ranks = (costs[:, None] > costs).sum(axis=(1, 2))
        winner = self.winner = int(np.lexsort([-quality, ranks])[0])
        averages = np.maximum(distances[winner] / np.maximum(sizes[winner], 1)[:, None], LEAST_DISTANCE)
        deposits = (
            self._deposit
            * (sizes[winner] > 0)
            * (1 if rules.equal_pay else separation[winner] / averages.prod(axis=1))
        )
        solution = self._solutions[winner].copy()
        foraging.lay(
            self._pheromone,
            solution,
            deposits,
            1 - self._evaporation,
            T["floor"] if rules.spread else 1e-30,
            rules.spread,
        )
        changed = np.count_nonzero(solution != self._latest) / solution.size if self.history else 1.0
        record = Iteration(
            centers[..., :3],
            centers[..., 3:],
            criteria,
            passes,
            winner,
            float(quality[winner]),
            deposits,
            changed,
        )
        self.history.append(record)
        if self._best_iteration is None or record.quality > self._best_iteration.quality:
            self._best, self._best_iteration = solution, record
        self._latest, self._starts[:] = solution, centers[winner]
        self._powers[:, 3] = rules.softness * means[winner, 0]

    def __repr__(self):
        n_clusters, height, width = self._pheromone.shape
        return f"Colony({height} x {width}, {n_clusters} clusters, {len(self._powers)} ants, iteration {self.steps} of {self.total})"


def ant_colony(
    image,
    n_clusters=3,
    n_ants=10,
    n_iterations=20,
    *,
    alpha=2.0,
    beta=5.0,
    evaporation=0.2,
    deposit=1.0,
    balance=1.0,
    tolerance=None,
    variant="robust",
    rng=0,
    run=True,
    **changes,
):
    """Cluster pixels with a colony of ants."""
    rules = replace(VARIANTS[one_of("variant", variant, VARIANTS)], **changes)
    n_clusters = whole_number("n_clusters", n_clusters, 1, MAX_CLUSTERS)
    n_ants = whole_number("n_ants", n_ants, 1, MAX_ANTS)
    image = load_image(image)
    if rules.spread is None:
        rules = replace(rules, spread=max(2, round(math.sqrt(image.size / 3) / T["sp"])))
    powers = np.zeros((n_ants, 4), np.float32)
    powers[:, 0], powers[:, 1], powers[:, 2] = alpha, beta, np.multiply(beta, rules.position)
    colony = Colony(
        image,
        n_clusters,
        n_iterations,
        powers,
        evaporation,
        deposit,
        -1 if tolerance is None else tolerance,
        rules,
        np.random.default_rng(rng),
    )
    return colony.run() if run else colony


def _gaps(colors):
    return np.linalg.norm(colors[..., None, :] - colors[..., None, :, :], axis=-1)


def _first_centers(image, n_clusters, n_ants, scouts, rng):
    height, width, _ = image.shape
    rows, columns = np.divmod(some_of(height * width, T["n"], rng), width)
    pixels = np.column_stack(
        [image[rows, columns], np.column_stack([rows, columns]) / math.hypot(height, width)]
    ).astype(np.float32)
    if not scouts:
        starts = np.array(
            [rng.choice(pixels, n_clusters, replace=n_clusters > len(pixels)) for _ in range(n_ants)]
        )
        return starts, 0.0
    noise = np.median(np.abs(image[rows, columns] - image[rows, columns - 1]))
    reach = min(3, round(T["reach"] * noise))
    down, across = np.indices((2 * reach + 1,) * 2).reshape(2, -1, 1) - reach
    colors = np.median(
        image[(rows + down).clip(0, height - 1), (columns + across).clip(0, width - 1)], axis=0
    )
    found = [fit_centers(colors, n_clusters, rng, T["it"]) for _ in range(n_ants)]
    best = min(found, key=lambda centers: nearest_centers(colors, centers)[1])
    classes = nearest_centers(colors, best)[0]
    members = classes == np.arange(n_clusters)[:, None]
    places = (members[..., None] * pixels[:, 3:]).sum(axis=1) / np.maximum(members.sum(axis=1), 1)[:, None]
    misfit = np.linalg.norm(pixels[:, :3] - best[classes], axis=1).mean()
    return np.tile(np.hstack([best, places]).astype(np.float32), (n_ants, 1, 1)), misfit
