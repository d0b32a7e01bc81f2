"""Gibbs and Metropolis sweeps over a lattice, in a layout that lets the processor update many sites at once.

Sites are stored in four planes, by the parity of their row and column. No two sites of a plane are
neighbours, so updating a whole plane at once is exactly the same as updating its sites one by one, and
each neighbour lies at a fixed distance in memory. A sweep is one *turn* for each plane. On a ring of odd
length the first and last sites share a plane although they touch, so the last gets a turn of its own.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..support.checks import one_of
from ..support.kernels import inline, kernel
from ..support.randomness import random_fraction
from ..support.threads import in_parts
from .neighborhoods import neighborhood

RULES = ("gibbs", "metropolis")
NO_CLASS = 255
SITES_WORTH_THREADS = 2_000_000
_CHUNK = 128  # Sites updated together. A fixed length leaves loops no remainder, and stays in the cache.
_ENERGY_UNIT = 2.0**-16  # Energy is summed in whole units, so that the order of the sum does not matter.
_NEVER = 255
_OFFSETS = {4: neighborhood(1).tolist() * 2, 8: neighborhood(2).tolist()}

# Unsigned indexes spare numba its test for negative ones, which would stop loops vectorising.
_at = np.uint64


class Lattice:
    """The four planes of one lattice. `cells` holds a byte per site, and `outside` beyond free edges."""

    def __init__(self, shape: tuple[int, ...], neighbors: int, periodic: bool, outside: int) -> None:
        height, width = self.shape = shape
        self.neighbors = one_of("neighbors", neighbors, (4, 8))
        # Kernels always read eight neighbours. Four are read twice, at half the weight.
        self.weight = neighbors / 8
        # Closing a ring of one or two sites would make no new pair.
        self.wraps = (periodic and height > 2, periodic and width > 2)
        self._stride = width // 2 + 2
        self._plane = ((height // 2 + 2) * self._stride // _CHUNK + 2) * _CHUNK
        self.cells = np.full(4 * self._plane, outside, np.uint8)

        row_turns, rows = _turns_along(height, self.wraps[0])
        column_turns, columns = _turns_along(width, self.wraps[1])
        self._turns = np.full_like(self.cells, _NEVER)
        self.pack(3 * row_turns[:, None] + column_turns, self._turns)
        # One row for each turn: its number, its first cell, how many chunks follow, its eight neighbours.
        plan = []
        for row in rows:
            for column in columns:
                first = self._cell(row, column)
                last = first + (height - 1 - row) // 2 * self._stride + (width - 1 - column) // 2
                around = [self._cell(row + down, column + right) for down, right in _OFFSETS[neighbors]]
                turn = 3 * int(row_turns[row]) + int(column_turns[column])
                plan.append([turn, first, (last - first) // _CHUNK + 1, *around])
        self._plan = np.array(plan, np.uint64)
        self._ghosts = self._find_ghosts() if any(self.wraps) else np.empty((0, 2), np.uint64)

    def _cell(self, row: Any, column: Any) -> Any:
        return (row % 2 * 2 + column % 2) * self._plane + (row // 2 + 1) * self._stride + column // 2 + 1

    def _find_ghosts(self) -> np.ndarray:
        """Pairs of a cell just beyond a periodic edge and the site that it stands for."""
        height, width = self.shape
        down = np.arange(-self.wraps[0], height + self.wraps[0])
        across = np.arange(-self.wraps[1], width + self.wraps[1])
        sides = [(-1, across), (height, across)] * self.wraps[0] + [(down, -1), (down, width)] * self.wraps[1]
        pairs = [np.c_[self._cell(row, col), self._cell(row % height, col % width)] for row, col in sides]
        return np.concatenate(pairs).astype(np.uint64)

    def pack(self, values: np.ndarray, cells: np.ndarray) -> None:
        """Copy a picture into planes."""
        _shuffle(values, cells, self._stride, True)

    def unpack(self, values: np.ndarray) -> None:
        """Copy `cells` into a picture."""
        _shuffle(values, self.cells, self._stride, False)

    def sweep(self, loop: Callable[..., Any], effort: int, *arguments: Any) -> list[Any]:
        """Run one of the kernels below, which costs `effort` Ising updates a site; list what it returns."""
        chunks, work = self._plane // _CHUNK, self.shape[0] * self.shape[1] * effort
        if work < SITES_WORTH_THREADS:
            return [loop(0, chunks, self.cells, self._turns, self._plan, self._ghosts, *arguments)]
        results = []
        for turn in self._plan:
            self.cells[self._ghosts[:, 0]] = self.cells[self._ghosts[:, 1]]
            layout = self.cells, self._turns, turn[None], self._ghosts[:0]
            results += in_parts(loop, int(turn[2]), work // 10, *layout, *arguments)
        return results


def _turns_along(length: int, wraps: bool) -> tuple[np.ndarray, list[int]]:
    """Turn 0, 1 or 2 for each position along an axis, and the first position that has each turn."""
    turns = np.zeros(length, np.uint8)
    turns[1::2] = 1
    if wraps and length % 2:
        turns[-1] = 2
        return turns, [0, 1, length - 1]
    return turns, [0, 1][:length]


def coldness(temperature: float) -> float:
    """1 / T in the base 2 that the kernels use, kept finite at T = 0."""
    return 1.4426950408889634 / max(temperature, 1e-20)


@kernel
def _shuffle(values: np.ndarray, cells: np.ndarray, stride: int, inward: bool) -> None:
    height, width = values.shape
    plane = cells.size // 4
    for row in range(height):
        even = _at(row % 2 * 2 * plane + (row // 2 + 1) * stride + 1)
        odd, line = even + _at(plane), values[row]
        if inward:
            for j in range(_at(width // 2)):
                cells[even + j], cells[odd + j] = line[j + j], line[j + j + _at(1)]
            cells[even + _at((width - 1) // 2)] = line[(width - 1) // 2 * 2]
        else:
            for j in range(_at(width // 2)):
                line[j + j], line[j + j + _at(1)] = cells[even + j], cells[odd + j]
            line[(width - 1) // 2 * 2] = cells[even + _at((width - 1) // 2)]


@inline
def _power_of_two(exponent: np.float32) -> np.float32:
    """``2 ** exponent`` within 4 parts in a million, for exponents up to 60. Unlike `exp`, it vectorises."""
    exponent = exponent if exponent > np.float32(-60) else np.float32(-60)
    # Adding 1.5 * 2**23 rounds to a whole number, and leaves that number in the float's lowest bits.
    whole = np.float32(exponent + np.float32(12582912))
    part = exponent - (whole - np.float32(12582912))
    power = np.float32(0.05590648) + part * np.float32(0.00958287)
    power = np.float32(0.24024099) + part * power
    power = np.float32(0.69312419) + part * power
    power = np.float32(np.float32(1) + part * power)
    return np.int32(power.view(np.int32) + (whole.view(np.int32) << 23)).view(np.float32)


@inline
def _copy_ghosts(cells: np.ndarray, ghosts: np.ndarray) -> None:
    for ghost in range(len(ghosts)):
        cells[ghosts[ghost, 0]] = cells[ghosts[ghost, 1]]


@inline
def _around(plan: np.ndarray, row: int, shift: np.uint64) -> tuple[Any, ...]:
    """Where the eight neighbours of a chunk start."""
    return (
        plan[row, 3] + shift, plan[row, 4] + shift, plan[row, 5] + shift, plan[row, 6] + shift,
        plan[row, 7] + shift, plan[row, 8] + shift, plan[row, 9] + shift, plan[row, 10] + shift,
    )  # fmt: skip


@kernel
def sweep_spins(
    start: int, stop: int, cells: np.ndarray, turns: np.ndarray, plan: np.ndarray, ghosts: np.ndarray,
    keys: np.ndarray, coupling: float, field: float, cold: float, metropolis: bool,
) -> None:  # fmt: skip
    """One Ising sweep for each key. Cells are signed bytes: +1, -1, and 0 outside."""
    pull, push, scale = np.float32(coupling), np.float32(field), np.float32(-2 * cold)
    for key in keys:
        for row in range(len(plan)):
            _copy_ghosts(cells, ghosts)
            turn, shift = np.uint8(plan[row, 0]), _at(start * _CHUNK)
            first = plan[row, 1] + shift
            a, b, c, d, e, f, g, h = _around(plan, row, shift)
            for j in range(_at(max(min(stop, np.int64(plan[row, 2])) - start, 0) * _CHUNK)):
                total = cells[a + j] + cells[b + j] + cells[c + j] + cells[d + j]
                total += cells[e + j] + cells[f + j] + cells[g + j] + cells[h + j]
                spin = np.int8(cells[first + j])
                # A flip changes Eq. 2 by 2 * spin * (coupling * total + field).
                exponent = (pull * np.float32(np.int8(total)) + push) * np.float32(spin) * scale
                odds = _power_of_two(exponent if exponent < np.float32(60) else np.float32(60))
                # Gibbs flips with chance odds / (1 + odds). Metropolis proposes a flip half of the time.
                gibbs, larger = np.float32(1) + odds, odds if odds > np.float32(1) else np.float32(1)
                chance = random_fraction(key, first + j) + np.float32(2.0**-25)
                flips = chance * (larger + larger if metropolis else gibbs) <= odds
                cells[first + j] = -spin if flips & (turns[first + j] == turn) else spin


@kernel
def sweep_classes(
    start: int, stop: int, cells: np.ndarray, turns: np.ndarray, plan: np.ndarray, ghosts: np.ndarray,
    key: int, data: np.ndarray, model: np.ndarray, coupling: float, cold: float, rule: int,
) -> tuple[float, int]:  # fmt: skip
    """One Potts sweep; returns the change in energy and how many sites changed.

    Class k costs ``offset + precision * (value - mean) ** 2`` in each channel of `data`, with
    ``model[k, channel] = mean, precision, offset``. `rule` indexes `RULES`; 2 takes the cheapest class.
    """
    n_classes, n_channels = len(model), len(data)
    work = np.empty((2 * n_classes + 4) * _CHUNK, np.float32)
    alike, picks = np.empty(_CHUNK, np.uint8), np.empty(_CHUNK, np.uint8)
    LOW, OLD, NEW, SUM = _at(0), _at(_CHUNK), _at(2 * _CHUNK), _at(3 * _CHUNK)
    pull, scale = np.float32(coupling), np.float32(cold)
    energy, changed = 0.0, 0
    for row in range(len(plan)):
        _copy_ghosts(cells, ghosts)
        turn = np.uint8(plan[row, 0])
        for chunk in range(start, min(stop, np.int64(plan[row, 2]))):
            first = plan[row, 1] + _at(chunk * _CHUNK)
            a, b, c, d, e, f, g, h = _around(plan, row, _at(chunk * _CHUNK))
            for j in range(_at(_CHUNK)):
                work[LOW + j], work[OLD + j], work[SUM + j] = np.inf, 0, 0
            for k in range(n_classes):
                this, COST = np.uint8(k), _at((4 + k) * _CHUNK)
                for j in range(_at(_CHUNK)):
                    count = (cells[a + j] == this) + (cells[b + j] == this) + (cells[c + j] == this)
                    count += (cells[d + j] == this) + (cells[e + j] == this) + (cells[f + j] == this)
                    alike[j] = count + (cells[g + j] == this) + (cells[h + j] == this)
                mean, precision, offset = model[k, 0, 0], model[k, 0, 1], model[k, 0, 2]
                for j in range(_at(_CHUNK)):
                    gap = data[0, first + j] - mean
                    work[COST + j] = offset + precision * gap * gap - pull * np.float32(alike[j])
                for channel in range(1, n_channels):
                    mean, precision = model[k, channel, 0], model[k, channel, 1]
                    for j in range(_at(_CHUNK)):
                        gap = data[channel, first + j] - mean
                        work[COST + j] += precision * gap * gap
                for j in range(_at(_CHUNK)):
                    cost, low, old = work[COST + j], work[LOW + j], work[OLD + j]
                    work[LOW + j] = cost if cost < low else low
                    work[OLD + j] = cost if cells[first + j] == this else old
            if rule == 0:
                for k in range(n_classes):
                    COST, BELOW = _at((4 + k) * _CHUNK), _at((4 + n_classes + k) * _CHUNK)
                    for j in range(_at(_CHUNK)):
                        below = work[SUM + j]
                        work[BELOW + j] = below
                        work[SUM + j] = below + _power_of_two((work[LOW + j] - work[COST + j]) * scale)
                for j in range(_at(_CHUNK)):
                    work[SUM + j] *= np.float32(1) - random_fraction(key, first + j)
                for k in range(n_classes):
                    this, COST, BELOW = np.uint8(k), _at((4 + k) * _CHUNK), _at((4 + n_classes + k) * _CHUNK)
                    for j in range(_at(_CHUNK)):
                        if work[BELOW + j] < work[SUM + j]:
                            picks[j], work[NEW + j] = this, work[COST + j]
            elif rule == 1:
                for j in range(_at(_CHUNK)):
                    k = np.int32(random_fraction(key, first + j) * np.float32(n_classes))
                    cost, old = work[_at((4 + k) * _CHUNK) + j], work[OLD + j]
                    odds = _power_of_two(min((old - cost) * scale, np.float32(0)))
                    accept = np.float32(1) - random_fraction(key, first + j + _at(cells.size)) <= odds
                    picks[j], work[NEW + j] = (np.uint8(k), cost) if accept else (cells[first + j], old)
            else:
                for k in range(n_classes - 1, -1, -1):
                    this, COST = np.uint8(k), _at((4 + k) * _CHUNK)
                    for j in range(_at(_CHUNK)):
                        picks[j] = this if work[COST + j] == work[LOW + j] else picks[j]
                for j in range(_at(_CHUNK)):
                    work[NEW + j] = work[LOW + j]
            units = 0
            for j in range(_at(_CHUNK)):
                current, pick = cells[first + j], picks[j]
                moves = (turns[first + j] == turn) & (pick != current)
                step = (work[NEW + j] - work[OLD + j]) * np.float32(1 / _ENERGY_UNIT)
                units += np.int64(step if moves else np.float32(0))
                changed += moves
                cells[first + j] = pick if moves else current
            energy += units * _ENERGY_UNIT
    return energy, changed
