"""Regions: finding them, merging them along a tree, and judging each merge."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.agglomeration import agglomerate
from ..algorithms.costs import Cost
from ..algorithms.graph import RegionGraph, region_graph
from ..algorithms.homogeneity import refine
from ..algorithms.labeling import label, links, scan
from ..algorithms.mrf import denoise
from ..algorithms.superpixels import superpixels
from ..algorithms.tree import MergeTree, connect, kruskal, minimum_spanning_tree
from ..pictures.painting import distinct_colors, paint, to_bytes
from ..support.checks import label_image
from .chooser import WORKING_SIDE, PictureWidget
from .controls import menu, offer, rescale, slider, tick_box
from .figure import BLUE, GREEN, ORANGE, RED, SOFT, YELLOW, Figure, Panel, aspect, span
from .frame import Player, call, counted, name_of

STYLE = (
    "Show regions as",
    "mean",
    {"mean colours": "mean", "distinct colours": "distinct", "outlines": "outlines"},
)
_GRID = ["1100100110", "0100101001", "0111101001", "0000000110", "1010011000", "0100010101", "1010011010"]
_SWEEPS = 6
_READINGS = "threshold", "measure", "shared_beta", "strict"


def show_groups(panel: Panel, graph: RegionGraph, groups: np.ndarray, style: str, touch: str = "") -> None:
    """Draw a graph's regions merged into `groups`. Only tables travel: the labels are sent once."""
    if style == "outlines":
        panel.picture(graph.image).outlines(graph.labels, groups, touch)
    else:
        panel.regions(
            graph.labels, group_colors(graph, groups, style), groups if style == "mean" else None, touch
        )


def group_colors(graph: RegionGraph, groups: np.ndarray, style: str = "mean") -> np.ndarray:
    """A colour for each region of the graph: its group's mean, or one fixed by the group's largest member."""
    if style == "distinct":
        largest = np.zeros(len(groups), np.int64)
        np.maximum.at(largest, groups, graph.sizes * len(groups) + np.arange(len(groups)))
        return distinct_colors(largest[groups] % len(groups))
    sums = np.transpose([np.bincount(groups, channel * graph.sizes) for channel in graph.rgb.T])
    return to_bytes(sums / np.bincount(groups, graph.sizes)[:, None]).take(groups, axis=0)


def show_counts(panel: Panel, tree: MergeTree, threshold: float, limit: float) -> None:
    """The number of regions against the threshold, with a mark at `threshold`."""
    thresholds = np.linspace(0, max(limit, threshold), 400)
    counts = np.log10(tree.graph.n_regions - np.maximum(tree.weights.searchsorted(thresholds), tree.absorbed))
    panel.chart("threshold", (0, thresholds[-1]), (0, max(counts[0], 1)), log_y=True).curve(
        thresholds, counts, BLUE
    )
    here = np.log10(tree.count(threshold))
    panel.segments([[(threshold, 0), (threshold, here)]], ORANGE).dots([(threshold, here)], ORANGE, 6)


def show_costs(panel: Panel, tree: MergeTree, left: int) -> None:
    """The dearest merge so far against the number of regions, with a mark at `left` regions."""
    costs, total = np.append(0, tree.weights), tree.graph.n_regions
    costs = np.log10(np.maximum(costs, 1e-4 * costs[-1] or 1))
    counts = np.unique(np.geomspace(1, total, 200).round().astype(int))
    panel.chart("regions left", (0, np.log10(total)), span(costs), log_x=True, log_y=True)
    panel.curve(np.log10(counts), costs[total - counts], BLUE)
    panel.dots([(np.log10(left), costs[max(total - left, 0)])], ORANGE, 6)


def _tinted(colors: np.ndarray, *tints: tuple[Any, str]) -> np.ndarray:
    colors = to_bytes(colors).copy()
    for chosen, color in tints:
        colors[chosen] = 0.25 * colors[chosen] + 0.75 * np.frombuffer(bytes.fromhex(color[1:]), np.uint8)
    return colors


def _on_grid(widget: Any) -> bool:
    return widget.mode == "grid"


def _on_picture(widget: Any) -> bool:
    return widget.mode == "picture"


