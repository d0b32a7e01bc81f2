"""Answers to lesson 2."""

import numpy as np


# Exercise 2.1
def is_clique(sites, r):
    return all((p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2 <= r for p in sites for q in sites)


# Exercise 2.2
def gibbs_distribution(energies, temperature):
    # Shifting every energy cancels in Eq. 4. With the lowest at 0, the largest weight is exactly 1.
    weights = np.exp(-(energies - energies.min()) / temperature)
    return weights / weights.sum()


# Exercise 2.3
def posterior_energy(x, y, p, coupling):
    walls = np.sum(x[1:] != x[:-1]) + np.sum(x[:, 1:] != x[:, :-1])
    return np.log((1 - p) / p) * np.sum(x != y) + coupling * walls


# Exercise 2.4
def best_row(y, price, coupling):
    # best[v] is the energy, and the pixels, of the cheapest row so far that ends in v.
    best = [(price * (v != y[0]), [v]) for v in (0, 1)]
    for seen in y[1:]:
        best = [
            min((cost + coupling * (row[-1] != v) + price * (v != seen), [*row, v]) for cost, row in best)
            for v in (0, 1)
        ]
    return np.array(min(best)[1])
