"""accept-ref, as `ref-disagreement` prints and saves it."""

from typing import Any

from probes_py.summary.text import print_notes, print_table, share
from probes_py.warehouse.database import Row, connect, rows
from probes_py.workspace import Workspace

ACCEPT_REF_MEANING = (
    "accept-ref: where the panel agrees that the reference is wrong, how often the model writes "
    "the reference anyway. High means that it follows the reference beyond the audio, or hears "
    "better than the panel. It does not prove training on the test set."
)
PANEL_MEANING = (
    "* marks a panel member. It helped to choose the edits, so its own rate is low by "
    "construction; the loo_ columns of accept_ref score it against the other members."
)
_SPARSE = "The edits are sparse, so a high rate may show skill: a panel can mishear together."


def accept_ref_cell(row: Row, prefix: str = "") -> str:
    names = ("n_ref", "n_eligible", "wilson_lo", "wilson_hi")
    return share(*(row[prefix + name] for name in names))


def marked_name(row: Row) -> str:
    return row["model"] + (" *" if row["in_panel"] else "")


def print_accept_ref(workspace: Workspace) -> None:
    with connect(workspace) as connection:
        models = rows(connection, "from accept_ref order by accept_ref desc nulls last, model")
    first = models[0]
    density = first["edits_per_1000_words"] or 0
    print(f"{first['n_edits']:,} edits, {density:.1f} per 1,000 words\n")
    print_table(
        ["model", "accept-ref [95%]", "against the other members"],
        [[marked_name(row), accept_ref_cell(row), accept_ref_cell(row, "loo_")] for row in models],
    )
    notes = [ACCEPT_REF_MEANING]
    notes += [PANEL_MEANING] if any(row["in_panel"] for row in models) else []
    print_notes(notes + ([_SPARSE] if first["edits_are_sparse"] else []))


def as_json(workspace: Workspace) -> dict[str, Any]:
    with connect(workspace) as connection:
        [corpus] = rows(connection, "from corpora")
        rates = rows(
            connection,
            """select model, accept_ref as rate, n_ref, n_eligible, wilson_lo as lo, wilson_hi as hi
            from accept_ref order by model""",
        )
        edits = rows(
            connection,
            """select edits.clip_id, edits.kind, position, ref_index, text, n_panel_agree, n_panel,
                consensus_cer,
                map_from_entries(list((model, verdict) order by model)) as verdict
            from edits join edit_verdicts using (edit_id)
            group by all order by edits.clip_id, ref_index, edits.kind""",
        )
    return {
        "n_clips": corpus["n_clips"],
        "panel": corpus["panel"].split(", ") if corpus["panel"] else [],
        "n_edits": len(edits),
        "params": {name: corpus[name] for name in ("majority", "min_run_len", "include_middle")},
        "accept_ref": {rate.pop("model"): rate for rate in rates},
        "edits": edits,
    }
