"""A file of predictions, as the runs that it holds."""

from collections.abc import Iterator

import polars as pl

from probes_py.ingest.discovery import Source
from probes_py.ingest.options import IngestOptions
from probes_py.ingest.rows import refuse_first, refuse_repeated_ids, require_column, typed_rows
from probes_py.ingest.sheet import Sheet
from probes_py.workspace.landing import Key
from probes_py.workspace.schemas import DEFAULT_RUN, SCHEMAS

_RUN = ["corpus", "model", "run_id"]


def prediction_runs(
    sheet: Sheet, source: Source, options: IngestOptions
) -> Iterator[tuple[Key, pl.DataFrame]]:
    rows = typed_rows(sheet, options, SCHEMAS["predictions"].names, "hypothesis")
    require_column(sheet, rows, "hypothesis")
    rows = _with_run_names(sheet, rows, source, options)
    rows = _with_status(rows)
    refuse_repeated_ids(
        sheet,
        rows,
        [*_RUN, "clip_id", "repeat_index"],
        "Remove one row, or tell them apart with a run_id or repeat_index column.",
    )
    for (corpus, model, run_id), run in rows.group_by(_RUN, maintain_order=True):
        yield Key("predictions", corpus, model, options.condition, run_id), run


def _with_run_names(
    sheet: Sheet, rows: pl.DataFrame, source: Source, options: IngestOptions
) -> pl.DataFrame:
    """A flag beats a column, and a column beats the file's name."""
    for name, flag, fallback in [
        ("corpus", options.corpus, source.corpus),
        ("model", options.model, source.model),
        ("run_id", options.run_id, DEFAULT_RUN),
        ("repeat_index", None, 0),
    ]:
        if name not in rows.columns or rows[name].is_null().all():
            rows = rows.with_columns(pl.lit(flag or fallback).alias(name))
        elif flag:
            if name != "corpus":
                problem = f"the file has more than one {name}, so it cannot land under one name."
                refuse_first(sheet, rows, pl.col(name) != pl.col(name).first(), problem)
            rows = rows.with_columns(pl.lit(flag).alias(name))
        else:
            refuse_first(sheet, rows, pl.col(name).is_null(), f"the row has no {name}.")
    return rows


def _with_status(rows: pl.DataFrame) -> pl.DataFrame:
    given = pl.col("status").fill_null("ok") if "status" in rows.columns else pl.lit("ok")
    is_missing = (given == "ok") & pl.col("hypothesis").is_null()
    return rows.with_columns(status=pl.when(is_missing).then(pl.lit("missing")).otherwise(given))
