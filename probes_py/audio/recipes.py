"""Recipes: steps that alter a clip as it is loaded, so that altered audio is never stored."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from probes_py.audio.samples import (
    AudioError,
    Samples,
    file_digest,
    quantized,
    read_samples,
    rms,
    samples_digest,
)

# {"op": name, ...}, where start and end count samples and end is not included.
Step = dict[str, Any]


def _silence(samples: Samples, start: int, end: int) -> Samples:
    samples[start:end] = 0
    return samples


def _attenuate(samples: Samples, start: int, end: int, db: float) -> Samples:
    samples[start:end] *= 10 ** (-db / 20)
    return samples


def _noise_fill(samples: Samples, start: int, end: int, seed: int) -> Samples:
    samples[start:end] = white_noise(len(samples[start:end]), seed) * rms(samples[start:end])
    return samples


def white_noise(length: int, seed: int) -> Samples:
    # RandomState's stream is frozen across NumPy versions; Generator's is not.
    return np.random.RandomState(seed).standard_normal(length).astype(np.float32)


OPERATIONS: dict[str, Callable[..., Samples]] = {
    "silence": _silence,
    "attenuate": _attenuate,
    "noise_fill": _noise_fill,
}


def apply_steps(samples: Samples, steps: list[Step]) -> Samples:
    samples = samples.copy()
    for step in steps:
        samples = OPERATIONS[step["op"]](samples, **{k: v for k, v in step.items() if k != "op"})
    return quantized(samples)


@dataclass(frozen=True)
class AudioSource:
    """A file, and the recipe if any that alters it."""

    path: Path | None
    steps: str | None = "[]"
    source_sha256: str | None = None
    result_sha256: str | None = None

    def load(self) -> Samples:
        if self.path is None or not self.path.is_file():
            raise AudioError(f"There is no audio file {self.path or 'for this clip'}.")
        if self.steps is None:
            raise AudioError("The published mask has no times, so it cannot be replayed.")
        if self.source_sha256 and file_digest(self.path) != self.source_sha256:
            raise AudioError(f"{self.path} has changed since its recipe was made.")
        samples = apply_steps(read_samples(self.path), json.loads(self.steps))
        if self.result_sha256 and samples_digest(samples) != self.result_sha256:
            raise AudioError(f"The recipe for {self.path} no longer gives the recorded samples.")
        return samples
