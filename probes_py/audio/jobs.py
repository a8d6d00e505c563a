"""Running a model over many clips, so that an interrupted run resumes where it stopped."""

import hashlib
import json
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
import pyarrow as pa

from probes_py.audio.samples import AudioError
from probes_py.errors import InputError
from probes_py.workspace import Workspace
from probes_py.workspace.landing import Key, landed_files, read_key, write_file
from probes_py.workspace.schemas import SCHEMAS
from probes_py.workspace.transaction import changing

Row = dict[str, Any]
OnProgress = Callable[[int, int, str], None]
SHARD_CLIPS = 16
# These would come out the same if tried again.
_FINAL = ("ok", "unsupported")


class Unsupported(Exception):
    """The model cannot take this input."""


@dataclass(frozen=True)
class Task:
    """The work on one clip."""

    clip_id: str
    seconds: float
    # Of the source file; None if there is none.
    audio_sha256: str | None
    # Whatever else decides the result. A landed result with other inputs is done again.
    inputs: Any
    payload: Any

    @property
    def work_key(self) -> str:
        text = json.dumps(
            [self.clip_id, self.audio_sha256, self.inputs], sort_keys=True, default=str
        )
        return hashlib.sha256(text.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Job:
    key: Key
    tasks: Sequence[Task]
    # The rows for each payload of a batch.
    process: Callable[[list[Any]], list[list[Row]]]
    run_record: str
    # Names the weights and the settings. Results of two engines are never mixed.
    engine_key: str


@dataclass(frozen=True)
class JobOptions:
    batch_size: int = 8
    overwrite: bool = False


def run_job(workspace: Workspace, job: Job, options: JobOptions, on_progress: OnProgress) -> str:
    """Returns a line that says what was done."""
    done = _keep_finished(workspace, job, options.overwrite)
    # Longest first: batches need little padding, and a lack of memory shows at once.
    todo = sorted(
        (task for task in job.tasks if task.clip_id not in done),
        key=lambda task: (-task.seconds, task.clip_id),
    )
    shard_size = options.batch_size * max(1, SHARD_CLIPS // options.batch_size)
    on_progress(0, len(todo), "")
    for first in range(0, len(todo), shard_size):
        rows: list[Row] = []
        for start in range(first, min(first + shard_size, len(todo)), options.batch_size):
            batch = todo[start : start + options.batch_size]
            rows += _attempt(job, batch)
            on_progress(start + len(batch), len(todo), "")
        path = workspace.landing_dir / job.key.kind / job.key.file_name(uuid.uuid4().hex[:12])
        write_file(path, job.key, pa.Table.from_pylist(rows, SCHEMAS[job.key.kind]))
    return _finish(workspace, job, len(todo))


def _keep_finished(workspace: Workspace, job: Job, overwrite: bool) -> set[str]:
    with changing(workspace) as transaction:
        landed = read_key(transaction.files, job.key)
        if not overwrite and landed["engine_key"].ne_missing(job.engine_key).any():
            raise InputError(
                f"{job.key.model or 'The aligner'} has {job.key.kind} in {job.key.corpus!r} from a "
                "file, or from other weights or settings. Replace them with --overwrite"
                + (", or keep both with another --name." if job.key.model else ".")
            )
        # A result goes only if it can be made again: audio that has moved must not cost it.
        redoable = [task.clip_id for task in job.tasks if task.audio_sha256]
        is_current = pl.col("work_key").is_in([task.work_key for task in job.tasks])
        is_kept = is_current.fill_null(False) | ~pl.col("clip_id").is_in(redoable)
        kept = landed.filter(is_kept & pl.col("status").is_in(_FINAL) & (not overwrite))
        if kept.height < landed.height:
            transaction.replace(job.key, kept)
    return set(kept["clip_id"])


def _attempt(job: Job, batch: Sequence[Task]) -> list[Row]:
    try:
        results = job.process([task.payload for task in batch])
    except InputError:
        raise
    except Exception as error:
        if len(batch) > 1:
            return [row for task in batch for row in _attempt(job, [task])]
        results = [[{"status": _status(error), "status_detail": _detail(error)}]]
    common = {"status": "ok", "repeat_index": 0, "run_record": job.run_record}
    return [
        common
        | {"clip_id": task.clip_id, "work_key": task.work_key, "engine_key": job.engine_key}
        | row
        for task, rows in zip(batch, results, strict=True)
        for row in rows or [{}]
    ]


def _status(error: Exception) -> str:
    statuses = {AudioError: "load_failed", Unsupported: "unsupported", TimeoutError: "timeout"}
    return next((name for kind, name in statuses.items() if isinstance(error, kind)), "crash")


def _detail(error: Exception) -> str:
    is_ours = isinstance(error, AudioError | Unsupported | TimeoutError)
    return (str(error) if is_ours else f"{type(error).__name__}: {error}")[:500]


def _finish(workspace: Workspace, job: Job, n_new: int) -> str:
    if sum(file.key == job.key for file in landed_files(workspace)) > 1:
        with changing(workspace) as transaction:
            rows = read_key(transaction.files, job.key)
            # Two commands at once may both have done a clip.
            is_last = pl.col("landed_at_ns") == pl.col("landed_at_ns").max().over("clip_id")
            transaction.replace(job.key, rows.filter(is_last).sort("clip_id", maintain_order=True))
    failed = read_key(landed_files(workspace), job.key).filter(pl.col("status") != "ok")
    line = f"{n_new:,} clips done now, {len(job.tasks) - n_new:,} before."
    if failed.height:
        first = failed.row(0, named=True)
        line += (
            f" Warning: {failed.height:,} failed, such as {first['clip_id']} "
            f"({first['status']}: {first['status_detail']})"
        )
    return line
