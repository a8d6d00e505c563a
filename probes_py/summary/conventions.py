"""Switch rates, as `switch-rate` prints and saves them."""

from typing import Any

from probes_py.summary.text import NOTHING, print_notes, print_table, share
from probes_py.warehouse.database import Row, connect, rows
from probes_py.workspace import Workspace

SWITCH_MEANING = (
    "switch rate: where two spellings sound alike (any one, anyone), how often the model picks "
    "the reference's, in its worse arm. A fixed habit scores near 0 and guessing 50%; only a rate "
    "clearly above chance follows the reference."
)


def switch_cell(row: Row | None) -> str:
    if row is None or row["switch_rate"] is None:
        return NOTHING
    cell = share(row["hits"], row["n"], row["wilson_lo"], row["wilson_hi"])
    return cell + (" above chance" if row["follows_reference"] else "")


def _switch_rates(workspace: Workspace, families: list[str]) -> list[Row]:
    with connect(workspace) as connection:
        return rows(
            connection,
            """select rates.*, (
                select list(struct_pack(arm, hits, n) order by arm_position)
                from switch_arms as arms
                where arms.family = rates.family and arms.model = rates.model
            ) as arms
            from switch_rates as rates where list_contains(?, family)
            order by family, switch_rate desc nulls last, model""",
            [families],
        )


def print_switch_rates(workspace: Workspace, families: list[str]) -> None:
    rates = _switch_rates(workspace, families)
    if not rates:
        print("No reference uses a spelling of these families.")
        return
    rated = {row["family"] for row in rates if row["switch_rate"] is not None}
    # When many families are asked for, those with too few clips would bury the rest.
    shown = [row for row in rates if row["family"] in rated or len(families) == 1 or not rated]
    print_table(
        ["family", "model", "switch rate [95%]", "hits by arm"],
        [[row["family"], row["model"], switch_cell(row), row["arm_counts"]] for row in shown],
    )
    notes = [
        SWITCH_MEANING,
        "Text that was normalised before it was saved cannot show conventions.",
    ]
    if unrated := sorted({row["family"] for row in rates} - rated):
        notes.append(f"No rate without two arms of --min-per-arm clips: {', '.join(unrated)}.")
    print_notes(notes)


def as_json(workspace: Workspace, families: list[str]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for row in _switch_rates(workspace, families):
        result.setdefault(row["family"], {})[row["model"]] = {
            "switch": row["switch_rate"],
            "lo": row["wilson_lo"],
            "hi": row["wilson_hi"],
            "limiting_arm": row["limiting_arm"],
            "arms": {arm.pop("arm"): arm for arm in row["arms"]},
        }
    return result
