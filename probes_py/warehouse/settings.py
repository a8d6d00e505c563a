"""study.yml as a table, with one row per corpus."""

from typing import Any

import pyarrow as pa

from probes_py.ingest.sheet import header_key
from probes_py.workspace.plan import PlanEntry
from probes_py.workspace.schemas import COUNT, REAL, TEXT
from probes_py.workspace.study import Study


def _records(**fields: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(fields))


NAMES = pa.list_(TEXT)
_SCHEMA = pa.schema(
    {
        "corpus": TEXT,
        "language": TEXT,
        "normalizer": TEXT,
        "normalizer_version": TEXT,
        "panel": NAMES,
        "majority": REAL,
        "include_middle": pa.bool_(),
        "min_run_len": COUNT,
        "min_ref_match": REAL,
        "min_consensus_cer": REAL,
        "min_panel": COUNT,
        "own_arms": _records(family=TEXT, arm_position=COUNT, arm=TEXT, pattern=TEXT),
        "own_pools": _records(pool=TEXT, pool_position=COUNT, family=TEXT),
        "corpus_pools": NAMES,
        "min_per_arm": COUNT,
        "chosen_runs": _records(model=TEXT, run_id=TEXT),
        "min_coverage": REAL,
        "resampling_unit": TEXT,
        "seed": COUNT,
        "replicates": COUNT,
        "slices": NAMES,
        "training_speakers": NAMES,
        "comparisons": pa.list_(NAMES),
        "gate": pa.struct(
            {
                **dict.fromkeys(["baseline", "candidate", "latency_measure", "host"], TEXT),
                **dict.fromkeys(["max_delta_wer", "max_delta_raw_wer", "max_symbol_loss"], REAL),
                **dict.fromkeys(["min_coverage", "max_failure_rate", "max_delta_p95_s"], REAL),
            }
        ),
        "plan_history": _records(
            amendment=COUNT, date=TEXT, reason=TEXT, changes=TEXT, plan_digest=TEXT
        ),
    }
)


def settings_table(study: Study, corpora: list[str], history: list[PlanEntry]) -> pa.Table:
    plan = {"plan_history": [entry.model_dump() for entry in history]}
    rows = [_row(corpus, study.for_corpus(corpus)) | plan for corpus in corpora]
    return pa.Table.from_pylist(rows, schema=_SCHEMA)


def _row(corpus: str, settings: Study) -> dict[str, Any]:
    return settings.model_dump() | {
        "corpus": corpus,
        "normalizer": settings.text_normalizer.label,
        "normalizer_version": settings.text_normalizer.version,
        "own_arms": [
            (family, position, arm, pattern)
            for family, arms in settings.conventions.items()
            for position, (arm, pattern) in enumerate(arms.items(), 1)
        ],
        "own_pools": [
            (pool, position, family)
            for pool, families in settings.convention_pools.items()
            for position, family in enumerate(families, 1)
        ],
        "corpus_pools": [pool for pool, names in settings.corpus_pools.items() if corpus in names],
        "slices": [header_key(name) for name in settings.slices],
        "chosen_runs": list(settings.runs.items()),
    }
