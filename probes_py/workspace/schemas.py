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

EVENTS = ("start", "partial", "commit", "release", "final", "delivered")
# What a public bundle holds in place of text. The macro count_columns lists the same.
CLIP_COUNTS = (
    *("ref_words", "hyp_words", "substitutions", "deletions", "insertions", "silence_insertions"),
    *("ref_chars", "char_errors", "raw_ref_words", "raw_word_errors", "raw_ref_chars"),
    *("raw_char_errors", "empty_outputs"),
    *(
        f"{side}_{symbol}"
        for symbol in ("numbers", "identifiers", "punctuation", "zwnj", "han")
        for side in ("ref", "kept")
    ),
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
_OUTCOME = {"status": TEXT, "status_detail": TEXT, "host": TEXT, "run_record": TEXT}
_TIMES = {f"{measure}_s": REAL for measure in MEASURES}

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
            # From a public bundle only.
            "speaker_index": COUNT,
            "clip_index": COUNT,
            "published_digest": TEXT,
        },
        # One file holds all that a run brought, so that one rename lands or replaces the run.
        "predictions": {
            **_ATTEMPT,
            "hypothesis": TEXT,
            "batch_share_s": REAL,
            "is_unmatched": pa.bool_(),
            **_CLIP,
            **_OUTCOME,
            **_TIMES,
            "counts": pa.struct(dict.fromkeys(CLIP_COUNTS, pa.int32())),
        },
        "timings": {**_ATTEMPT, **_OUTCOME, **_TIMES},
        "events": {
            **_ATTEMPT,
            **_OUTCOME,
            "event_index": COUNT,
            "time_s": REAL,
            "event": TEXT,
            "text": TEXT,
            "duration_s": REAL,
        },
        "corrections": {**_FILE, "clip_id": TEXT, "corrected_reference": TEXT},
    }.items()
}
