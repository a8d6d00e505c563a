"""The scorecard, which leads the summary."""

import duckdb

from probes_py.summary.text import NOTHING, print_table, wrapped
from probes_py.warehouse.database import rows

PROBE_TITLES = {
    "reference_errors": "reference errors",
    "switch_rate": "spelling switch",
    "masked_recovery": "masked words",
    "audio_lift": "audio lift",
}
LEVEL_WORDS = {
    "flagged": "FLAGGED",
    "suggestive": "suggestive",
    "no_evidence": "no evidence",
    "too_little_data": "too little data",
    "not_run": NOTHING,
}
SCORECARD_MEANING = (
    "FLAGGED: the model follows the reference beyond the audio. No probe proves that it was "
    "trained on the test set: a training split with the same habits can earn a flag too. And "
    "`no evidence` does not clear it. The findings table gives each "
    "level's reason and figures."
)


def print_scorecard(connection: duckdb.DuckDBPyConnection, corpus: str) -> list[str]:
    query = "from scorecard where corpus = ? order by n_flags desc, rank nulls last, model"
    models = rows(connection, query, [corpus])
    probes = [p for p in PROBE_TITLES if any(row[f"{p}_level"] != "not_run" for row in models)]
    if not probes:
        return []
    print_table(
        ["model", "flags", *(PROBE_TITLES[probe] for probe in probes)],
        [
            [
                row["model"] + (" *" if row["in_panel"] else ""),
                row["n_flags"],
                *(LEVEL_WORDS[row[f"{probe}_level"]] for probe in probes),
            ]
            for row in models
        ],
    )
    print()
    flagged = rows(
        connection,
        """select model, count(*) as n_flags, max(over_held_out_lo) as lead from findings
        where corpus = ? and level = 'flagged' group by model order by lead desc, model""",
        [corpus],
    )
    for row in flagged:
        finding = (
            f"{row['model']} follows the reference beyond the audio, by "
            f"{row['n_flags']} of 4 probes"
        )
        if row["lead"] is not None:
            finding += ", and more" if row["lead"] > 0 else ", but not clearly more"
            finding += " than on the held-out corpus"
        print(wrapped(f"{finding}."))
    if flagged:
        print()
    return [SCORECARD_MEANING]
