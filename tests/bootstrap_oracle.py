"""The bootstrap's draws, as the docs define them."""

import hashlib

import numpy as np


def md5(text):
    return hashlib.md5(text.encode()).hexdigest()


def documented_draws(n_blocks, seed=0, stratum=1, replicates=10_000):
    rows = np.array(
        [int(md5(f"{seed}:replicate:{r}")[:8], 16) for r in range(replicates)], np.uint32
    )
    draws = np.array(
        [int(md5(f"{seed}:draw:{stratum}:{d}")[:8], 16) for d in range(n_blocks)], np.uint32
    )
    x = rows[:, None] ^ draws
    x = (x ^ x >> 16) * np.uint32(0x85EBCA6B)
    x = (x ^ x >> 13) * np.uint32(0xC2B2AE35)
    return (x ^ x >> 16).astype(np.int64) * n_blocks >> 32
