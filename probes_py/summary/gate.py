"""A gate's rules and results."""

from probes_py.summary.accuracy import overlap_notes, plan_notes
from probes_py.summary.text import NOTHING, print_notes, print_table, printable
from probes_py.warehouse.database import connect, rows
from probes_py.workspace import Workspace


def print_gate(workspace: Workspace, corpora: list[str]) -> bool:
    """Returns whether every rule passed."""
    with connect(workspace) as connection:
        query = "from gate_results where list_contains(?, corpus) order by corpus, rule"
        rules = rows(connection, query, [corpora])
        notes = plan_notes(connection)
        for corpus in corpora:
            here = [rule for rule in rules if rule["corpus"] == corpus]
            pair = [here[0]["candidate"], here[0]["baseline"]]
            print(printable(f"{corpus}: {pair[0]} against the baseline {pair[1]}") + "\n")
            print_table(
                ["rule", "margin", "estimate", "tested value", "n", "result"],
                [
                    [
                        rule["rule"],
                        *(_figure(rule[name]) for name in ("margin", "estimate", "tested_value")),
                        NOTHING if rule["n"] is None else rule["n"],
                        rule["result"].replace("_", " "),
                    ]
                    for rule in here
                ],
            )
            notes += [f"{rule['rule']}: {rule['reason']}." for rule in here if rule["reason"]]
            query = "from error_rates where corpus = ? and model in (?, ?)"
            notes += overlap_notes(corpus, rows(connection, query, [corpus, *pair]))
    passed = all(rule["result"] == "pass" for rule in rules)
    meaning = "For a difference, the tested value is the upper bound of its 95% interval."
    if any(rule["rule"].startswith("max_level") for rule in rules):
        meaning += " For a probe, 0 is no evidence, 1 suggestive and 2 flagged."
    print_notes([*notes, meaning, "The gate passed." if passed else "The gate did not pass."])
    return passed


def _figure(value: float | None) -> str:
    return NOTHING if value is None else f"{value:.4g}"
