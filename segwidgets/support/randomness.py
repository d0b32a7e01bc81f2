"""Random numbers for kernels: a hash of (key, position), so that loops vectorise and threads agree."""

from typing import Any

import numpy as np

from .kernels import inline
from .lanes import WIDTH, convert, load

Seed = int | np.random.Generator | None

_COUNTING = np.arange(WIDTH, dtype=np.uint32)


@inline
def random_bits(key: int, position: int) -> np.uint32:
    """32 random bits for one position. Draw a fresh 64-bit `key` for every pass over the positions."""
    # numba widens every sum and product to 64 bits; the casts keep the vector lanes narrow.
    bits = np.uint32(np.uint32(position) * np.uint32(0x9E3779B1) + np.uint32(key))
    bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(16))) * np.uint32(0x21F0AAAD))
    bits = np.uint32(bits ^ np.uint32(key >> 32))
    bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(15))) * np.uint32(0x735A2D97))
    return np.uint32(bits ^ (bits >> np.uint32(15)))


@inline
def random_fraction(key: int, position: int) -> np.float32:
    """Uniform on [0, 1)."""
    return np.float32(np.int32(random_bits(key, position) >> np.uint32(8))) * np.float32(2.0**-24)


@inline
def random_fractions(key: int, first: int) -> Any:
    """`random_fraction` of `WIDTH` positions from `first` on, as lanes."""
    bits = (load(_COUNTING, 0) + first) * 0x9E3779B1 + key
    bits = (bits ^ (bits >> 16)) * 0x21F0AAAD ^ (key >> 32)
    bits = (bits ^ (bits >> 15)) * 0x735A2D97
    return convert((bits ^ (bits >> 15)) >> 8, np.float32) * 2.0**-24


def draw_keys(rng: np.random.Generator, count: int) -> np.ndarray:
    """Keys for `count` passes."""
    return rng.integers(2**63, size=count)
