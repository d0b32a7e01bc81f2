"""Read a copy of the Berkeley Segmentation Data Set (BSDS500), and sum up scores as its benchmark does."""

from pathlib import Path

import numpy as np
from scipy.io import loadmat

import segwidgets as sw


def read(folder, split, limit=None):
    """Yield each picture with its people's label images. `folder` holds images/ and groundTruth/."""
    paths = sorted((Path(folder) / "images" / split).glob("*.jpg"))
    if not paths:
        raise SystemExit(
            f"No pictures in {Path(folder, 'images', split)}: give the folder that holds images/."
        )
    for path in paths[:limit]:
        people = loadmat(Path(folder, "groundTruth", split, path.stem + ".mat"))["groundTruth"][0]
        yield sw.load_image(path), [person["Segmentation"][0, 0] for person in people]


def pooled(scores, people):
    """Average (pictures, ..., 3) scores. Covering counts each person; PRI and VI count each picture."""
    scores = np.asarray(scores)
    return np.stack([np.average(scores[..., 0], 0, people), *np.moveaxis(scores.mean(0), -1, 0)[1:]], -1)


def best(scores):
    """The best of each measure along the axis of settings, which is the last but one."""
    return np.stack([scores[..., 0].max(-1), scores[..., 1].max(-1), scores[..., 2].min(-1)], -1)


def ods(scores, people):
    """With one setting for all pictures, chosen for each measure."""
    return best(pooled(scores, people))


def ois(scores, people):
    """With the best setting for each picture."""
    return pooled(best(np.asarray(scores)), people)
