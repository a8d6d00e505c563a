"""The Arrow functions that the SQL models call. No public table needs one to be read."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from probes_py.text import distances
from probes_py.text.normalizers import Normalize, Normalizer

_EDITS = ("substitutions", "deletions", "insertions")


def register_functions(
    connection: duckdb.DuckDBPyConnection, normalizers: Iterable[Normalizer]
) -> None:
    by_version: dict[str, Normalize] = {}
    for normalizer in normalizers:
        by_version[normalizer.version] = normalizer.load()
        if normalizer.name == "whisper":
            repaired = replace(normalizer, name="whisper-repaired")
            by_version[f"repair of {normalizer.version}"] = repaired.load()

    def normalize(versions: pa.Array, texts: pa.Array) -> pa.Array:
        pairs = zip(_strings(versions), _strings(texts), strict=True)
        return pa.array([_attempt(by_version[name], text) for name, text in pairs], pa.string())

    functions: list[tuple[str, Callable[..., pa.Array], list[Any], Any]] = [
        ("asr_normalize", normalize, ["varchar", "varchar"], "varchar"),
        ("asr_char_distance", _char_distance, ["varchar", "varchar"], "int"),
        (
            "asr_word_edits",
            _word_edits,
            ["varchar", "varchar"],
            "struct(substitutions int, deletions int, insertions int)",
        ),
    ]
    for name, function, parameters, result in functions:
        # "special" lets a function return NULL. The models never pass it one.
        options: dict[str, Any] = {"type": "arrow", "null_handling": "special"}
        connection.create_function(name, function, parameters, result, **options)


def _strings(column: pa.Array) -> list[str]:
    # Several times faster than to_pylist.
    return column.to_numpy(zero_copy_only=False).tolist()


def _attempt(normalize: Normalize, text: str) -> str | None:
    try:
        return normalize(text)
    except ValueError:
        # Whisper's normaliser raises on a number of thousands of digits; data_issues lists it.
        return None


def _char_distance(references: pa.Array, hypotheses: pa.Array) -> pa.Array:
    return pa.array(distances.distances(_strings(references), _strings(hypotheses)))


def _word_edits(references: pa.Array, hypotheses: pa.Array) -> pa.Array:
    counts = list(map(distances.word_edits, _strings(references), _strings(hypotheses)))
    columns = np.array(counts, dtype=np.int32).reshape(-1, len(_EDITS)).T
    return pa.StructArray.from_arrays(list(columns), names=_EDITS)
