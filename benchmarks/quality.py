"""Score segmentation methods on your own copy of BSDS500.

    python benchmarks/quality.py BSDS_FOLDER                     # every method and peer
    python benchmarks/quality.py BSDS_FOLDER --method mine:cuts  # and yours
    python benchmarks/quality.py BSDS_FOLDER --ideas             # what each idea of the default method adds

Your function gets a picture and returns a label image, or a list of them, one for each of its settings.
"""

import argparse
import pkgutil
import sys
import time
from functools import partial

import bsds
import fit_weights
import numpy as np
import peers
from tqdm import tqdm

import segwidgets as sw
from segwidgets.pictures.painting import to_bytes


def cuts(image, settings, name="threshold", **options):
    """`segment` at each setting. The tree is built once."""
    found = sw.segment(image, **{name: settings[0]}, **options)
    return [found.update(**{name: setting}).labels for setting in settings]


def each(function):
    return lambda image, settings: [function(image, setting) for setting in settings]


def as_given(function):
    def method(image, settings):
        labels = function(image)
        return [labels] if np.ndim(labels) == 2 else labels

    return method


COSTS, DISTANCES = np.exp(np.linspace(-1.5, 1.5, 61)), np.linspace(8, 15, 29)
OPENCV_SCALES = [200, 300, 450, 600, 750, 1000, 1300, 1600, 2200]
# Each method turns a picture and a list of settings into a list of label images.
METHODS = {
    "agglomerative": (cuts, COSTS),
    "agglomerative, no arguments": (as_given(lambda image: sw.segment(image).labels), [None]),
    "mst, cut only": (partial(cuts, method="mst", refine=False), DISTANCES),
    "mst, refined": (partial(cuts, method="mst"), DISTANCES),
    "mst, cut only, default threshold": (partial(cuts, method="mst", refine=False), [None]),
    "mst, refined, default threshold": (partial(cuts, method="mst"), [None]),
    "ants": (partial(cuts, name="n_clusters", method="ants"), [2, 3, 4, 6]),
    "ants, as printed": (partial(cuts, name="n_clusters", method="ants", variant="paper"), [2, 3, 4, 6]),
    "felzenszwalb": (each(peers.felzenszwalb), [150, 300, 375, 450, 575, 700, 1000, 1400]),
    "slic + cut_threshold": (peers.slic_cuts, range(4, 15)),
    "OpenCV graph": (each(lambda image, k: peers.opencv(to_bytes(image), k)), OPENCV_SCALES),
    "k-means": (each(peers.kmeans), [2, 3, 4, 6]),
}


def ward(a, b, border):
    return a.size * b.size / (a.size + b.size) * np.sum((a.color - b.color) ** 2) / border.length


def ward_on_grey_regions(image, settings):
    labels = sw.segment(image, "mst", min_size=20, threshold=0, refine=False).labels
    tree = sw.agglomerate(sw.region_graph(labels, image), ward).tree
    return [tree.cut(threshold) for threshold in settings]


def ideas(folder):
    """The way from the paper to the default method. The weights of each step are fitted afresh on train."""
    ward_costs = np.geomspace(3, 100, 36)
    yield "The paper: grey Potts regions, MST cut", METHODS["mst, cut only"]
    yield "Recompute costs: Ward's over the border's length", (ward_on_grey_regions, ward_costs)
    yield "Potts on a colour palette", (lambda image, at: cuts(image, at, cost=ward), ward_costs)
    data, used = fit_weights.examples(folder, seeds=1), ["size"]
    for name, more in [
        ("Colour histograms", ["contact", "colors"]),
        ("Texture histograms", ["textures"]),
        ("Gradient and contrast along the border", ["strength", "contrast"]),
        ("Change of histograms across the border", ["color_change", "texture_change"]),
    ]:
        used += more
        start = [weight * (field in used) for field, weight in fit_weights.START._asdict().items()]
        yield name, (partial(cuts, cost=fit_weights.fit(data, start, steps=24)), COSTS)
    yield "Thin strips go first: the default", METHODS["agglomerative"]


def evaluate(name, method, settings, pictures):
    """ODS and OIS scores, then a picture's regions and seconds at the setting which covers best."""
    scores, counts, people = [], [], [len(truths) for _, truths in pictures]
    for image, truths in tqdm(pictures, name, leave=False, disable=None):
        row, previous, found = [], None, method(image, settings)
        for labels in found:
            same = np.array_equal(labels, previous)
            row.append(row[-1] if same else list(vars(sw.score(labels, truths)).values()))
            previous = labels
        scores.append(row)
        counts.append([len(np.unique(labels)) for labels in found])
    index = bsds.pooled(scores, people)[:, 0].argmax()
    best = settings[min(index, len(settings) - 1)]
    times = []
    for image, _ in pictures[:: max(len(pictures) // 10, 1)]:
        started = time.perf_counter()
        method(image, [best])
        times.append(time.perf_counter() - started)
    return bsds.ods(scores, people), bsds.ois(scores, people), np.mean(counts, 0)[index], np.median(times)


def plot(results, path):
    from matplotlib.figure import Figure

    axes = Figure((7.5, 4.2), layout="constrained").subplots()
    for name, (ods, _, _, seconds) in results.items():
        ours = name.startswith(sw.METHODS)
        if not name.endswith(("no arguments", "cut only", "default threshold")):
            axes.plot(1000 * seconds, ods[0], "o" if ours else "s", color="#0072b2" if ours else "#d55e00")
            axes.annotate(name, (1000 * seconds, ods[0]), (7, -3), textcoords="offset points")
    axes.set(xscale="log", xlabel="Time per picture (ms)", ylabel="Covering (ODS)")
    axes.set_title("segwidgets (circles) and the usual tools (squares)")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlim(right=3 * axes.get_xlim()[1])
    axes.grid(alpha=0.3)
    axes.figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", help="the folder that holds images/ and groundTruth/")
    parser.add_argument("--split", default="val", choices=["train", "val", "test"])
    parser.add_argument("--limit", type=int, help="use only so many pictures")
    parser.add_argument("--only", nargs="*", choices=METHODS, default=list(METHODS), metavar="NAME")
    parser.add_argument("--method", metavar="MODULE:FUNCTION", help="also score your own method")
    parser.add_argument("--ideas", action="store_true", help="score the steps to the default method instead")
    parser.add_argument("--plot", metavar="FILE", help="draw covering against time")
    arguments = parser.parse_args()

    methods = [(name, METHODS[name]) for name in arguments.only]
    if arguments.method:
        sys.path.append(".")
        methods.append((arguments.method, (as_given(pkgutil.resolve_name(arguments.method)), [None])))
    pictures, results = list(bsds.read(arguments.folder, arguments.split, arguments.limit)), {}
    print("| Method | Covering ODS | OIS | PRI ODS | OIS | VI ODS | OIS | Regions | ms a picture |")
    print("|---" + "|--:" * 8 + "|")
    for name, method in ideas(arguments.folder) if arguments.ideas else methods:
        ods, ois, regions, seconds = results[name] = evaluate(name, *method, pictures)
        figures = " | ".join(f"{figure:.3f}" for pair in zip(ods, ois, strict=True) for figure in pair)
        print(f"| {name} | {figures} | {regions:,.0f} | {1000 * seconds:.0f} |", flush=True)
    if arguments.plot:
        plot(results, arguments.plot)


if __name__ == "__main__":
    main()
