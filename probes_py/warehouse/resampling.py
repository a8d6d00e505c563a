"""The bootstrap's draws, and each replicate's sums and ratio. SQL makes the intervals."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from threading import Lock

import numpy as np
from numpy.typing import NDArray

_REPLICATES_AT_ONCE = 200
# Few enough for the hash to work within the processor's cache.
_DRAWS_AT_ONCE = 15_000
_drawing = Lock()


def _md5_words(texts: Iterable[str]) -> NDArray[np.uint32]:
    return np.array([int(hashlib.md5(t.encode()).hexdigest()[:8], 16) for t in texts], np.uint32)


@lru_cache(4)
def _replicate_keys(seed: int, n_replicates: int) -> NDArray[np.uint32]:
    return _md5_words(f"{seed}:replicate:{replicate}" for replicate in range(n_replicates))


def _times_drawn(replicate_keys: NDArray[np.uint32], draw_keys: NDArray[np.uint32]) -> NDArray:
    # MurmurHash3's finaliser. No library's generator promises the same digits in every version.
    x: NDArray = replicate_keys[:, None] ^ draw_keys
    # In place, because making each result's array would take longer than filling it.
    for shift, factor in [(16, 0x85EBCA6B), (13, 0xC2B2AE35)]:
        x ^= x >> shift
        x *= np.uint32(factor)
    x ^= x >> 16
    n_replicates, n_blocks = x.shape
    blocks = np.multiply(x, n_blocks, dtype=np.int64)
    blocks >>= 32
    blocks += n_blocks * np.arange(n_replicates)[:, None]
    return np.bincount(blocks.ravel(), minlength=x.size).reshape(x.shape)


def weights(seed: int, n_replicates: int, strata: tuple[int, ...]) -> NDArray[np.uint16]:
    """How often each replicate draws each block. `strata` has each block's stratum, in order."""
    # Two steps often ask for the same draws at once.
    with _drawing:
        return _weights(seed, n_replicates, strata)


@lru_cache(8)
def _weights(seed: int, n_replicates: int, strata: tuple[int, ...]) -> NDArray[np.uint16]:
    result = np.empty((n_replicates, len(strata)), np.uint16)
    replicate_keys, first = _replicate_keys(seed, n_replicates), 0
    for stratum, n_blocks in Counter(strata).items():
        draw_keys = _md5_words(f"{seed}:draw:{stratum}:{draw}" for draw in range(n_blocks))
        for part in _parts(n_replicates, 1 + _DRAWS_AT_ONCE // n_blocks):
            result[part, first : first + n_blocks] = _times_drawn(replicate_keys[part], draw_keys)
        first += n_blocks
    return result


def resampled_sums(drawn: NDArray[np.uint16], values: NDArray[np.float64]) -> NDArray[np.float64]:
    """By series and replicate. The values are whole numbers, so every sum is exact."""
    return np.hstack([values @ drawn[part].T.astype(np.float64) for part in _parts(len(drawn))])


def sorted_ratios(
    drawn: NDArray[np.uint16], numerators: NDArray[np.float64], denominators: NDArray[np.float64]
) -> list[NDArray[np.float64]]:
    """Each series' replicates, without those whose denominator is zero."""
    # Most series share their denominators: the corpus's words.
    places: dict[bytes, int] = {}
    place = [places.setdefault(row.tobytes(), len(places)) for row in denominators]
    sums = resampled_sums(drawn, np.vstack([numerators, *map(np.frombuffer, places)]))
    above, below = np.split(sums, [len(numerators)])
    is_kept = below != 0
    return [
        np.sort(row[is_kept[at]] / below[at][is_kept[at]])
        for row, at in zip(above, place, strict=True)
    ]


def _parts(n_replicates: int, step: int = _REPLICATES_AT_ONCE) -> list[slice]:
    return [slice(start, start + step) for start in range(0, n_replicates, step)]
