"""Error rates, latency, and what limits them."""

import duckdb

from probes_py.summary.text import NOTHING, interval, percent, print_table
from probes_py.warehouse.database import Row, rows


def wer_cell(row: Row) -> str:
    if row["wer"] is None:
        return NOTHING
    return f"{percent(row['wer'], 2)} {interval(row['wer_lo'], row['wer_hi'], 2)}"


def overlap_notes(corpus: str, models: list[Row]) -> list[str]:
    return [
        f"{row['model']} declares {row['training_overlap']} training overlap with {corpus}."
        for row in models
        if row["training_overlap"] in ("possible", "known")
    ]


def plan_notes(connection: duckdb.DuckDBPyConnection) -> list[str]:
    return [
        f"Amended on {row['date']} ({row['changes']}): {row['reason']}"
        if row["amendment"]
        else f"The plan was locked on {row['date']}."
        for row in rows(connection, "from plan_history order by amendment")
    ]


def print_latency(connection: duckdb.DuckDBPyConnection, corpus: str) -> list[str]:
    query = "from latency where corpus = ? order by host, measure, p50_s, model"
    found = rows(connection, query, [corpus])
    if not found:
        return []
    print()
    names = ["host", "measure", "model", "n", "n_failed"]
    print_table(
        [*names[:3], "times", "failed", "p50", "p95"],
        [[*map(row.get, names), seconds(row["p50_s"]), seconds(row["p95_s"])] for row in found],
    )
    return [
        "p50, p95: latency on one host. p95 needs 20 times. A timeout counts as slower than any "
        "finished attempt, and a percentile among timeouts is not given."
    ]


def seconds(value: float | None) -> str:
    return NOTHING if value is None else f"{value:.3f} s"
