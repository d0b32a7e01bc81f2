"""Whole methods: each is a chain of stages, and a change reruns only the stages from there on."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from .algorithms import homogeneity
from .algorithms.agglomeration import agglomerate
from .algorithms.colony import ant_colony
from .algorithms.costs import Cost
from .algorithms.graph import RegionGraph, region_graph
from .algorithms.labeling import Connectivity, label
from .algorithms.mrf import denoise
from .algorithms.superpixels import superpixels
from .algorithms.tree import MergeTree, minimum_spanning_tree
from .pictures.loading import load_image
from .pictures.painting import Pictured, paint
from .support.checks import number, one_of
from .support.randomness import Seed
from .support.stepping import Stepper

# The thresholds at detail 0, 0.5 and 1, chosen on the BSDS500 training pictures. Those of "mst" are for
# 12 grey levels. They follow the step between levels: well above it, each shaded surface chains to the next.
_THRESHOLDS = {"agglomerative": (4.0, 1.0, 0.06), "mst": (17.0, 10.5, 3.0)}
_COUNTS = (2, 12, 100)
_MST_SPECK = 1 / 1000


@dataclass(frozen=True, repr=False, eq=False)
class Segmentation(Pictured):
    """The outcome of `segment`. ``segment(image, method, **parameters)`` gives it again."""

    image: np.ndarray
    method: str
    parameters: dict[str, Any]  # every option of the method, defaults included
    stages: dict[str, Any]  # what each stage made, by name and in order

    @property
    def labels(self) -> np.ndarray:
        return self.stages["labels"]

    @property
    def tree(self) -> MergeTree | None:
        return self.stages.get("tree")

    @property
    def detail(self) -> float:
        return self.parameters["detail"]

    @property
    def threshold(self) -> float | None:
        """Where the tree was cut, unless a number of regions was asked for."""
        return self.stages.get("cut", {}).get("threshold")

    @cached_property
    def n_regions(self) -> int:
        return int(self.labels.max()) + 1

    def update(self, **changes: Any) -> "Segmentation":
        """A new result with some options changed. Stages before the first one affected are shared."""
        return run_stages(self.image, self.method, self.parameters | changes, self)

    def at(self, detail: float) -> "Segmentation":
        """The same picture at another level of detail. A tree is only cut again."""
        fixed = dict.fromkeys(self.parameters.keys() & {"threshold", "n_regions", "n_clusters"})
        return self.update(detail=detail, **fixed)

    def picture(self) -> np.ndarray:
        return paint(self.labels, self.image)

    def __repr__(self) -> str:
        return f"Segmentation({self.method!r}, {self.n_regions} regions)"


def segment(
    image: Any, method: str = "agglomerative", detail: float = 0.5, *, rng: Seed = 0, **options: Any
) -> Segmentation:
    """Divide a picture into connected regions.

    Parameters
    ----------
    image
        Anything that `load_image` accepts.
    method : {"agglomerative", "mst", "ants"}
    detail : float
        From 0, coarse, to 1, fine. `threshold`, `n_regions` or `n_clusters` overrules it.
    rng : int or numpy.random.Generator
    **options
        "agglomerative": `n_colors`, `coupling`, `cost`, `threshold`, `n_regions`.
        "mst": `levels`, `coupling`, `sweeps`, `neighbors`, `connectivity`, `min_size`, `threshold`,
        `n_regions`, `refine`. "ants": those of `ant_colony`, and `connectivity`.

    Examples
    --------
    >>> halves = np.repeat([[0.2, 0.8]], 20, axis=1).repeat(30, axis=0)
    >>> segment(halves)
    Segmentation('agglomerative', 2 regions)
    """
    given = dict(detail=detail, rng=rng, **options)
    return run_stages(load_image(image), one_of("method", method, METHODS), given)


def run_stages(
    image: np.ndarray,
    method: str,
    given: dict[str, Any],
    old: Segmentation | None = None,
    steps: int | None = None,
) -> Segmentation:
    """Run the stages that `old` cannot lend. With `steps`, a slow stage goes only so many steps further."""
    parameters = defaults(method) | given
    for name in given:
        one_of(f"An option of method {method!r}", name, defaults(method))
    parameters["detail"] = number("detail", parameters["detail"], 0, 1)
    if not isinstance(parameters["rng"], int):  # a plain seed can be recorded, and used again
        seed = parameters["rng"]
        is_seed = isinstance(seed, np.integer)
        parameters["rng"] = int(seed if is_seed else np.random.default_rng(seed).integers(2**32))
    stages: dict[str, Any] = {}
    for name, stage in _STAGES[method].items():
        needs, options = _signature(stage)
        # As objects, because NumPy 2.0 and 2.1 fail on comparing a number with a word, such as 4 with "m".
        if old and not all(
            np.array_equal(np.array(parameters[k], object), old.parameters[k]) for k in options
        ):
            old = None
        inputs = {"image": image, "method": method, "parameters": parameters} | stages
        stages[name] = (
            old.stages[name]
            if old
            else stage(*(inputs[key] for key in needs), **{key: parameters[key] for key in options})
        )
        if isinstance(slow := stages[name], Stepper) and not slow.done and steps != 0:
            slow.step(slow.total if steps is None else steps)
            old = None
    return Segmentation(image, method, parameters, stages)


def defaults(method: str) -> dict[str, Any]:
    """Every option of a method, with its default."""
    return {key: value for stage in _STAGES[method].values() for key, value in _signature(stage)[1].items()}


@cache
def _signature(stage: Callable[..., Any]) -> tuple[list[str], dict[str, Any]]:
    """A stage's plain arguments name earlier stages. Those with defaults are the method's options."""
    arguments = inspect.signature(stage).parameters.values()
    needs = [argument.name for argument in arguments if argument.default is argument.empty]
    return needs, {argument.name: argument.default for argument in arguments if argument.name not in needs}


def _denoised(
    image: np.ndarray,
    levels: int = 12,
    coupling: float | None = None,
    sweeps: int = 5,
    neighbors: int = 8,
    rng: int = 0,
) -> Any:
    return denoise(image, levels, sweeps, coupling=coupling, neighbors=neighbors, rng=rng)


def _grey_graph(image: np.ndarray, denoised: Any, connectivity: Connectivity = 4) -> RegionGraph:
    return region_graph(label(denoised.classes, connectivity), image, connectivity)


def _spanning_tree(graph: RegionGraph, min_size: int | None = None) -> MergeTree:
    share = math.ceil(_MST_SPECK * graph.labels.size)
    return minimum_spanning_tree(graph, share if min_size is None else min_size)


def _superpixel_graph(image: np.ndarray, n_colors: int = 24, coupling: float = 0.5, rng: int = 0) -> Any:
    return region_graph(superpixels(image, n_colors, coupling, rng), image)


def _merge_tree(graph: RegionGraph, cost: Cost | None = None) -> MergeTree:
    return agglomerate(graph, cost).tree


def _cut(
    method: str,
    parameters: dict[str, Any],
    detail: float = 0.5,
    threshold: float | None = None,
    n_regions: int | None = None,
) -> dict[str, Any]:
    if threshold is None and n_regions is None:
        if callable(parameters.get("cost")):  # Its units are the student's own, so count regions instead.
            n_regions = round(_at_detail(detail, _COUNTS))
        else:
            levels = parameters.get("levels", 12)
            steps = (np.size(levels) if np.ndim(levels) else levels) - 1
            threshold = round(_at_detail(detail, _THRESHOLDS[method]) * (11 / steps) ** 0.6, 4)
    return {"threshold": threshold, "n_regions": n_regions}


def _at_detail(detail: float, marks: tuple[float, float, float]) -> float:
    return float(np.exp(np.interp(detail, (0, 0.5, 1), np.log(marks))))


def _refined(tree: MergeTree, image: np.ndarray, cut: dict[str, Any], refine: bool = True) -> np.ndarray:
    if not refine or cut["n_regions"] is not None:  # refining would leave fewer regions than were asked for
        return tree.cut(**cut)
    return homogeneity.refine(tree, image, **cut, max_weight=2 * cut["threshold"]).labels


def _colony(
    image: np.ndarray,
    detail: float = 0.5,
    n_clusters: int | None = None,
    n_ants: int = 10,
    n_iterations: int = 20,
    alpha: float = 4.0,
    beta: float = 7.0,
    evaporation: float = 0.5,
    deposit: float = 1.0,
    balance: float = 1.0,
    tolerance: float | None = None,
    variant: str = "robust",
    rng: int = 0,
) -> Any:
    n_clusters = round(2 * 4**detail) if n_clusters is None else n_clusters
    rates: Any = {"alpha": alpha, "beta": beta, "evaporation": evaporation, "deposit": deposit}
    rates |= {"balance": balance, "tolerance": tolerance}
    return ant_colony(image, n_clusters, n_ants, n_iterations, **rates, variant=variant, rng=rng, run=False)


_STAGES: dict[str, dict[str, Callable[..., Any]]] = {
    "agglomerative": {
        "graph": _superpixel_graph,
        "tree": _merge_tree,
        "cut": _cut,
        "labels": lambda tree, cut: tree.cut(**cut),
    },
    "mst": {
        "denoised": _denoised,
        "graph": _grey_graph,
        "tree": _spanning_tree,
        "cut": _cut,
        "labels": _refined,
    },
    "ants": {"colony": _colony, "labels": lambda colony, connectivity=4: label(colony.classes, connectivity)},
}
METHODS = tuple(_STAGES)
