"""Giving a run's rows the ids of the corpus's clips, where equal ids do not do it."""

from pathlib import PureWindowsPath

import polars as pl

from probes_py.errors import InputError
from probes_py.ingest.joins import single_spaced

_AUDIO_SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".m4a", ".sph", ".mp4", ".webm")


def _stem(clip_id: str) -> str:
    path = PureWindowsPath(clip_id)
    return path.stem if path.suffix.lower() in _AUDIO_SUFFIXES else path.name


def with_known_ids(
    rows: pl.DataFrame, clips: pl.DataFrame, id_match: str, source: str
) -> pl.DataFrame:
    """sclite matches ids ignoring case, and Whisper names a file after the audio's stem."""
    fold = str.casefold if id_match == "ignoring case" else _stem
    exact = set(clips["clip_id"])
    known: dict[str, list[str]] = {}
    for clip_id in clips["clip_id"]:
        known.setdefault(fold(clip_id), []).append(clip_id)

    renamed: dict[str, str] = {}
    taken: dict[str, str] = {}
    for clip_id in rows["clip_id"].unique(maintain_order=True):
        found = [clip_id] if clip_id in exact else known.get(fold(clip_id), [clip_id])
        if len(found) > 1 or found[0] in taken:
            first, second = found[:2] if len(found) > 1 else (taken[found[0]], clip_id)
            raise InputError(
                f"{source}: ids are matched {id_match}, so {first!r} and {second!r} cannot be told "
                "apart. Rename one."
            )
        renamed[clip_id], taken[found[0]] = found[0], clip_id
    return rows.with_columns(pl.col("clip_id").replace(renamed))


def joined_on_reference(rows: pl.DataFrame, clips: pl.DataFrame, source: str) -> pl.DataFrame:
    """By reference and duration. Rows that tie pair in file order, and a row left over is kept."""
    if rows["reference"].is_null().any():
        raise InputError(f"--join-on reference needs a reference in every row of {source}.")
    is_timed = all(frame["duration_s"].is_not_null().all() for frame in (rows, clips))
    key = {
        "text_key": single_spaced(pl.col("reference")),
        "time_key": (pl.col("duration_s") * 100).round().cast(pl.Int64) if is_timed else pl.lit(0),
    }
    turn = pl.int_range(pl.len())
    known = clips.with_columns(**key).select(*key, turn=turn.over(*key), known_id="clip_id")
    joined = (
        rows.with_columns(**key)
        .with_columns(turn=turn.over(*key, "repeat_index"))
        .join(known, on=[*key, "turn"], how="left", maintain_order="left")
    )
    if joined["known_id"].is_null().all():
        raise InputError(f"No row of {source} has the reference and duration of a landed clip.")
    return joined.with_columns(
        clip_id=pl.coalesce("known_id", pl.col("clip_id") + " (no such reference)"),
        is_unmatched=pl.col("known_id").is_null(),
    )