class LabelingWidget(Player, PictureWidget):
    """Draw on a small `grid` and step through the scan, or hover over a picture's regions.

    `.result` is the label image; on the grid, as far as the scan has come.
    """

    title = "Labeling"
    actions = (*Player.actions, "clear")
    mode = menu(
        "Work on", "grid", {"a small grid": "grid", "a picture": "picture"}, "Draw, or explore regions"
    )
    connectivity = menu(
        "Connectivity", 4, [4, 8, "m"], "m drops a diagonal link if a way round the corner exists"
    )
    scanned = slider("Pixels scanned", 70, (0, 70, 1), "The scan runs in reading order", _on_grid)
    levels = slider(
        "Grey levels K", 4, (2, 12, 1), "Each level is a band of greys: the paper's set V", _on_picture
    )
    sweeps = slider(
        "De-noising sweeps", _SWEEPS, (0, 12, 1), "0 leaves the plain bands, specks and all", _on_picture
    )

    def __init__(
        self,
        image: Any = None,
        *,
        grid: ArrayLike | None = None,
        max_side: int = WORKING_SIDE,
        rng: int = 0,
        **start: Any,
    ) -> None:
        self.grid = label_image(
            "grid", [list(map(int, row)) for row in _GRID] if grid is None else grid
        ).astype(int)
        if max(self.grid.shape) > 32:
            raise ValueError(
                f"grid may have up to 32 cells a side, not {self.grid.shape}. Pass a picture as image."
            )
        self._spot, self._ink = (0, 0), 1
        start = {"mode": "grid" if image is None else "picture", "scanned": self.grid.size} | start
        super().__init__(image, max_side=max_side, rng=rng, **start)

    def prepare(self) -> list[Any]:
        self.controls["scanned"].max = self.grid.size
        return super().prepare()

    def begin(self) -> None:
        self._spot = self.image.shape[0] // 3, self.image.shape[1] // 2

    def changed(self, name: str) -> None:
        if name == "picture":
            self.mode = "picture"
            self.begin()
        self.playing &= _on_grid(self)

    def rewind(self) -> None:
        self.scanned = 0

    def at_end(self) -> bool:
        return self.scanned >= self.grid.size

    def advance(self) -> bool:
        self.scanned = min(self.scanned + 1, self.grid.size)
        return not self.at_end()

    def clear(self) -> None:
        """Empty the grid."""
        with self.changing():
            self.grid = np.zeros_like(self.grid)

    def pointer(self, action: str, row: int, column: int) -> None:
        if _on_picture(self):
            self._spot = row, column
            return
        if action == "press":
            self._ink = int(not self.grid[row, column])
        self.grid[row, column] = self._ink

    def draw(self, figure: Figure) -> None:
        for button in self.buttons.values():
            button.layout.display = None if _on_grid(self) else "none"
        self._draw_grid(figure) if _on_grid(self) else self._draw_picture(figure)

    def _draw_grid(self, figure: Figure) -> None:
        scanner = scan(self.grid, self.connectivity, run=False).step(self.scanned)
        self._result = labels = scanner.labels
        drawing, progress = figure.row(*[aspect(labels)] * 2)
        kinds = np.unique(np.append(self.grid, 0), return_inverse=True)[1][:-1].reshape(labels.shape)
        colors = np.vstack([np.full((1, 3), 236, np.uint8), distinct_colors(np.arange(kinds.max()))])
        drawing.titled(f"Click or drag to draw. Lines are {self.connectivity}-links")
        drawing.regions(kinds, colors, touch="drag")
        pairs = links(self.grid, self.connectivity)
        pairs = pairs[self.grid[*pairs[:, 0].T] != 0]
        # A region keeps the name of its first pixel, so that its number and colour outlast every step.
        shown = np.where(labels < 0, 0, np.where(self.grid == 0, 1, labels + 2))
        colors = np.vstack(
            [
                np.array([[150] * 3, [236] * 3], np.uint8),
                distinct_colors(np.arange(labels.size)) // 3 * 2 + 70,
            ]
        )
        progress.titled("Labels so far: each region is named after its first pixel").regions(shown, colors)
        height, width = labels.shape
        rules = [[(y, 0), (y, width)] for y in range(height + 1)] + [
            [(0, x), (height, x)] for x in range(width + 1)
        ]
        for panel in drawing, progress:
            panel.segments(np.subtract(rules, 0.5), "#bbbbbb", 1)
        drawing.segments(pairs, YELLOW, 3).dots(np.argwhere(self.grid), "#ffffff", drawing.cell / 8)
        for cell in np.argwhere(shown > 1):
            progress.text(str(labels[*cell]), cell, "#000000", progress.cell / 2.6)
        if scanner.position and not scanner.done:
            row, column = scanner.position
            progress.cells(row, column, row + 1, column + 1, RED, 4)
        drawn, blank = (len(np.unique(labels[chosen])) for chosen in (shown > 1, shown == 1))
        self.caption = (
            f"{scanner.steps} of {labels.size} pixels scanned: {counted(drawn, 'drawn region')} so far, "
        )
        self.caption += f"and {blank} blank. The drawn pixels have {counted(len(pairs), 'link')}."

    def _draw_picture(self, figure: Figure) -> None:
        clean = self.stage("clean", denoise, self.image, self.levels, self.sweeps, rng=self.rng)
        graph = self.stage(
            "graph", lambda c, k: region_graph(label(c.classes, k), self.image, k), clean, self.connectivity
        )
        self._result, region = graph.labels, int(graph.labels[self._spot])
        neighbors, (lightness, a, b) = graph.neighbors(region), graph.colors[region]
        photo, regions = figure.row(*[aspect(self.image)] * 2)
        photo.titled("Hover over either picture").picture(self.image, "hover")
        chosen = np.arange(graph.n_regions) == region
        photo.outlines(graph.labels, chosen)
        regions.titled(f"{counted(graph.n_regions, 'region')}: this one in yellow, its neighbours in blue")
        regions.regions(
            graph.labels, _tinted(graph.rgb, (region, YELLOW), (neighbors, BLUE)), chosen, "hover"
        )
        listed = ", ".join(map(str, neighbors[:8])) + ", …" * (len(neighbors) > 8)
        self.caption = (
            f"Region {region}: {counted(graph.sizes[region], 'pixel')}, mean colour L* {lightness:.0f}, "
            f"a* {a:.0f}, b* {b:.0f}, and {counted(len(neighbors), 'neighbour')} ({listed or 'none'})."
        )

    def recipe(self) -> list[str]:
        if _on_grid(self):
            scanner = call("sw.scan", "grid", connectivity=self.connectivity, run=False)
            return [f"grid = {self.grid.tolist()}", f"result = {scanner}.step({self.scanned}).labels"]
        clean = call("sw.denoise", "image", levels=self.levels, sweeps=self.sweeps, rng=self.rng)
        return [
            *super().recipe(),
            f"result = {call('sw.label', f'{clean}.classes', connectivity=self.connectivity)}",
        ]

    def exports(self) -> tuple[np.ndarray, np.ndarray]:
        if _on_grid(self):
            return distinct_colors(self.result).repeat(40, 0).repeat(40, 1), self.result
        return paint(self.result, self.image), self.result


