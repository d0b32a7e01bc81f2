"""Exact Gibbs distributions, by listing every state of a tiny lattice. Shares nothing with the package."""

import itertools

import numpy as np
from scipy.stats import chisquare


def pairs(shape, neighbors, periodic):
    """Each neighbouring pair once, as two arrays of positions in reading order."""
    height, width = (1, *shape)[-2:]
    steps = [(0, 1), (1, 0)] + [(1, 1), (1, -1)] * (neighbors == 8)
    found = set()
    for row, column, (down, right) in itertools.product(range(height), range(width), steps):
        y, x = row + down, column + right
        if periodic:
            y, x = y % height if height > 2 else y, x % width if width > 2 else x
        if 0 <= y < height and 0 <= x < width:
            found.add(tuple(sorted((row * width + column, y * width + x))))
    return np.array(sorted(found), int).reshape(-1, 2).T


def all_states(n_sites, n_classes):
    return np.array(list(itertools.product(range(n_classes), repeat=n_sites)))


def ising_energies(spins, shape, coupling, field, neighbors, periodic):
    """Eq. 2 for each row of `spins`."""
    one, other = pairs(shape, neighbors, periodic)
    return -coupling * (spins[:, one] * spins[:, other]).sum(axis=1) - field * spins.sum(axis=1)


def potts_energies(states, planes, means, variances, coupling, neighbors, periodic):
    """The energy that `Annealing` documents, for each row of `states`."""
    values = planes.reshape(len(planes), -1).T.astype(float)
    costs = (values[:, None] - means) ** 2 / (2 * variances) + np.log(variances / variances.min(axis=0)) / 2
    one, other = pairs(planes.shape[1:], neighbors, periodic)
    misfit = costs.sum(axis=2)[np.arange(len(values)), states].sum(axis=1)
    return misfit + coupling * (states[:, one] != states[:, other]).sum(axis=1)


def probabilities(energies, temperature):
    weights = np.exp((energies.min() - energies) / temperature)
    return weights / weights.sum()


def p_value(samples, n_classes, exact):
    """Chi-squared test of state frequencies. Rare states are pooled with others of similar probability."""
    numbers = np.ravel_multi_index(np.transpose(samples), [n_classes] * len(samples[0]))
    order = np.argsort(exact, kind="stable")
    expected = exact[order] * len(samples)
    pools = np.unique(np.cumsum(expected) // 50, return_inverse=True)[1]
    seen = np.bincount(numbers, minlength=len(exact))[order]
    return chisquare(np.bincount(pools, seen), np.bincount(pools, expected)).pvalue
