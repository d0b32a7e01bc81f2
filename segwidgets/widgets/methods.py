"""Whole methods: one with all its stages, or two side by side."""

import time
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from ..algorithms.costs import Cost
from ..algorithms.labeling import label
from ..metrics import score
from ..pictures.painting import distinct_colors, mean_colors, paint
from ..pictures.regions import renumber
from ..pictures.samples import add_noise
from ..pipeline import METHODS, Segmentation, defaults, run_stages
from ..support.checks import one_of
from .ants import COLONY, VARIANT, show_pheromone
from .chooser import WORKING_SIDE, PictureWidget
from .controls import When, menu, offer, rescale, slider, tick_box
from .figure import Figure, Panel, aspect
from .frame import call, counted, name_of
from .regions import STYLE, show_costs, show_groups

_DETAIL = 0.5, (0, 1, 0.01), "From a few large regions at 0 to many small ones at 1"
_NAMES = {"agglomerative": "agglomerative", "mst": "MRF and MST", "ants": "ant colony"}


class _Lane:
    """The latest outcome of a method. A colony is stepped between frames, and the rest is done at once."""

    found: Any = None
    seconds = 0.0  # for a whole run, although a change may have repeated only the last stages

    @property
    def running(self) -> bool:
        return isinstance(self.found, Segmentation) and not getattr(
            self.found.stages.get("colony"), "done", True
        )

    def update(self, image: np.ndarray, method: Any, options: dict[str, Any], steps: int) -> Any:
        old, was_running, start = self.found, self.running, time.perf_counter()
        if callable(method):
            self.found = renumber(method(image.copy()), image.shape)[0]
        else:
            reusable = isinstance(old, Segmentation) and old.image is image and old.method == method
            self.found = run_stages(image, method, options, old if reusable else None, steps)
        if _first_stage(old) is not _first_stage(self.found):
            self.seconds = time.perf_counter() - start
        elif was_running:
            self.seconds += time.perf_counter() - start
        return self.found


def _first_stage(found: Any) -> Any:
    return next(iter(found.stages.values())) if isinstance(found, Segmentation) else found


def _show_labels(panel: Panel, labels: np.ndarray, image: np.ndarray, style: str) -> None:
    each = np.arange(labels.max() + 1)
    if style == "outlines":
        panel.picture(image).outlines(labels, each)
    elif style == "mean":
        panel.regions(labels, mean_colors(labels, image))
    else:  # Named after their first pixels, regions keep their colours when others come and go.
        flat = labels.ravel()
        firsts, starts = np.empty_like(each), np.flatnonzero(np.diff(flat, prepend=-1))[::-1]
        firsts[flat[starts]] = starts
        panel.regions(labels, distinct_colors(firsts))


def _has(option: str) -> When:
    return lambda widget: option in defaults(widget.base)


def _cut_by(name: str) -> When:
    return lambda widget: widget.base != "ants" and widget.cut == name


