"""How much `segment(image)` changes with the seed, the size, the colour and noise, on BSDS500 val.

python benchmarks/stability.py BSDS_FOLDER
"""

import argparse

import bsds
import numpy as np
from PIL import Image

import segwidgets as sw
from segwidgets.pictures.painting import to_bytes


def resized(image, factor):
    picture = Image.fromarray(to_bytes(image))
    return picture.resize([round(side * factor) for side in picture.size], Image.Resampling.BICUBIC)


COPIES = {
    "The original": sw.segment,
    "Another seed": lambda image: sw.segment(image, rng=1),
    "A quarter of the pixels": lambda image: sw.segment(resized(image, 0.5)),
    "Sixteen times the pixels": lambda image: sw.segment(resized(image, 4)),
    "Grey": lambda image: sw.segment(sw.to_gray(image)),
    "Noise of σ = 0.1": lambda image: sw.segment(sw.add_noise(image, 0.1)),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", help="the folder that holds images/ and groundTruth/")
    pictures = list(bsds.read(parser.parse_args().folder, "val"))
    originals = [sw.segment(image).labels for image, _ in pictures]
    print("| Copy | Covering of the original's segments | Covering of people's |\n|---|--:|--:|")
    for name, segment in COPIES.items():
        own, theirs = [], []
        for (image, truths), original in zip(pictures, originals, strict=True):
            labels = Image.fromarray(segment(image).labels)
            labels = labels.resize(original.shape[::-1], Image.Resampling.NEAREST)
            own.append(sw.score(labels, original).covering)
            theirs += [sw.score(labels, truth).covering for truth in truths]
        print(f"| {name} | {np.mean(own):.2f} | {np.mean(theirs):.3f} |", flush=True)


if __name__ == "__main__":
    main()
