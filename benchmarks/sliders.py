"""Time every slider of every widget in real JupyterLab, from its event to the drawn pixels.

    python benchmarks/sliders.py [--moves 8] [--only merge_tree ising] [--json results.json]

Needs Chromium on the PATH and the `test` extra. Pictures and lattices are 512 x 512. The clock runs in
the browser: it starts when the slider is set, and stops at the first animation frame that has the new
pixels. The two matplotlib baselines are timed in the same way, in the same run.
"""

import argparse
import json
import runpy
import statistics
import tempfile
from operator import itemgetter
from pathlib import Path

import tables

from segwidgets.cli.server import OPTIONS

jupyterlab = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "lab_driver.py"))["jupyterlab"]

SET_UP = """
import matplotlib.pyplot as plt
from ipywidgets import interact
from skimage import color, graph
import segwidgets as sw
image = sw.sample("astronaut")
many = dict(min_size=2)  # about 1,500 regions
"""
READY = """
@interact(threshold=(0.0, 50.0))
def show(threshold):
    plt.imshow(image)
    plt.show()
"""
TUTORIAL = """
labels = sw.widgets.merge_tree(image, {}).tree.graph.labels
rag = graph.rag_mean_color(color.rgb2lab(image), labels, connectivity=1)
@interact(threshold=(0.0, 50.0))
def show(threshold):
    merged = graph.cut_threshold(labels, rag, threshold, in_place=False)
    plt.imshow(color.label2rgb(merged, image, kind="avg", bg_label=-1))
    plt.show()
"""
CALLS = [
    "ising(size=512)",
    "neighborhoods()",
    "annealing(image)",
    "denoising(image)",
    "supervised(image)",
    "labeling()",
    "labeling(image)",
    "merge_tree(image)",
    "merge_tree(image, **many)",
    "merge_tree(image, method='agglomerative')",
    "homogeneity(image)",
    "ant_colony(image)",
    "pipeline(image)",
    "pipeline(image, method='mst', threshold=14)",
    "pipeline(image, method='ants')",
    "compare(image)",
]
THRESHOLDS = 8, 30  # the span that both the merge slider and the tutorial's are moved over

HELPERS = """() => {
    const sleep = ms => new Promise(done => setTimeout(done, ms));
    const painted = () => new Promise(done => requestAnimationFrame(() => done(performance.now())));
    const button = (area, text) =>
        [...area.querySelectorAll("button")].find(b => b.textContent.trim() === text);
    let playing = false;
    document.addEventListener("segwidgets-frame", event => { playing = event.detail.playing });
    // Reading a pixel back makes the browser finish drawing, and decode() does that for an <img>.
    const newPixels = area => new Promise(done => {
        const read = event => done(event.target.getContext("2d").getImageData(0, 0, 1, 1));
        if (area.querySelector("canvas")) area.addEventListener("segwidgets-frame", read, { once: true });
        else area.addEventListener("load", e => e.target.decode().then(done), { once: true, capture: true });
    });
    async function settle(area) {
        await sleep(40);
        if (playing) button(area, "Pause")?.click();
        while (playing) await sleep(20);
        await sleep(60 + 17 * Math.random());  // at no fixed phase of the screen's refresh
    }
    window.timeSlider = async (slider, [moves, span]) => {
        const area = slider.closest(".jp-Cell-outputArea"), times = [];
        const handle = slider.querySelector(".noUi-target").noUiSlider, first = handle.get();
        const { min, max } = handle.options.range, [low, high] = span ?? [min, max];
        const targets = Array.from({ length: moves }, (_, k) => low + ((high - low) * (k + 0.5)) / moves);
        for (const target of [...targets, first]) {
            const before = handle.get(), drawn = newPixels(area), start = performance.now();
            handle.set(target);
            if (handle.get() === before) continue;
            await drawn;
            times.push((await painted()) - start);
            await settle(area);
        }
        return times;
    };
    window.timeAnimation = async area => {
        const stamps = [], count = event => event.detail.playing && stamps.push(performance.now());
        area.addEventListener("segwidgets-frame", count);
        button(area, "Play").click();
        while (stamps.length < 16) await sleep(2);
        const seen = stamps.length;
        button(area, "Pause").click();
        await sleep(500);
        area.removeEventListener("segwidgets-frame", count);
        const fps = (1000 * (seen - 2)) / (stamps[seen - 1] - stamps[1]);
        return { fps, after_pause: stamps.length - seen };
    };
}"""


