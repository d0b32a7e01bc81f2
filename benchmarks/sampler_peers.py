"""What the samplers are timed against: textbook numba loops, and alpha-expansion, on the same energies."""

import numba
import numpy as np

# The first four are the 4-neighbourhood.
OFFSETS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)])


@numba.njit
def textbook_ising(spins, temperature, sweeps, coupling=1.0, field=0.0, seed=0):
    """Gibbs sweeps, in place, over a periodic 4-neighbour lattice of +1 and -1."""
    np.random.seed(seed)  # noqa: NPY002
    height, width = spins.shape
    for _ in range(sweeps):
        for row in range(height):
            for column in range(width):
                total = spins[row - 1, column] + spins[(row + 1) % height, column]
                total += spins[row, column - 1] + spins[row, (column + 1) % width]
                up = 1 / (1 + np.exp(-2 * (coupling * total + field) / temperature))
                spins[row, column] = 1 if np.random.random() < up else -1  # noqa: NPY002
    return spins


@numba.njit
def textbook_potts(gray, means, sigma, coupling, temperatures, neighbors=8, seed=0):
    """Anneal from each pixel's nearest level, one Gibbs sweep per temperature; return the classes."""
    np.random.seed(seed)  # noqa: NPY002
    height, width = gray.shape
    classes = np.zeros((height, width), np.int32)
    for row in range(height):
        for column in range(width):
            for k in range(len(means)):
                if abs(gray[row, column] - means[k]) < abs(gray[row, column] - means[classes[row, column]]):
                    classes[row, column] = k
    costs, cumulative = np.empty(len(means)), np.empty(len(means))
    for temperature in temperatures:
        cold = 1 / max(temperature, 1e-9)
        for row in range(height):
            for column in range(width):
                for k in range(len(means)):
                    costs[k] = (gray[row, column] - means[k]) ** 2 / (2 * sigma**2)
                for n in range(neighbors):
                    y, x = row + OFFSETS[n, 0], column + OFFSETS[n, 1]
                    if 0 <= y < height and 0 <= x < width:
                        costs[classes[y, x]] -= coupling
                lowest, total = np.inf, 0.0
                for k in range(len(means)):
                    lowest = min(lowest, costs[k])
                for k in range(len(means)):
                    total += np.exp((lowest - costs[k]) * cold)
                    cumulative[k] = total
                target, pick = np.random.random() * total, 0  # noqa: NPY002
                while cumulative[pick] < target:
                    pick += 1
                classes[row, column] = pick
    return classes


def potts_energy(classes, gray, means, sigma, coupling, neighbors=8):
    """The energy per pixel that `Annealing.energies` reports, with free edges."""
    unlike = (classes[1:] != classes[:-1]).sum() + (classes[:, 1:] != classes[:, :-1]).sum()
    if neighbors == 8:
        unlike += (classes[1:, 1:] != classes[:-1, :-1]).sum() + (classes[1:, :-1] != classes[:-1, 1:]).sum()
    return float((((gray - means[classes]) ** 2).sum() / (2 * sigma**2) + coupling * unlike) / gray.size)


def alpha_expansion(gray, means, sigma, coupling):
    """PyMaxflow's alpha-expansion to convergence, with 4 neighbours: classes and energy per pixel."""
    from maxflow.fastmin import aexpansion_grid

    costs = (gray[..., None].astype(float) - means) ** 2 / (2 * sigma**2)
    classes = aexpansion_grid(costs, coupling * (1 - np.eye(len(means))))
    return classes, potts_energy(classes, gray, means, sigma, coupling, neighbors=4)


def same_problem(annealing):
    """The `means`, `sigma` and `coupling` that a result of `denoise` used, to hand to the functions above."""
    return annealing.means[:, 0], float(np.sqrt(annealing.variances[0, 0])), annealing.coupling