class _GraphWidget(PictureWidget):
    """A picture's starting regions, with the specks absorbed so that the graph can be seen."""

    regions = menu(
        "Starting regions",
        "gray",
        {"grey levels (paper)": "gray", "colour superpixels": "color"},
        "The regions that become the graph's nodes",
    )
    levels = slider(
        "Grey levels K", 8, (2, 12, 1), "Levels of the de-noising", lambda self: self.regions == "gray"
    )
    min_size = slider(
        "Smallest region", 150, (1, 1000, 1), "Regions of fewer pixels join their likest neighbour first"
    )

    def __init__(
        self,
        image: Any = None,
        *,
        labels: ArrayLike | None = None,
        max_side: int = WORKING_SIDE,
        rng: int = 0,
        **start: Any,
    ) -> None:
        self._labels = None if labels is None else label_image("labels", labels).copy()
        super().__init__(image, max_side=max_side, rng=rng, **start)

    def prepare(self) -> list[Any]:
        if self._labels is not None:
            offer(self.controls["regions"], "yours", "yours")
            self.min_size = 1
        return super().prepare()

    def changed(self, name: str) -> None:
        if name == "picture" and self.regions == "yours":  # They belong to the old picture.
            self.regions = "gray"

    def _graph(self, distance: Callable[..., float] | None = None) -> RegionGraph:
        fine = self.stage("fine", self._fine_tree, self.image, self.regions, self.levels)
        labels = self.stage("labels", lambda tree, size: tree.cut(0, min_size=size), fine, self.min_size)
        return self.stage("graph", region_graph, labels, self.image, distance=distance)

    def _fine_tree(self, image: np.ndarray, regions: str, levels: int) -> MergeTree:
        if regions == "gray":
            labels = label(denoise(image, levels, _SWEEPS, rng=self.rng).classes)
        else:
            labels = superpixels(image, rng=self.rng) if regions == "color" else self.fitted(self._labels)
        return minimum_spanning_tree(region_graph(labels, image))

    def recipe(self) -> list[str]:
        clean = call("sw.denoise", "image", levels=self.levels, sweeps=_SWEEPS, rng=self.rng)
        labels = {
            "gray": f"sw.label({clean}.classes)",
            "color": call("sw.superpixels", "image", rng=self.rng),
        }
        return [
            *super().recipe(),
            f"labels = {labels.get(self.regions, 'labels  # the ones that you gave')}",
            "fine = sw.minimum_spanning_tree(sw.region_graph(labels, image))",
            f"labels = fine.cut(threshold=0, min_size={self.min_size})  # absorb the specks",
        ]


