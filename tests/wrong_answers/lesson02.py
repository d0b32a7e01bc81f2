import itertools

import numpy as np

from . import wrong


@wrong("2.1", "no square root")
def uses_the_plain_distance(sites, r):
    return all(np.hypot(*np.subtract(p, q)) <= r for p in sites for q in sites)


@wrong("2.1", "next to each other in the list")
def follows_the_list(sites, r):
    return all(np.sum(np.subtract(p, q) ** 2) <= r for p, q in itertools.pairwise(sites))


@wrong("2.2", "Subtract the lowest energy")
def overflows(energies, temperature):
    return np.exp(-energies / temperature) / np.exp(-energies / temperature).sum()


@wrong("2.2", "Subtract the lowest energy")
def subtracts_the_highest(energies, temperature):
    return overflows(energies - energies.max(), temperature)


@wrong("2.2", "same temperature in Z")
def as_printed(energies, temperature):
    return np.exp(-energies / temperature) / np.exp(-energies).sum()


def walls(x):
    return np.sum(x[1:] != x[:-1]) + np.sum(x[:, 1:] != x[:, :-1])


@wrong("2.3", "not of `y`")
def counts_the_noisy_walls(x, y, p, coupling):
    return np.log((1 - p) / p) * np.sum(x != y) + coupling * walls(y)


@wrong("2.3", "that way up")
def rewards_overruling(x, y, p, coupling):
    return np.log(p / (1 - p)) * np.sum(x != y) + coupling * walls(x)


@wrong("2.4", "No single flip helps")
def flips_one_pixel_at_a_time(y, price, coupling):
    x = y.copy()
    for i in [*range(len(y))] * 5:
        around = np.r_[x[max(i - 1, 0) : i], x[i + 1 : i + 2]]
        x[i] = min((x[i], 1 - x[i]), key=lambda v: price * (v != y[i]) + coupling * np.sum(around != v))
    return x
