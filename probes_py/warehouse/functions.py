"""The Arrow functions that the SQL models call. No public table needs one to be read."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from statistics import NormalDist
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
    by_version = {"none": Normalizer("none").load(), "unicode": Normalizer("unicode").load()}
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
        ("asr_word_distance", _word_distance, ["varchar", "varchar"], "int"),
        ("asr_compound_distance", _compound_distance, ["varchar", "varchar"], "int"),
        ("asr_tally", _tally, ["int[]"], "double[]"),
        ("asr_normal_quantile", _normal_quantile, ["double"], "double"),
        ("asr_t_test", _t_test, ["double", "bigint"], "double"),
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


def _word_distance(references: pa.Array, hypotheses: pa.Array) -> pa.Array:
    words = [list(map(str.split, _strings(texts))) for texts in (references, hypotheses)]
    return pa.array(distances.distances(*words))


def _compound_distance(references: pa.Array, hypotheses: pa.Array) -> pa.Array:
    pairs = _strings(references), _strings(hypotheses)
    return pa.array(map(distances.compound_distance, *pairs), pa.int32())


def _tally(lists: pa.Array) -> pa.Array:
    """For each list of n numbers below n, how often each of 0 to n - 1 is in it."""
    lists = lists.combine_chunks() if isinstance(lists, pa.ChunkedArray) else lists
    lengths = lists.value_lengths().to_numpy()
    offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    places = lists.flatten().to_numpy() + np.repeat(offsets[:-1], lengths)
    return pa.ListArray.from_arrays(offsets, np.bincount(places, minlength=offsets[-1]) * 1.0)


def _t_test(statistics: pa.Array, degrees_of_freedom: pa.Array) -> pa.Array:
    """Both tails of Student's t distribution, which DuckDB lacks."""
    from scipy.special import stdtr

    return pa.array(2 * stdtr(np.asarray(degrees_of_freedom), -np.asarray(statistics)))


def _normal_quantile(probabilities: pa.Array) -> pa.Array:
    return pa.array(map(NormalDist().inv_cdf, probabilities.to_pylist()), pa.float64())
