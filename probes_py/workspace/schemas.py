"""The kinds of landed Parquet file, and their columns."""

import pyarrow as pa

# A release may add nullable columns under the same version; anything else needs a migration.
FORMAT_VERSION = 1
ORIGINAL = "original"
DEFAULT_RUN = "default"
STATUSES = ("ok", "missing", "timeout", "crash", "load_failed", "fallback", "unsupported")
MEASURES = (
    "first_partial",
    "first_stable_partial",
    "release_to_final",
    "release_to_delivered",
    "cold_load",
    "first_inference",
    "warm_decode",
)

TEXT, COUNT, REAL = pa.string(), pa.int64(), pa.float64()

_FILE = {"corpus": TEXT, "landed_at_ns": COUNT}
_RUN = {**_FILE, "model": TEXT, "condition": TEXT, "run_id": TEXT}
_ATTEMPT = {**_RUN, "clip_id": TEXT, "repeat_index": COUNT}
_CLIP = {
    "reference": TEXT,
    "speaker": TEXT,
    "split": TEXT,
    "recording_condition": TEXT,
    "duration_s": REAL,
    "audio_sha256": TEXT,
    # The file's other columns, as one JSON object.
    "attributes": TEXT,
}
_OUTCOME = {
    "status": TEXT,
    "status_detail": TEXT,
    "host": TEXT,
    **{f"{measure}_s": REAL for measure in MEASURES},
    "run_record": TEXT,
}

SCHEMAS: dict[str, pa.Schema] = {
    kind: pa.schema(columns)
    for kind, columns in {
        "manifest": {
            **_FILE,
            "clip_id": TEXT,
            **_CLIP,
            "language": TEXT,
            "sample_rate": COUNT,
            "audio_path": TEXT,
            "source": TEXT,
            "revision": TEXT,
            "licence": TEXT,
            "excluded_reason": TEXT,
        },
        # One file holds all that a run brought, so that one rename lands or replaces the run.
        "predictions": {
            **_ATTEMPT,
            "hypothesis": TEXT,
            "batch_share_s": REAL,
            "is_unmatched": pa.bool_(),
            **_CLIP,
            **_OUTCOME,
        },
        "corrections": {**_FILE, "clip_id": TEXT, "corrected_reference": TEXT},
    }.items()
}