def _by_kruskal(widget: Any) -> bool:
    return widget.method in ("mst", "distance")


class MergeTreeWidget(Player, _GraphWidget):
    """Step through Kruskal's algorithm, or slide a threshold. `.result` is the label image; see `.tree` too.

    `distance(a, b)`, of two L*a*b* colours, replaces the edges' weights. `cost(a, b, border)` orders the
    agglomerative merges. `labels` gives starting regions of your own.
    """

    title = "Merge tree"
    method = menu(
        "Merge by",
        "mst",
        {"Kruskal's MST": "mst", "agglomerative": "agglomerative"},
        "Kruskal's weights are fixed; agglomerative costs are worked out again after each merge",
    )
    threshold = slider(
        "Threshold", 12.0, (0, 50, 0.1), "Edges lighter than this merge their regions", _by_kruskal
    )
    n_regions = slider(
        "Regions left", 12, (1, 100, 1), "Merging stops here", lambda self: not _by_kruskal(self)
    )
    style = menu(*STYLE, "A region keeps its colour as the slider moves")

    def __init__(
        self,
        image: Any = None,
        *,
        distance: Callable[[np.ndarray, np.ndarray], float] | None = None,
        cost: Cost | None = None,
        labels: ArrayLike | None = None,
        max_side: int = WORKING_SIDE,
        rng: int = 0,
        **start: Any,
    ) -> None:
        self._hooks: dict[str, Any] = {"distance": distance, "cost": cost}
        self._seen: int | None = None  # edges that Kruskal has seen, when steps rather than the slider decide
        super().__init__(image, labels=labels, max_side=max_side, rng=rng, **start)

    def prepare(self) -> list[Any]:
        for name, function in self._hooks.items():
            if function:
                offer(self.controls["method"], f"your {name}", name)
        self.regions = "color" if self._hooks["cost"] else "gray"
        return super().prepare()

    def changed(self, name: str) -> None:
        super().changed(name)
        if name != "style":
            self._seen, self.playing = None, False

    def _build(self, graph: RegionGraph, method: str) -> tuple[Any, ...]:
        """The tree; each edge's weight, fate and ends, in the order seen; and the lines to draw."""
        if _by_kruskal(self):
            run = kruskal(graph)
            tree, order, accepted = run.tree, run.order, run.accepted
            control, top = self.controls["threshold"], 1.02 * float(tree.weights.max(initial=0)) or 1
            if method == "distance" and self.threshold > top:  # The student's units are not ours.
                control.value = float(f"{np.quantile(np.append(tree.weights, 0), 0.8):.2g}")
            self.threshold = rescale(control, max(top, self.threshold)).value
        else:
            tree = agglomerate(graph, self._hooks["cost"] if method == "cost" else None).tree
            order, accepted = np.arange(len(graph.edges)), np.zeros(len(graph.edges), bool)
            self.controls["n_regions"].max = max(graph.n_regions, 2)
        centroids = graph.centroids.astype(np.float32)
        lines = centroids[tree.edges], centroids[graph.edges[order[~accepted]]], centroids
        return tree, graph.weights[order], accepted, graph.edges[order], lines

    def _state(self) -> tuple[Any, ...]:
        graph = self._graph(self._hooks["distance"] if self.method == "distance" else None)
        return self.stage("built", self._build, graph, self.method)

    @property
    def tree(self) -> MergeTree:
        """The whole tree."""
        return self._state()[0]

    @property
    def result(self) -> np.ndarray | None:
        return None if self._result is None else self._result[0].cut(n_regions=self._result[1])

    def _position(self) -> int:
        weights = self._state()[1]
        return int(weights.searchsorted(np.float32(self.threshold))) if self._seen is None else self._seen

    def rewind(self) -> None:
        if _by_kruskal(self):
            self._seen, self.threshold = 0, 0
        else:
            self.n_regions = self.tree.graph.n_regions

    def at_end(self) -> bool:
        return not self._state()[2][self._position() :].any() if _by_kruskal(self) else self.n_regions == 1

    def advance(self) -> bool:
        weights = self._state()[1]
        stride = 1 + self.playing * len(weights) // 300  # Playing a large graph takes ten seconds.
        if not _by_kruskal(self):
            self.n_regions = max(self.n_regions - min(stride, 1 + self.n_regions // 30), 1)
        elif len(weights):
            self._seen = min(self._position() + stride, len(weights))
            control = self.controls["threshold"]
            control.value = round(weights[self._seen - 1].item() / control.step) * control.step
        return not self.at_end()

    def draw(self, figure: Figure) -> None:
        tree, weights, accepted, edges, (branches, others, centroids) = self._state()
        graph, seen = tree.graph, self._position() if _by_kruskal(self) else 0
        merged = int(accepted[:seen].sum()) if _by_kruskal(self) else tree.n_merges(n_regions=self.n_regions)
        rejected, left = seen - merged if seen else 0, graph.n_regions - merged
        self._result, width = (tree, left), 1 if len(edges) > 1500 else 2

        network, regions = figure.row(*[aspect(self.image)] * 2)
        network.titled(f"The graph: {counted(graph.n_regions, 'region')}, {counted(len(edges), 'edge')}")
        network.picture(self.stage("dim", lambda image: 0.55 * image, self.image))
        network.segments(others, "#9a9a9a", width / 2, slice(rejected, None)).segments(
            others, "#ff5a45", width, slice(rejected)
        )
        network.segments(branches, "#6cc4ff", width, slice(merged, None)).segments(
            branches, YELLOW, width, slice(merged)
        )
        if width > 1:
            network.dots(centroids, "#ffffff", 2 if len(edges) > 60 else 5)
        show_groups(regions.titled(f"Regions left: {left:,}"), graph, tree.groups(n_regions=left), self.style)

        (chart,) = figure.row(None, height=135)
        key = {"merged": "#e6c200", "in the tree, not merged yet": BLUE, "rejected: closes a cycle": RED}
        chart.legend(
            {name: color for name, color in key.items() if color != RED or _by_kruskal(self)}
            | {"other edges": SOFT}
        )
        if _by_kruskal(self):
            show_counts(chart.titled("Regions left"), tree, self.threshold, self.controls["threshold"].max)
            self.caption = (
                f"Kruskal has seen {counted(seen, 'edge')}: {merged:,} accepted, {rejected:,} rejected."
            )
        else:
            show_costs(chart.titled("The cost of each merge"), tree, left)
            self.caption = f"{counted(merged, 'merge')} made, each the cheapest at its turn."
        if self._seen and seen:
            (one, other), kept = edges[seen - 1], accepted[seen - 1]
            network.segments(centroids[[[one, other]]], "#ffffff", 8)
            network.segments(centroids[[[one, other]]], GREEN if kept else RED, 5)
            fate = "is accepted" if kept else "is rejected: its ends are joined already"
            self.caption += f" Edge {one}–{other} weighs {weights[seen - 1]:.2f}, and {fate}."

    def recipe(self) -> list[str]:
        own = f", {self.method}={name_of(self._hooks[self.method])}" if self.method in self._hooks else ""
        tree = f"sw.minimum_spanning_tree(sw.region_graph(labels, image{own}))"
        if not _by_kruskal(self):
            tree = f"sw.agglomerate(sw.region_graph(labels, image){own}).tree"
        by_slider = _by_kruskal(self) and self._seen is None
        cut = f"threshold={self.threshold}" if by_slider else f"n_regions={self._result[1]}"
        return [*super().recipe(), f"tree = {tree}", f"result = tree.cut({cut})"]

    def exports(self) -> tuple[np.ndarray, np.ndarray]:
        labels: Any = self.result
        return paint(labels, self.image), labels


class HomogeneityWidget(_GraphWidget):
    """Click a region to see how Eq. 14-17 judge its merges. `.result` is the `Refinement`."""

    title = "Homogeneity"
    threshold = slider("Threshold", 10.0, (0, 50, 0.1), "The cut that comes before the test of homogeneity")
    measure = menu(
        "Eq. 14: σ is",
        "deviation",
        {"the deviation": "deviation", "as printed": "printed"},
        "As printed, σ is divided by the root of the region's size",
    )
    shared_beta = tick_box("One β for all", False, "Eq. 17 over all merges, not over each region's own")
    strict = tick_box(
        "Strict Eq. 16", False, "Cancel only above β, as printed. The last merge then always passes"
    )

    def begin(self) -> None:
        self._spot = self.image.shape[0] // 3, self.image.shape[1] // 2

    def changed(self, name: str) -> None:
        super().changed(name)
        if name == "picture":
            self.begin()

    def pointer(self, action: str, row: int, column: int) -> None:
        self._spot = row, column

    def draw(self, figure: Figure) -> None:
        graph = self._graph()
        tree = self.stage("tree", minimum_spanning_tree, graph)
        self._result = refined = self.stage("refined", refine, tree, self.image, **self.values(*_READINGS))
        merges, groups, region = refined.merges, tree.groups(self.threshold), int(refined.before[self._spot])
        pairs, history = np.column_stack([merges.first, merges.second]), refined.history(region)
        kept, beta = merges.kept[history.merge], refined.betas[region]
        self.caption = f"Region {region} has σ = {refined.sigmas[region]:.3g} and β = {beta:.3g}. "
        tints = [(groups == region, YELLOW)]
        if kept.all():
            self.caption += "None of its merges is cancelled."
        else:
            row = history.merge[kept.argmin()]
            sides = connect(pairs[:row], len(pairs) + 1)
            other = np.isin(sides, sides[pairs[row]]) & (sides != sides[region])
            tints.append((other[groups], BLUE))
            self.caption += (
                f"Its merge number {kept.argmin() + 1}, with the blue area, is the first to be cancelled: "
                f"it changes the larger side's σ by {merges.change[row]:.3g}, "
                f"and that side's β is {merges.beta[row]:.3g}."
            )

        before, after = figure.row(*[aspect(self.image)] * 2)
        before.titled(f"The cut: {counted(len(pairs) + 1, 'region')}. Click one")
        before.regions(graph.labels, _tinted(group_colors(graph, groups), *tints), groups, "drag")
        after.titled(f"After the test: {counted(len(refined.cancelled) + 1, 'region')}")
        show_groups(after, graph, connect(pairs[merges.kept], len(pairs) + 1)[groups], "mean", "drag")

        spread, changes = figure.row(None, None, height=170)
        sigmas, x = (
            np.append(refined.sigmas[region], history.sigma),
            ("merges of the yellow region", (0, max(len(kept), 2) + 0.5)),
        )
        spread.titled("Its spread σ (Eq. 14)").legend({"σ after each merge": BLUE}).chart(
            *x, span(sigmas, [0])
        )
        spread.curve(None, sigmas, BLUE).dots(np.column_stack([np.arange(len(sigmas)), sigmas]), BLUE, 3)
        judged, numbers = merges[history.merge], np.arange(len(kept)) + 1
        changes.titled("The larger side's change in σ (Eq. 15)")
        changes.legend({"kept": GREEN, "cancelled": RED, "that side's β (Eq. 17)": ORANGE})
        changes.chart(*x, span(judged.change, judged.beta, [0])).curve(numbers, judged.beta, ORANGE)
        tops = np.column_stack([numbers, judged.change])
        changes.dots(np.column_stack([numbers, judged.beta]), ORANGE, 2)
        for chosen, color in (tops[kept], GREEN), (tops[~kept], RED):
            changes.segments(np.stack([chosen * [1, 0], chosen], 1), color).dots(chosen, color, 3)

    def recipe(self) -> list[str]:
        tree = "tree = sw.minimum_spanning_tree(sw.region_graph(labels, image))"
        return [
            *super().recipe(),
            tree,
            f"result = {call('sw.refine', 'tree', 'image', **self.values(*_READINGS))}",
        ]

    def exports(self) -> tuple[np.ndarray, np.ndarray]:
        return self.result.picture(), self.result.labels
