import numpy as np

from . import wrong


@wrong("1.1", "half of it")
def forgets_the_two(spins, i, coupling, field):
    return spins[i] * (coupling * (spins[i - 1] + spins[i + 1]) + field)


@wrong("1.1", "far end of the chain")
def wraps_round(spins, i, coupling, field):
    return 2 * spins[i] * (coupling * (spins[i - 1] + spins[i + 1]) + field)


@wrong("1.1", "Flip a copy")
def flips_in_place(spins, i, coupling, field):
    spins[i] *= -1
    return -2 * spins[i] * (coupling * (spins[i - 1] + spins[i + 1]) + field)


def around(spins):
    return sum(np.roll(spins, step, axis) for step in (1, -1) for axis in (0, 1))


@wrong("1.2", "counted twice")
def uses_all_four_neighbours(spins, coupling, field):
    return -coupling * (spins * around(spins)).sum() - field * spins.sum()


@wrong("1.2", "across the edges")
def has_free_edges(spins, coupling, field):
    pairs = (spins[1:] * spins[:-1]).sum() + (spins[:, 1:] * spins[:, :-1]).sum()
    return -coupling * pairs - field * spins.sum()


@wrong("1.3", "saw the old even spins")
def updates_everything_at_once(spins, temperature, chances):
    return np.where(chances < 1 / (1 + np.exp(-2 * around(spins) / temperature)), 1, -1)


@wrong("1.3", "2 in the exponent")
def runs_too_hot(spins, temperature, chances):
    for color in (0, 1):
        drawn = np.where(chances < 1 / (1 + np.exp(-around(spins) / temperature)), 1, -1)
        spins = np.where(np.indices(spins.shape).sum(axis=0) % 2 == color, drawn, spins)
    return spins
