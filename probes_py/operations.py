"""Landing files and changing settings, as one change that happens whole or not at all."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from probes_py.errors import require_known
from probes_py.ingest.land import Ingest
from probes_py.ingest.options import IngestOptions
from probes_py.workspace import Workspace
from probes_py.workspace.consistency import check_study
from probes_py.workspace.example import EXAMPLE_NOTICE, stage_example
from probes_py.workspace.landing import Key
from probes_py.workspace.schemas import DEFAULT_RUN, ORIGINAL
from probes_py.workspace.transaction import changing


def land(
    workspace: Workspace,
    paths: Sequence[Path],
    options: IngestOptions,
    settings: Mapping[str, Any] | None = None,
    before_build: bool = False,
) -> tuple[list[str], list[str]]:
    """Returns the corpora concerned, and a line for each thing that changed."""
    given = {"language": options.language, "normalizer": options.normalizer, **(settings or {})}
    given = {key: value for key, value in given.items() if value is not None}
    with changing(workspace) as transaction:
        ingest = Ingest(transaction, options)
        ingest.stage(paths)
        notes = [
            f"{'Replaced' if key in ingest.replaced else 'Landed'} {_describe(key)} in "
            f"{key.corpus}: {transaction.staged[key].n_rows:,} rows"
            for key in ingest.origins
        ]
        if before_build and not transaction.files:
            stage_example(transaction)
            notes.append(EXAMPLE_NOTICE)
        quiet_changes = len(transaction.study_file.changes) if not ingest.origins else 0

        corpora = ingest.corpora or sorted({file.key.corpus for file in transaction.files})
        if options.corpus and not ingest.corpora:
            require_known([options.corpus], corpora, "corpus")
            corpora = [options.corpus]
        for corpus in corpora:
            transaction.study_file.set(corpus, given)
        if before_build:
            check_study(transaction.study_file.study, transaction.files)
    return corpora, notes + transaction.study_file.changes[quiet_changes:]


def _describe(key: Key) -> str:
    parts = [
        key.model or key.kind,
        f"({key.kind})" if key.model and key.kind != "predictions" else None,
        f"run {key.run_id}" if key.run_id not in (None, DEFAULT_RUN) else None,
        f"under {key.condition}" if key.condition not in (None, ORIGINAL) else None,
    ]
    return " ".join(filter(None, parts))
