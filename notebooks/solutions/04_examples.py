"""Answers to lesson 4."""

import numpy as np


# Exercise 4.1
def fit_class(image, rectangles):
    patches = [image[top:bottom, left:right].reshape(-1, 3) for top, left, bottom, right in rectangles]
    # Pool first: the gap between two rectangles' means is part of the class's variance.
    pixels = np.concatenate(patches)
    return pixels.mean(axis=0), pixels.var(axis=0)


# Exercise 4.2
def unexplained(image, means, variances, limit):
    squares = np.sum((image[:, :, None] - means) ** 2 / variances, axis=-1)  # (H, W, K)
    return squares.min(axis=-1) > limit**2


# Exercise 4.3
def tilted_costs(image, rectangles):
    costs = []
    for top, left, bottom, right in rectangles:
        pixels = image[top:bottom, left:right].reshape(-1, 3)
        covariance = np.cov(pixels.T, bias=True) + 0.01**2 * np.eye(3)
        gaps = image - pixels.mean(axis=0)
        squares = np.sum(gaps @ np.linalg.inv(covariance) * gaps, axis=-1)
        costs.append(squares / 2 + np.log(np.linalg.det(covariance)) / 2)
    return np.stack(costs, axis=-1)
