"""Fit the agglomerative method's `Weights` on the BSDS500 training pictures.

    python benchmarks/fit_weights.py BSDS_FOLDER

The score of a greedy merge has no gradient. So each picture is merged twice, with the weights nudged one
way and the opposite way at random, and the weights move along the nudges that did better.
"""

import argparse

import bsds
import numpy as np

import segwidgets as sw

START = sw.Weights(0.0, 0.5, -0.6, 2.0, 0.75, 0.6, 1.0, 1.0, 4.0, 0.75)
STRIDE = 4  # Scoring every fourth row and column is enough, and quick.
BATCH, NUDGE, STEP = 100, 0.2, 0.06


def examples(folder, seeds=2):
    """A measured graph and the truths, for each training picture and seed."""
    return [
        (sw.agglomerate(sw.region_graph(sw.superpixels(image, rng=seed), image), run=False), truths)
        for image, truths in bsds.read(folder, "train")
        for seed in range(seeds)
    ]


def merit(example, weights, threshold):
    """One number from all three measures. PRI likes finer cuts than covering does, and VI coarser ones."""
    merger, truths = example
    tree, regions = merger.again(weights).tree, merger.graph.labels[::STRIDE, ::STRIDE]
    truths = [truth[::STRIDE, ::STRIDE] for truth in truths]
    fine, coarse = (sw.score(tree.groups(threshold * factor)[regions], truths) for factor in (0.85, 1.15))
    return (fine.covering + coarse.covering) / 2 + 0.7 * fine.pri - 0.15 * coarse.vi


def level(data, weights):
    """The typical log cost of the merge that leaves eight regions."""
    return np.mean([np.log(merger.again(weights).tree.weights[-8:][0]) for merger, _ in data[::8]])


def fit(data, start=START, steps=80, seed=0):
    """The fitted weights. Those that start at zero stay there, and `size` stays to fix the units."""
    rng, start = np.random.default_rng(seed), np.array(start)
    free = np.flatnonzero(start[2:]) + 2
    # Changing a power makes all costs larger or smaller. Taking that out leaves its effect on their order.
    base = level(data, sw.Weights(*start))
    slopes = np.zeros(len(start))
    for index in free:
        slopes[index] = (level(data, sw.Weights(*start + 0.2 * np.eye(len(start))[index])) - base) / 0.2

    def weights_at(position):
        weights = start.copy()
        weights[free] *= np.exp(position[1:])
        weights[0] += position[0] - base - slopes @ (weights - start)
        return sw.Weights(*weights.tolist())

    path = [np.zeros(len(free) + 1)]
    for step in range(steps):
        pull = np.zeros(len(free) + 1)
        for index in rng.permutation(len(data))[:BATCH]:
            nudge, threshold = rng.normal(0, NUDGE, len(pull)), np.exp(rng.normal(0, 0.1))
            up, down = (
                merit(data[index], weights_at(path[-1] + side), threshold) for side in (nudge, -nudge)
            )
            pull += nudge * (up - down)
        path.append(path[-1] + STEP * (1 - 0.7 * step / steps) * pull / np.sqrt(np.mean(pull**2) + 1e-12))
    return sw.Weights(*np.round(weights_at(np.mean(path[steps // 2 :], axis=0)), 2).tolist())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", help="the folder that holds images/ and groundTruth/")
    print(fit(examples(parser.parse_args().folder)))
