"""One small reader per format. Each returns a Sheet."""

from collections.abc import Callable, Collection
from pathlib import Path

from probes_py.errors import InputError
from probes_py.ingest.readers.delimited import read_delimited
from probes_py.ingest.readers.json_formats import read_json
from probes_py.ingest.readers.parquet import read_parquet
from probes_py.ingest.sheet import Sheet

# A reader gets the path, and the column names by which it can tell a header from a title.
Reader = Callable[[Path, Collection[str]], Sheet]

READERS: dict[str, Reader] = {
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".json": read_json,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".parquet": read_parquet,
}


def read_sheet(path: Path, known_names: Collection[str]) -> Sheet:
    if not path.is_file():
        raise InputError(f"{path} is a folder." if path.is_dir() else f"{path} does not exist.")
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise InputError(f"{path}: cannot tell its format. Readable are: {', '.join(READERS)}.")
    return reader(path, known_names)
