"""Masked recovery and audio lift."""

import duckdb

from probes_py.summary.text import NOTHING, print_table, share
from probes_py.warehouse.database import Row, rows

_MEANINGS = [
    "recovered: how often the model writes a word that was cut from the audio, beside how often "
    "it writes it when audible. Context lets an honest model guess some.",
    "lift: how much the masked audio, against silence, raises the hidden word, in nats per "
    "character. Zero is not the null, so compare with a control.",
]


def lift_cell(row: Row) -> str:
    if row["lift"] is None:
        return NOTHING
    bounds = (
        "no interval" if row["lift_lo"] is None else f"{row['lift_lo']:.2f}, {row['lift_hi']:.2f}"
    )
    return f"{row['lift']:+.2f} [{bounds}] n={row['n_spans']}"


def print_audio(connection: duckdb.DuckDBPyConnection, corpus: str) -> list[str]:
    found = rows(
        connection,
        """select * from masked_recovery full join (
            select corpus, condition, model, n as n_spans, lift, lift_lo, lift_hi, method
            from audio_lift where probe = 'masked'
        ) using (corpus, condition, model)
        where corpus = ? order by condition, recovery_rate desc, model""",
        [corpus],
    )
    if not found:
        return []
    print()
    names = ("n_recovered", "n", "wilson_lo", "wilson_hi")
    print_table(
        ["condition", "model", "recovered when masked", "when audible", "lift"],
        [
            [
                row["condition"],
                row["model"],
                *(share(*(row[part + name] for name in names)) for part in ("", "unmasked_")),
                lift_cell(row) + (" (CTC)" if row["method"] == "sequence_difference" else ""),
            ]
            for row in found
        ],
    )
    return _MEANINGS
