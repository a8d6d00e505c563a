"""Reading and writing the Parquet files under landing/."""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from probes_py.errors import InputError
from probes_py.workspace import Workspace
from probes_py.workspace.schemas import FORMAT_VERSION, SCHEMAS

_METADATA_KEY = b"asr_audit"


@dataclass(frozen=True)
class Key:
    """What a landed file holds. Landing the same key again replaces it."""

    kind: str
    corpus: str
    model: str | None = None
    condition: str | None = None
    run_id: str | None = None

    def file_name(self, shard: str | None = None) -> str:
        digest = hashlib.sha256(json.dumps(asdict(self)).encode()).hexdigest()[:16]
        hint = re.sub(r"[^A-Za-z0-9]+", "-", self.model or self.corpus).strip("-")[:48]
        return ".".join(filter(None, [hint, digest, shard, "parquet"]))


@dataclass(frozen=True)
class LandedFile:
    key: Key
    path: Path
    n_rows: int


def landed_files(workspace: Workspace) -> list[LandedFile]:
    return [_describe(path) for path in sorted(workspace.landing_dir.glob("[!.]*/[!.]*.parquet"))]


def _describe(path: Path) -> LandedFile:
    try:
        footer = pq.read_metadata(path)
        described = json.loads((footer.metadata or {})[_METADATA_KEY])
    except (pa.ArrowException, KeyError):
        raise InputError(
            f"{path} is damaged, or was not written by asr-audit. Move it out of the "
            "workspace, and land its data with `asr-audit ingest`."
        ) from None
    if described["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{path} has landing format {described['format_version']}, and this release reads "
            f"up to {FORMAT_VERSION}. Upgrade asr-audit."
        )
    return LandedFile(Key(**described["key"]), path, footer.num_rows)


def write_file(path: Path, key: Key, rows: pa.Table) -> LandedFile:
    """Write rows in the schema of their kind, under a temporary name first."""
    constants = {**asdict(key), "landed_at_ns": time.time_ns()}
    schema = SCHEMAS[key.kind]
    columns = [
        rows[field.name].cast(field.type)
        if field.name in rows.column_names and field.name not in constants
        else pa.repeat(pa.scalar(constants.get(field.name), field.type), len(rows))
        for field in schema
    ]
    metadata = {_METADATA_KEY: json.dumps({"format_version": FORMAT_VERSION, "key": asdict(key)})}
    table = pa.table(columns, schema=schema.with_metadata(metadata))
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with unfinished.open("wb") as file:
            pq.write_table(table, file, compression="zstd", row_group_size=100_000)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    return LandedFile(key, path, len(rows))


def create_views(connection: duckdb.DuckDBPyConnection, files: Iterable[LandedFile]) -> None:
    """One view per kind in the current catalog, empty where nothing of the kind has landed."""
    files = list(files)
    for kind, schema in SCHEMAS.items():
        connection.from_arrow(schema.empty_table()).create(f"no_{kind}")
        source = f"select * from no_{kind}"
        # DuckDB reads a path as a glob, and a view takes no parameters.
        paths = [
            duckdb.ConstantExpression(re.sub(r"([*?\[])", r"[\1]", str(file.path)))
            for file in files
            if file.key.kind == kind
        ]
        if paths:
            source += (
                f" union all by name select * from read_parquet([{', '.join(map(str, paths))}],"
                " union_by_name = true, hive_partitioning = false)"
            )
        connection.execute(f"create view {kind} as {source}")
