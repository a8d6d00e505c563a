"""Log-probabilities from another toolkit: one row per token, or the paper's one row per span."""

import polars as pl

from probes_py.ingest.rows import refuse_first, refuse_repeated_ids, require_column
from probes_py.ingest.sheet import LINE, Sheet

SPAN_COLUMNS = ("hidden_text", "mean_nll_clean", "mean_nll_masked", "mean_nll_silent")
_REQUIRED = ("probe", "audio", "span_start", "span_end", "char_start", "char_end", "logprob")
_MASKED_CONDITION = "mask-number"
_ATTEMPT = ["corpus", "model", "run_id", "clip_id"]


def likelihood_rows(sheet: Sheet, rows: pl.DataFrame, condition: str | None) -> pl.DataFrame:
    if "mean_nll_masked" in rows.columns:
        rows = _from_spans(sheet, rows)
    for name in _REQUIRED:
        require_column(sheet, rows, name)
        refuse_first(sheet, rows, pl.col(name).is_null(), f"the row has no {name}.")
    is_masked = pl.col("probe") == "masked"
    defaults = {
        "item_id": pl.format("{}-{}", "span_start", "span_end"),
        "reading": pl.lit("reference"),
        "method": pl.lit("token"),
        "token_index": pl.col(LINE),
        "span_chars": pl.col("span_end") - pl.col("span_start"),
        "condition": pl.lit(condition)
        if condition
        else pl.when(is_masked).then(pl.lit(_MASKED_CONDITION)).otherwise(pl.lit("original")),
    }
    if not rows.select(is_masked.all()).item():
        for name in ("item_id", "reading"):
            require_column(sheet, rows, name)
    rows = rows.with_columns(
        pl.col(name).fill_null(value) if name in rows.columns else value.alias(name)
        for name, value in defaults.items()
    )
    is_positive = (pl.col("logprob") > 1e-4) & (pl.col("method") == "token")
    refuse_first(sheet, rows, is_positive, "logprob is positive. Give log p, not its negative.")
    refuse_first(sheet, rows, pl.col("span_chars") < 1, "the span has no characters.")
    token = [*_ATTEMPT, "condition", "probe", "item_id", "reading", "audio", "token_index"]
    refuse_repeated_ids(sheet, rows, token, "Each token may be given once.")
    return rows


def _from_spans(sheet: Sheet, rows: pl.DataFrame) -> pl.DataFrame:
    for name in ("hidden_text", "n_tokens", "mean_nll_silent"):
        require_column(sheet, rows, name)
    means = [name for name in SPAN_COLUMNS[1:] if name in rows.columns]
    length = pl.col("hidden_text").str.len_chars()
    return (
        rows.with_columns(item_id=pl.int_range(pl.len()).over(_ATTEMPT).cast(pl.String))
        .unpivot(
            means, index=pl.selectors.exclude(means), variable_name="heard", value_name="mean_nll"
        )
        .drop_nulls("mean_nll")
        .with_columns(
            probe=pl.lit("masked"),
            audio=pl.col("heard").str.strip_prefix("mean_nll_"),
            text="hidden_text",
            span_start=0,
            span_end=length,
            char_start=0,
            char_end=length,
            logprob=-pl.col("mean_nll") * pl.col("n_tokens"),
        )
    )


def with_other_conditions(rows: pl.DataFrame, landed: pl.DataFrame) -> pl.DataFrame:
    """A run's scores are one file, and landing one condition must not replace the others."""
    others = landed.filter(~pl.col("condition").is_in(rows["condition"].unique().to_list()))
    return pl.concat([rows, others], how="diagonal_relaxed")