class PipelineWidget(PictureWidget):
    """Every stage of a method, with all its parameters. `.result` is the `Segmentation`.

    `cost(a, b, border)` is a merge cost of your own for the agglomerative method.
    """

    title = "Pipeline"
    method = menu(
        "Method", METHODS[0], {_NAMES[name]: name for name in METHODS}, "Each has stages of its own"
    )
    cut = menu(
        "Cut the tree by",
        "detail",
        {"detail": "detail", "threshold": "threshold", "number of regions": "n_regions"},
        "Three ways to say where merging stops",
        _has("threshold"),
    )
    detail = slider("Detail", *_DETAIL, _cut_by("detail"))
    threshold = slider(
        "Threshold", 14.0, (0, 50, 0.1), "Merges that cost less are made", _cut_by("threshold")
    )
    n_regions = slider("Regions", 12, (1, 200, 1), "Merging stops at this many", _cut_by("n_regions"))
    n_colors = slider("Colours K", 24, (2, 48, 1), "The classes of the Potts model", _has("n_colors"))
    levels = slider("Grey levels K", 8, (2, 16, 1), "The classes of the Potts model", _has("levels"))
    coupling = slider(
        "Coupling 2J", 1.0, (0, 4, 0.05), "The price of neighbours that differ", _has("coupling")
    )
    sweeps = slider("Sweeps", 8, (0, 20, 1), "The length of the annealing", _has("sweeps"))
    neighbors = menu("Neighbours", 8, [4, 8], "The neighbourhood of the Potts model", _has("neighbors"))
    min_size = slider(
        "Smallest region", 0, (0, 1000, 1), "In pixels; 0 suits it to the picture", _has("min_size")
    )
    variant = menu(*VARIANT, _has("variant"))
    n_clusters, n_ants, n_iterations, alpha, beta, evaporation, deposit = (
        slider(*spec, _has(name)) for name, spec in COLONY.items()
    )
    connectivity = menu("Connectivity", 4, [4, 8, "m"], "Which pixels touch", _has("connectivity"))
    refine = tick_box(
        "Refine (Eq. 14-17)",
        True,
        "Merge further by homogeneity, after a cut by detail or threshold",
        _has("refine"),
    )

    def __init__(
        self,
        image: Any = None,
        *,
        cost: Cost | None = None,
        max_side: int = WORKING_SIDE,
        rng: int = 0,
        **start: Any,
    ) -> None:
        self._cost, self._lane, self._start = cost, _Lane(), start
        cuts = [name for name in ("threshold", "n_regions", "detail") if name in start] + [
            "n_regions"
        ] * bool(cost)
        super().__init__(image, max_side=max_side, rng=rng, **{"cut": (*cuts, "detail")[0]} | start)

    @property
    def base(self) -> str:
        """The method that `segment` is given."""
        return "agglomerative" if self.method == "cost" else self.method

    def prepare(self) -> list[Any]:
        if self._cost:
            offer(self.controls["method"], "your cost", "cost")
        return super().prepare()

    def begin(self) -> None:
        self._use_defaults(but=self._start)
        self._update(10**9)

    def changed(self, name: str) -> None:
        if name == "method":
            self._use_defaults()
        found = self._update(0)
        if name == "cut" and self.cut == "threshold":
            self._suit_threshold(found)

    def _use_defaults(self, but: Any = ()) -> None:
        for name, value in (
            {"coupling": 1.0} | {k: v for k, v in defaults(self.base).items() if v is not None}
        ).items():
            if name in self.controls and name not in (*but, "detail"):
                setattr(self, name, value)
        if self.cut == "threshold" and self.base != "ants":
            self._suit_threshold(self._update(0), keep="threshold" in but)

    def _suit_threshold(self, found: Segmentation, keep: bool = False) -> None:
        """Each method has units of its own."""
        control = self.controls["threshold"]
        rescale(control, max(1.5 * (found.at(0).threshold or 1), keep * self.threshold))
        start = (
            self.threshold
            if keep
            else round((found.at(self.detail).threshold or 0) / control.step) * control.step
        )
        self.threshold = start

    def _options(self) -> dict[str, Any]:
        unused = {"detail", "threshold", "n_regions"} - {self.cut if self.base != "ants" else ""}
        unused |= {"min_size"} if self.min_size == 0 else set()
        options = {
            name: getattr(self, name) for name in defaults(self.base) if name in self.controls.keys() - unused
        }
        return options | ({"cost": self._cost} if self.method == "cost" else {}) | {"rng": self.rng}

    def _update(self, steps: int) -> Segmentation:
        found = self._lane.update(self.image, self.base, self._options(), steps)
        self.playing = self._lane.running
        return found

    def advance(self) -> bool:
        self._update(1)
        return self.playing

    @property
    def result(self) -> Segmentation | None:
        return (self.finish() if self.playing else self)._result

    def draw(self, figure: Figure) -> None:
        self._result = found = self._update(0)
        image, stages, tree = self.image, found.stages, found.tree
        panels = [panel for _ in range(2) for panel in figure.row(*[aspect(image)] * 3, height=250)]
        panels[0].titled("1. Picture").picture(image)
        if tree is None:
            colony = stages["colony"]
            show_pheromone(panels[1].titled("2. Pheromone for each cluster"), colony)
            panels[2].titled(f"3. Clusters after {counted(colony.steps, 'iteration')}").regions(
                colony.classes, colony.centers
            )
            _show_labels(
                panels[3].titled(f"4. Connected regions: {found.n_regions:,}"),
                found.labels,
                image,
                "distinct",
            )
        elif self.base == "mst":
            graph, clean, groups = tree.graph, stages["denoised"], tree.groups(**stages["cut"])
            panels[1].titled("2. De-noised grey levels").regions(
                self.stage("gray", lambda c: c.classes, clean), clean.means
            )
            panels[2].titled(f"3. Labelled: {counted(graph.n_regions, 'region')}")
            panels[2].regions(
                graph.labels, self.stage("table", lambda n: distinct_colors(range(n)), graph.n_regions)
            )
            show_groups(
                panels[3].titled(f"4. MST cut: {counted(groups.max() + 1, 'region')}"), graph, groups, "mean"
            )
        else:
            graph = tree.graph
            show_groups(
                panels[1].titled(f"2. Superpixels: {graph.n_regions:,}"),
                graph,
                np.arange(graph.n_regions),
                "mean",
            )
            show_costs(panels[2].titled("3. The cost of each merge"), tree, found.n_regions)
            _show_labels(
                panels[3].titled(f"4. Cut: {counted(found.n_regions, 'region')}"),
                found.labels,
                image,
                "distinct",
            )
        refined = self.base == "mst" and self.refine and self.cut != "n_regions"
        title = f"5. Refined: {counted(found.n_regions, 'region')}" if refined else "5. Mean colours"
        _show_labels(panels[4].titled(title), found.labels, image, "mean")
        _show_labels(panels[5].titled("6. Outlines"), found.labels, image, "outlines")
        self.caption = f"{counted(found.n_regions, 'region')}" + (
            f", at a threshold of {found.threshold:.3g}." if found.threshold else "."
        )

    def recipe(self) -> list[str]:
        return [
            *super().recipe(),
            f"result = {call('sw.segment', 'image', method=self.base, **self._options())}",
        ]

    def exports(self) -> tuple[np.ndarray, np.ndarray]:
        return self._result.picture(), self._result.labels


