"""Answers to lesson 3."""

import numpy as np


# Exercise 3.1
def acceptance(rise, temperature):
    if rise <= 0:
        return 1.0
    return np.exp(-rise / temperature) if temperature > 0 else 0.0


# Exercise 3.2
def class_chances(value, around, levels, sigma, coupling, temperature):
    walls = np.array([sum(other != k for other in around) for k in range(len(levels))])
    energies = (value - levels) ** 2 / (2 * sigma**2) + coupling * walls
    weights = np.exp(-(energies - energies.min()) / temperature)
    return weights / weights.sum()


# Exercise 3.3
def my_schedule(sweeps):
    # Stay where the blotches melt, then cool quickly. The last sweep, at 0, clears the specks.
    cooling = max(sweeps // 5, 2)
    return np.concatenate([np.linspace(1.3, 0.8, sweeps - cooling), np.linspace(0.5, 0, cooling)])
