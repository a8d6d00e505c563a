"""What `panel` prints."""

import shlex

from probes_py.summary.reference_errors import PANEL_MEANING, accept_ref_cell
from probes_py.summary.text import print_notes, print_table, printable
from probes_py.warehouse.database import Row


def print_panels(
    corpus: str, models: list[Row], panels: dict[str, list[str]], rates: list[Row]
) -> None:
    families = {row["model"]: row["family"] for row in models}
    edits = {row["corpus"]: row["n_edits"] for row in rates}
    print(f"\n{printable(corpus)}\n")
    print_table(
        ["", "panel", "edits", "members"],
        [
            [number, name, edits[name], ", ".join(panels[name])]
            for number, name in enumerate(panels, 1)
        ],
    )
    print("\naccept-ref under each panel\n")
    cells = {
        (row["model"], row["corpus"]): accept_ref_cell(row) + (" *" if row["in_panel"] else "")
        for row in rates
    }
    print_table(
        ["model", "family", *map(str, range(1, len(panels) + 1))],
        [
            [model, families.get(model, ""), *(cells[model, name] for name in panels)]
            for model in dict.fromkeys(row["model"] for row in rates)
        ],
    )
    suggested = panels["suggested"]
    notes = [
        PANEL_MEANING,
        "Trust a rate that holds under every panel. A member that has learned the reference's "
        "errors hides them, which shows as more edits, and a high rate, without it.",
        "Families are guessed from names unless `models` in study.yml gives them.",
    ]
    if len({families[model] for model in suggested}) < len(suggested):
        notes.append(
            "Too few families have landed, so relatives share the panel. They err together."
        )
    print_notes(notes)
    flags = ["--corpus", corpus, "--panel", ",".join(suggested)]
    print(printable(f"To use the suggestion: asr-audit run {shlex.join(flags)}"))
