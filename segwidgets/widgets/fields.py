"""Markov random fields at work: a race of schedules, de-noising, and segmenting from examples."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..algorithms import mrf, schedules
from ..algorithms.annealing import Annealing, Schedule
from ..pictures.color import to_gray
from ..pictures.loading import load_image
from ..pictures.painting import distinct_colors
from ..pictures.samples import SAMPLES, add_noise, flip_bits, sample
from .chooser import WORKING_SIDE, PictureWidget
from .controls import menu, offer, slider
from .figure import BLUE, ORANGE, SOFT, YELLOW, Figure, aspect, span
from .frame import Player, call, counted, name_of

_COUPLING = "Coupling 2J", 1.0, (0, 4, 0.05), "The price of each pair of neighbours that differ"
_NEIGHBORS = "Neighbours", 8, [4, 8], "8 adds the diagonals: the paper's second order"
_SCHEDULES = ["geometric", "linear", "logarithmic", "constant", "quench"]
_COLD = 0.05  # where a geometric schedule ends


class _Run:
    """An annealing, with the classes and the percentage of wrong pixels after each sweep so far."""

    def __init__(
        self, start: Callable[..., Annealing], truth: np.ndarray, *inputs: Any, **options: Any
    ) -> None:
        self.annealing, self._truth = start(*inputs, **options, run=False), truth
        self.classes: list[np.ndarray] = []
        self.errors: list[float] = []
        self._record()

    def until(self, sweep: int, keep: bool = False) -> "_Run":
        while self.annealing.steps < min(sweep, self.annealing.total):
            self.annealing.step()
            self._record()
            del self.classes[: 0 if keep else -1]
        return self

    def _record(self) -> None:
        self.classes.append(self.annealing.classes.astype(np.uint8))
        self.errors.append(100 * np.count_nonzero(self.classes[-1] != self._truth) / self._truth.size)


class _NoisyWidget(Player, PictureWidget):
    """A picture is made grey or binary, spoilt, and annealed. The clean one says which pixels are wrong."""

    model = menu(
        "Model",
        "gray",
        {"grey levels (Potts)": "gray", "binary (Ising)": "binary"},
        "Grey levels get Gaussian noise; black and white pixels get flipped",
    )
    noise = slider("Noise σ or p", 0.2, (0, 0.5, 0.01), "σ in each colour channel, or the chance p of a flip")
    levels = slider(
        "Levels K", 4, (2, 12, 1), "From the darkest grey to the lightest", lambda w: w.model == "gray"
    )
    coupling, neighbors = slider(*_COUPLING), menu(*_NEIGHBORS)

    def _spoil(self) -> np.ndarray:
        """The noisy picture. On the way, set what `_start` needs."""
        gray = self.stage("gray", to_gray, self.image)
        count = 2 if self.model == "binary" else self.levels
        self._levels, self._clean = self.stage("clean", _nearest_levels, gray, count, self.model)
        if self.model == "binary":
            return self.stage("noisy", flip_bits, self._clean, self.noise, self.rng)
        return self.stage("noisy", lambda *given: to_gray(add_noise(*given)), gray, self.noise, self.rng)

    def _start(self, name: str, noisy: np.ndarray, **options: Any) -> _Run:
        options |= self.values("coupling", "neighbors", "rng")
        function, given = (
            (mrf.denoise, self._levels) if self.model == "gray" else (mrf.denoise_binary, self.noise)
        )
        return self.stage(name, _Run, function, self._clean, noisy, given, **options)

    def _show_noisy(self, panel: Any, noisy: np.ndarray, **options: Any) -> None:
        panel.picture(self.stage("shown", lambda noisy: noisy.astype(np.float32), noisy), **options)

    def _recipe(self, schedule: str, sweep: int, **options: Any) -> str:
        options |= self.values("coupling", "neighbors", "rng") | {"budget": sweep}
        function, given = (
            ("denoise", list(self._levels)) if self.model == "gray" else ("denoise_binary", self.noise)
        )
        return call(f"sw.{function}", "noisy", given, f"schedule={schedule}", **options)

    def recipe(self) -> list[str]:
        spoil = (
            "sw.add_noise(sw.to_gray(image)"
            if self.model == "gray"
            else "sw.flip_bits(sw.to_gray(image) > 0.5"
        )
        return [*super().recipe(), f"noisy = {spoil}, {self.noise}, rng={self.rng})"]


def _nearest_levels(gray: np.ndarray, count: int, model: str) -> tuple[tuple[float, ...], np.ndarray]:
    if model == "binary":
        return (0.0, 1.0), (gray > 0.5).astype(np.uint8)
    low, high = float(gray.min()), float(gray.max())
    nearest = np.rint((gray - low) * ((count - 1) / (high - low or 1))).astype(np.uint8)
    return tuple(np.linspace(low, high, count).round(3).tolist()), nearest


class AnnealingWidget(_NoisyWidget):
    """Race two cooling schedules. `.result` is the pair of `Annealing` runs.

    Your own `schedule`, temperatures or a function of the sweep k = 0, 1, ..., runs on the right.
    """

    title, default_picture = "Annealing", "steps"
    left = menu("Left schedule", "geometric", _SCHEDULES, "How the temperature falls")
    right = menu("Right schedule", "quench", _SCHEDULES, "How the temperature falls")
    temperature = slider("Starting T", 3.0, (0.1, 8, 0.1), "T at the first sweep; a quench stays at 0")
    sweeps = slider("Sweeps", 40, (2, 200, 1), "The length of the race")
    rule = menu("Rule", "gibbs", {"Gibbs": "gibbs", "Metropolis": "metropolis"}, "How a pixel is updated")
    noise = replace(_NoisyWidget.noise, default=0.35)

    def __init__(
        self,
        image: Any = None,
        *,
        schedule: Schedule | None = None,
        max_side: int = WORKING_SIDE,
        rng: int = 0,
        **start: Any,
    ) -> None:
        self._own_schedule, self.sweep = schedule, 0
        super().__init__(image, max_side=max_side, rng=rng, **start)

    def prepare(self) -> list[Any]:
        if self._own_schedule is not None:
            offer(self.controls["right"], "yours", "yours")
        return super().prepare()

    def begin(self) -> None:
        self.sweep = max(run.annealing.total for run in self._runs())

    def rewind(self) -> None:
        self.sweep = 0
        for side in "left", "right":
            self._stages.pop(side, None)

    def changed(self, name: str) -> None:
        self.rewind()
        self.playing = True

    def at_end(self) -> bool:
        return all(self.sweep >= run.annealing.total for run in self._runs())

    def advance(self) -> bool:
        self.sweep += 1
        return not self.at_end()

    def _arguments(self, name: str) -> tuple[float, ...]:
        ends = {"geometric": (self.temperature, _COLD), "linear": (self.temperature, 0), "quench": ()}
        return *ends.get(name, (self.temperature,)), self.sweeps

    def _runs(self) -> list[_Run]:
        noisy, runs = self._spoil(), []
        for side, name in ("left", self.left), ("right", self.right):
            plan = self._own_schedule
            if name != "yours":
                plan = tuple(getattr(schedules, name)(*self._arguments(name)).tolist())
            runs.append(self._start(side, noisy, schedule=plan, sweeps=self.sweeps, rule=self.rule))
        return runs

    def draw(self, figure: Figure) -> None:
        runs, names = [run.until(self.sweep) for run in self._runs()], (self.left, self.right)
        self._result = tuple(run.annealing for run in runs)
        noisy, *lanes = figure.row(*[aspect(self.image)] * 3, height=291)
        self._show_noisy(noisy.titled("Noisy picture"), self._spoil())
        for panel, run, name, color in zip(lanes, runs, names, (BLUE, ORANGE), strict=True):
            panel.titled(f"{name.capitalize()}: {run.errors[-1]:.1f}% wrong").regions(
                run.classes[-1], self._levels
            )
            panel.frame(color, 3)
        last = max(run.total for run in self._result)
        curves = {
            "Temperature T": [run.temperatures for run in self._result],
            "Energy per pixel": [run.energies for run in self._result],
            "Wrong pixels, %": [run.errors for run in runs],
        }
        for panel, (title, pair) in zip(
            figure.row(None, None, None, height=170), curves.items(), strict=True
        ):
            panel.titled(title).legend({names[0]: BLUE, f"{names[1]} ": ORANGE})
            panel.chart("sweep", (0, last), span(*pair, [0] * (title[0] != "E")))
            panel.segments([[(self.sweep, y) for y in span(*pair)]] * (self.sweep < last), SOFT, 1)
            for values, color in zip(pair, (BLUE, ORANGE), strict=True):
                panel.curve(np.arange(len(values)) + (title[0] == "T"), values, color)
        energies = " and ".join(f"{run.energies[-1]:.4f}" for run in self._result)
        self.caption = f"Sweep {self.sweep} of {last}. Energies per pixel, left and right: {energies}."

    def recipe(self) -> list[str]:
        lines = super().recipe()
        for side, name in ("left", self.left), ("right", self.right):
            plan = (
                name_of(self._own_schedule)
                if name == "yours"
                else call(f"sw.schedules.{name}", *self._arguments(name))
            )
            lines.append(f"{side} = {self._recipe(plan, self.sweep, sweeps=self.sweeps, rule=self.rule)}")
        return [*lines, "result = left, right"]

    def exports(self) -> tuple[np.ndarray, np.ndarray]:
        return np.hstack([run.picture() for run in self.result]), np.hstack(
            [run.classes for run in self.result]
        )


class DenoisingWidget(_NoisyWidget):
    """Add noise, and scrub through `sweeps` sweeps that remove it. `.result` is the `Annealing` so far."""

    title, default_picture = "De-noising", "shapes"
    levels = replace(_NoisyWidget.levels, default=5)
    sweep = slider("Sweep", 20, (0, 20, 1), "0 is each pixel's nearest level, before any neighbour has a say")
    curtain = slider(
        "Curtain", 0.5, (0, 1, 0.01), "Noisy on its left, cleaned on its right. You can drag it too"
    )

    def __init__(
        self, image: Any = None, *, sweeps: int = 20, max_side: int = WORKING_SIDE, rng: int = 0, **start: Any
    ) -> None:
        self._schedule = tuple(schedules.linear(1.5, 0, sweeps).tolist())
        super().__init__(image, max_side=max_side, rng=rng, **{"sweep": sweeps} | start)

    def prepare(self) -> list[Any]:
        self.controls["sweep"].max = len(self._schedule)
        return super().prepare()

    def rewind(self) -> None:
        self.sweep = 0

    def at_end(self) -> bool:
        return self.sweep >= len(self._schedule)

    def advance(self) -> bool:
        self.sweep = min(self.sweep + 1, len(self._schedule))
        return not self.at_end()

    def pointer(self, action: str, row: int, column: int) -> None:
        self.curtain = round((column + 0.5) / self.image.shape[1], 2)

    @property
    def result(self) -> Annealing:
        run = self._start("result", self._spoil(), schedule=self._schedule, budget=self.sweep)
        return run.annealing.run()

    def draw(self, figure: Figure) -> None:
        noisy, last = self._spoil(), len(self._schedule)
        run, sweep = (
            self._start("run", noisy, schedule=self._schedule).until(last, keep=True),
            min(self.sweep, last),
        )
        picture, charts = figure.row(aspect(noisy), None, height=380)
        picture.titled(f"Noisy on the left, after {counted(sweep, 'sweep')} on the right").regions(
            run.classes[sweep], self._levels
        )
        self._show_noisy(picture, noisy, touch="drag", share=self.curtain)
        height, at = len(noisy), self.curtain * noisy.shape[1] - 0.5
        picture.segments([[(-0.5, at), (height - 0.5, at)]], YELLOW, 3).dots([(height / 2, at)], YELLOW, 11)
        picture.text("↔", (height / 2, at), "#000000", 15)
        curves: Any = (
            ("Energy per pixel", run.annealing.energies, BLUE),
            ("Wrong pixels, %", run.errors, ORANGE),
        )
        for panel, (title, values, color) in zip(charts.split(2), curves, strict=True):
            panel.titled(title).chart("sweep", (0, last), span(values, [0] * (color == ORANGE)))
            panel.curve(None, values, color).dots([(sweep, values[sweep])], color, 6)
        self.caption = (
            f"{run.errors[0]:.1f}% of the pixels start at another level than in the clean picture; "
            f"after {counted(sweep, 'sweep')}, {run.errors[sweep]:.1f}%."
        )

    def recipe(self) -> list[str]:
        schedule = call("sw.schedules.linear", 1.5, 0, len(self._schedule))
        return [*super().recipe(), f"result = {self._recipe(schedule, self.sweep)}"]


_EXAMPLE_OPTIONS = "sweeps", "coupling", "neighbors", "rng"
_CLASSES = ["blue", "orange", "green", "pink", "sky blue", "red"]
# Starting rectangles as (class, top, left, bottom, right), in hundredths of the picture's sides.
_ANY_EXAMPLES = [(0, 2, 2, 14, 14), (1, 40, 40, 55, 55)]
_COFFEE_EXAMPLES = [(0, 30, 84, 60, 96), (1, 62, 18, 74, 28), (2, 28, 40, 42, 56), (3, 8, 38, 15, 58)]


class SupervisedWidget(PictureWidget):
    """Drag rectangles to teach it classes, or give `rectangles`. `.result` is the `Annealing`."""

    title = "Segmenting from examples"
    actions = ("undo", "clear")
    brush = menu(
        "Pointer adds to", 0, {f"{name} class": k for k, name in enumerate(_CLASSES)}, "Drag on the picture"
    )
    coupling, neighbors = slider(*_COUPLING), menu(*_NEIGHBORS)
    sweeps = slider(
        "Sweeps", 10, (0, 20, 1), "0 gives each pixel its likeliest class, whatever its neighbours"
    )

    def __init__(
        self,
        image: Any = None,
        rectangles: Any = None,
        *,
        max_side: int = WORKING_SIDE,
        rng: int = 0,
        **start: Any,
    ) -> None:
        self._boxes: tuple[tuple[int, ...], ...] = ()
        self._given: Any = None
        self._dragged: Any = None
        if rectangles is not None:  # They are measured on the picture before it is shrunk.
            named = image is None or (isinstance(image, str) and image in SAMPLES)
            whole = sample(image or "coffee") if named else load_image(getattr(image, "image", image))
            boxes = [(k, *box) for k, entry in enumerate(rectangles) for box in np.atleast_2d(entry).tolist()]
            self._given = boxes, whole.shape[:2]
        super().__init__(image, max_side=max_side, rng=rng, **start)

    def begin(self) -> None:
        examples = _COFFEE_EXAMPLES if self.chooser["picture"].value == "coffee" else _ANY_EXAMPLES
        boxes, shape = self._given or (examples, (100, 100))
        scale = np.divide(self.image.shape[:2], shape)
        self._boxes = tuple(
            (k, *map(int, np.floor(scale * box[:2])), *map(int, np.ceil(scale * box[2:] - 1e-9)))
            for k, *box in boxes
        )

    def changed(self, name: str) -> None:
        if name == "picture":
            self._given = None
            self.begin()

    def undo(self) -> None:
        """Remove the last rectangle."""
        with self.changing():
            self._boxes = self._boxes[:-1]

    def clear(self) -> None:
        """Remove every rectangle."""
        with self.changing():
            self._boxes = ()

    def pointer(self, action: str, row: int, column: int) -> None:
        if action == "press":
            self._anchor = row, column
        (top, bottom), (left, right) = map(sorted, zip(self._anchor, (row, column), strict=True))
        self._dragged = self.brush, top, left, bottom + 1, right + 1
        if action == "release":  # A click is not a rectangle.
            self._boxes, self._dragged = (
                self._boxes + (self._dragged,) * (self._anchor != (row, column)),
                None,
            )

    @property
    def rectangles(self) -> list[list[tuple[int, ...]]]:
        """For each class in use, its rectangles as (top, left, bottom, right) at the working size."""
        return [
            [box[1:] for box in self._boxes if box[0] == k] for k in sorted({box[0] for box in self._boxes})
        ]

    def draw(self, figure: Figure) -> None:
        examples, outcome = figure.row(*[aspect(self.image)] * 2)
        examples.titled("Drag a rectangle over each kind of thing").picture(self.image, "drag")
        for k, top, left, bottom, right in filter(None, [*self._boxes, self._dragged]):
            examples.cells(top, left, bottom, right, "#ffffff", 5).cells(top, left, bottom, right, _hex(k), 3)
        charts = figure.row(None, None, None, height=140)
        if not self._boxes:
            self._result, self.caption = None, "Choose a class, and drag a rectangle on the picture."
            return

        def solve(image: np.ndarray, boxes: Any, **options: Any) -> tuple[Annealing, np.ndarray]:
            found = mrf.segment_from_examples(image, self.rectangles, **options)
            return found, found.classes

        self._result, classes = self.stage(
            "found", solve, self.image, self._boxes, **self.values(*_EXAMPLE_OPTIONS)
        )
        used, values = sorted({box[0] for box in self._boxes}), np.linspace(0, 1, 201)
        outcome.titled("Each pixel's class").regions(classes, distinct_colors(used))
        for channel, (panel, name) in enumerate(zip(charts, ("red", "green", "blue"), strict=True)):
            means, variances = self._result.means[:, channel, None], self._result.variances[:, channel, None]
            densities = np.exp(-((values - means) ** 2) / (2 * variances)) / np.sqrt(2 * np.pi * variances)
            panel.titled(f"Each class's Gaussian in {name}").chart(
                f"{name} value", (0, 1), (0, 1.05 * densities.max())
            )
            for k, density in zip(used, densities, strict=True):
                panel.curve(values, density, _hex(k))
        self.caption = (
            f"{len(used)} classes, each with the mean and variance of the colours in its rectangles."
        )

    def recipe(self) -> list[str]:
        found = (
            call("sw.segment_from_examples", "image", "rectangles", **self.values(*_EXAMPLE_OPTIONS))
            if self._boxes
            else None
        )
        return [*super().recipe(), f"rectangles = {self.rectangles}", f"result = {found}"]


def _hex(k: int) -> str:
    return "#" + distinct_colors(k).tobytes().hex()