Side = str | dict[str, Any] | Callable[[np.ndarray], Any]
_SIDES: dict[str, Any] = {name: {"method": name} for name in METHODS} | {
    "paper ants": {"method": "ants", "variant": "paper"}
}
_SIDE_NAMES = {_NAMES.get(name, "ant colony as printed"): name for name in _SIDES}


class CompareWidget(PictureWidget):
    """Two methods side by side, with times, and scores if `truth` is given or the picture is a scene.

    `left` and `right` are each a method's name, a dict of keywords for `segment`, or a function from a
    picture to labels. `cost` puts a merge cost of your own on the right. `.result` is the pair of
    outcomes: a `Segmentation`, or a function's labels.
    """

    title, default_picture = "Compare", "shapes"
    showcase: ClassVar = {"noise": 0.15}
    noise = slider("Noise σ", 0.0, (0, 0.4, 0.01), "Gaussian noise added to each colour channel")
    style = menu(STYLE[0], "outlines", STYLE[2], "The same for both sides")
    left = menu("Left method", "mst", _SIDE_NAMES, "What runs on the left")
    left_detail = slider("Left detail", *_DETAIL, lambda self: self.has_detail("left"))
    right = menu("Right method", "agglomerative", _SIDE_NAMES, "What runs on the right")
    right_detail = slider("Right detail", *_DETAIL, lambda self: self.has_detail("right"))

    def __init__(
        self,
        image: Any = None,
        *,
        truth: Any = None,
        cost: Cost | None = None,
        max_side: int = WORKING_SIDE,
        rng: int = 0,
        **start: Any,
    ) -> None:
        self._specs, self._truths, self._lanes = dict(_SIDES), truth, {"left": _Lane(), "right": _Lane()}
        if cost:
            start.setdefault("right", {"cost": cost, "n_regions": 12})
        for side in self._lanes:
            if not isinstance(spec := start.get(side, ""), str):
                self._specs[f"your {side}"], start[side] = spec, f"your {side}"
                if not callable(spec):
                    one_of("method", spec.get("method", METHODS[0]), METHODS)
                    start.setdefault(f"{side}_detail", spec.get("detail", 0.5))
        super().__init__(image, max_side=max_side, rng=rng, **start)

    def prepare(self) -> list[Any]:
        for control in self.controls["left"], self.controls["right"]:
            chosen = control.value
            for key in sorted(self._specs.keys() - _SIDES.keys()):
                offer(control, self._name(key), key)
            control.value = chosen
        return super().prepare()

    def _name(self, key: str) -> str:
        spec = self._specs[key]
        if callable(spec):
            return name_of(spec)
        options = [
            f"{name}={name_of(value)}" for name, value in spec.items() if name not in ("method", "detail")
        ]
        return ", ".join([_NAMES[spec.get("method", METHODS[0])], *options])

    def has_detail(self, side: str) -> bool:
        spec = self._specs[getattr(self, side)]
        return not callable(spec) and not spec.keys() & {"threshold", "n_regions", "n_clusters"}

    def _call(self, side: str) -> tuple[Any, dict[str, Any]]:
        spec = self._specs[getattr(self, side)]
        if callable(spec):
            return spec, {}
        options = {"rng": self.rng} | spec | {"detail": getattr(self, f"{side}_detail")}
        return options.pop("method", METHODS[0]), options

    def _update(self, steps: int) -> None:
        noisy = self._noisy = self.stage("noisy", add_noise, self.image, self.noise, self.rng)
        for side, lane in self._lanes.items():
            method, options = self._call(side)
            if callable(method):
                self.stage(side, lambda *given, lane=lane: lane.update(*given, {}, 0), noisy, method)
                continue
            self._stages.pop(side, None)
            # Loading a method's kernels is no part of its time, so each method runs once off the clock.
            self.stage(
                f"warm {method}", lambda method: run_stages(noisy, method, {}, steps=1).n_regions, method
            )
            lane.update(noisy, method, options, steps)
        self.playing = any(lane.running for lane in self._lanes.values())

    def begin(self) -> None:
        self._update(10**9)

    def changed(self, name: str) -> None:
        if name == "picture":
            self._truths = None

    def advance(self) -> bool:
        self._update(1)
        return self.playing

    @property
    def result(self) -> tuple[Any, Any] | None:
        return (self.finish() if self.playing else self)._result

    def _true_regions(self, given: Any, classes: Any) -> list[np.ndarray]:
        if given is None:
            return [] if classes is None else [label(classes)]
        return [self.fitted(truth) for truth in (given if np.ndim(given[0]) == 2 else [given])]

    def draw(self, figure: Figure) -> None:
        self._update(0)
        self._result = tuple(lane.found for lane in self._lanes.values())
        truths, ratio = self.stage("truths", self._true_regions, self._truths, self.truth), aspect(self.image)
        panels = figure.row(*[ratio] * (2 + bool(truths)), height=360)
        figure.height += 40 if truths else 20
        if truths:
            _show_labels(panels[2].titled("The truth"), renumber(truths[0])[0], self._noisy, self.style)
        for panel, (side, lane) in zip(panels, self._lanes.items(), strict=False):
            labels, name = getattr(lane.found, "labels", lane.found), self._name(getattr(self, side))
            _show_labels(
                panel.titled(name[0].upper() + name[1:] if name in _SIDE_NAMES else name),
                labels,
                self._noisy,
                self.style,
            )
            (left, top, _, height), busy = panel.box, ", still running" * lane.running
            panel.write(
                f"{counted(labels.max() + 1, 'region')} in {1000 * lane.seconds:,.0f} ms{busy}",
                left,
                top + height + 14,
            )
            if truths:
                scores = self.stage(f"{side} scores", score, labels, truths)
                text = f"covering {scores.covering:.3f}   PRI {scores.pri:.3f}   VI {scores.vi:.2f}"
                panel.write(text, left, top + height + 34)
        self.caption = "Covering and PRI are best at 1, and VI at 0."
        if not truths:
            self.caption = (
                "No truth is known for this picture. For scores, choose a generated scene such as shapes."
            )

    def recipe(self) -> list[str]:
        lines = [*super().recipe(), f"noisy = sw.add_noise(image, {self.noise}, rng={self.rng})"]
        for side in self._lanes:
            method, options = self._call(side)
            found = (
                f"{name_of(method)}(noisy)"
                if callable(method)
                else call("sw.segment", "noisy", method=method, **options)
            )
            lines.append(f"{side} = {found}")
        return [*lines, "result = left, right"]

    def exports(self) -> tuple[np.ndarray, np.ndarray]:
        left, right = (getattr(found, "labels", found) for found in self._result)
        labels = np.hstack([left, right + left.max() + 1])
        return paint(labels, np.hstack([self._noisy] * 2)), labels