def time_sliders(lab, source, moves, span_of=lambda name: None):
    """The output area of a cell, and the median milliseconds of each slider in it."""
    area = lab.run_in_first_cell(source)
    area.locator("img, .sw-caption:not(:empty)").wait_for()
    lab.page.wait_for_timeout(500)
    medians = {}
    for slider in area.locator(".widget-slider:visible").all():
        name = slider.locator(".widget-label").inner_text()
        count = 3 * moves if span_of(name) else moves
        medians[name] = statistics.median(
            slider.evaluate("(e, how) => timeSlider(e, how)", [count, span_of(name)])
        )
    return area, medians


def baseline(lab, source, moves):
    return time_sliders(lab, source, moves, lambda name: THRESHOLDS)[1]["threshold"]


def measure(lab, call, moves):
    """One widget's rows. Its baselines are timed just before it, since a machine's speed drifts."""
    ready, merging = (
        baseline(lab, READY, moves // 2),
        call.startswith("merge_tree") and "agglomerative" not in call,
    )
    tutorial = merging and baseline(lab, TUTORIAL.format("**many" * ("many" in call)), moves)
    area, medians = time_sliders(
        lab,
        f"w = sw.widgets.{call}\nw",
        moves,
        lambda name: THRESHOLDS if merging and name == "Threshold" else None,
    )
    rows = []
    for name, ms in medians.items():
        peer, target = ("tutorial", 5) if merging and name == "Threshold" else ("imshow", 1)
        peer_ms = tutorial if peer == "tutorial" else ready
        rows.append(
            {"widget": call, "slider": name, "ms": ms, "peer": peer, "peer_ms": peer_ms, "target": target}
        )
    if area.get_by_role("button", name="Play").is_visible():
        area.get_by_role("button", name="Reset").click()
        lab.page.wait_for_timeout(500)
        rows.append({"widget": call} | area.evaluate("e => timeAnimation(e)"))
    assert lab.ask("w.error") is None
    last = rows[-1]
    animation = (round(last["fps"]), last["after_pause"]) if "fps" in last else (None, None)
    tables.row(f"`{call}`", slowest(rows, "imshow"), slowest(rows, "tutorial"), *animation)
    return rows


def slowest(rows, peer):
    """The slowest of the sliders that were timed against `peer`, if any. A missed target is set in bold."""
    row = max((row for row in rows if row.get("peer") == peer), key=itemgetter("ms"), default=None)
    if row is None:
        return None
    ratio = row["peer_ms"] / row["ms"]
    bold = "**" * (ratio < row["target"])
    return f"{row['slider']}: {row['ms']:.0f} ms, {bold}{ratio:.1f}×{bold}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--moves", type=int, default=8, help="positions spread over each slider")
    parser.add_argument(
        "--only", nargs="+", default=[""], help="time only the calls that start with one of these texts"
    )
    parser.add_argument("--json", type=Path, help="write every slider's time here")
    parser.add_argument("--plain", action="store_true", help="use `jupyter lab`, not `segwidgets lab`")
    options = parser.parse_args()
    server = [] if options.plain else OPTIONS
    with tempfile.TemporaryDirectory() as folder, jupyterlab(folder, server, height=1100) as lab:
        lab.open_new("")
        lab.run_in_first_cell(SET_UP)
        lab.page.evaluate(HELPERS)
        against = "Slowest slider, against `imshow`", "Against the tutorial way"
        tables.header("Widget", *against, "Frames a second", "After Pause")
        calls = [call for call in CALLS if any(call.startswith(text) for text in options.only)]
        rows = [row for call in calls for row in measure(lab, call, options.moves)]
    if options.json:
        options.json.write_text(json.dumps(rows, indent=1) + "\n")


if __name__ == "__main__":
    main()
