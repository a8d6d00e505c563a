"""The sections on the data's faults, and on what was run."""

import duckdb

from probes_py.report.section import Cell, Section
from probes_py.summary.text import NOTHING
from probes_py.summary.warnings import describe_issue, grouped_issues


def _cells(connection: duckdb.DuckDBPyConnection, query: str) -> list[list[object]]:
    found = connection.execute(query).fetchall()
    return [[NOTHING if value is None else Cell(value, "long") for value in row] for row in found]


def data_issues(connection: duckdb.DuckDBPyConnection, corpus: str) -> Section:
    return Section(
        "Data issues",
        "Problems found in this corpus's data, and what to do about each.",
        "It cannot list faults that leave no trace, such as a reference that is wrong in a "
        "way all models share.",
        ["Problem", "Remedy"],
        [
            [Cell(describe_issue(issue), "long"), Cell(issue["remedy"], "long")]
            for issue in grouped_issues(connection, [corpus])
        ],
    )


def corpora(connection: duckdb.DuckDBPyConnection) -> Section:
    return Section(
        "Provenance: corpora and settings",
        "The settings behind each corpus's figures, and the digest of its manifest.",
        "Figures from different corpora or normalisers cannot be ranked together.",
        ["Corpus", "Clips", "Speakers", "Normaliser", "Panel", "Bootstrap", "Manifest"],
        _cells(
            connection,
            """select corpus, n_clips, n_speakers, normalizer || ' ' || normalizer_version,
                format('{} (majority {}, {})', panel, majority, if(include_middle, 'all
                    edits', 'edge edits')),
                format('{} replicates of {}s, seed {}', replicates, resampling_unit, seed),
                left(manifest_digest, 12)
            from corpora order by corpus""",
        ),
    )


def runs(connection: duckdb.DuckDBPyConnection) -> Section:
    return Section(
        "Provenance: runs",
        "What each scored run says about itself.",
        "A run record is a declaration, which cannot be checked from the predictions.",
        ["Corpus", "Model", "Run", "Engine", "Revision", "Weights", "Mode", "Training overlap"],
        _cells(
            connection,
            """select corpus, model, run_id, engine_resolved, left(model_revision, 12),
                left(weights_sha256, 12), study_mode, training_overlap
            from runs where is_scored and condition = 'original' order by corpus, model""",
        ),
        is_folded=True,
    )


def plan_history(connection: duckdb.DuckDBPyConnection) -> Section:
    return Section(
        "Plan and amendments",
        "When the plan was locked, and each change since.",
        "It cannot show that the plan was locked before anyone saw results.",
        ["Date", "Change", "Reason", "Digest"],
        _cells(
            connection,
            """select date, coalesce(changes, 'locked'), reason, left(plan_digest, 12)
            from plan_history order by amendment""",
        ),
    )
