"""Finding prediction files, and the model and corpus that their names tell."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from probes_py.errors import InputError
from probes_py.ingest.options import IngestOptions
from probes_py.ingest.readers import READERS
from probes_py.ingest.run_record import RUN_RECORD_SUFFIX

_LEADERBOARD_NAME = re.compile(r"MODEL_(?P<model>.+?)_DATASET_(?P<corpus>.+)")


@dataclass(frozen=True)
class Source:
    path: Path
    model: str
    corpus: str


def find_sources(paths: Sequence[Path], options: IngestOptions) -> list[Source]:
    given_otherwise = {path.resolve() for path in vars(options).values() if isinstance(path, Path)}
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        found = _in_folder(path, options.pattern, given_otherwise) if path.is_dir() else [path]
        files |= {file.resolve(): file for file in found}
    return [_named(file) for file in files.values()]


def folder_corpus(path: Path) -> str:
    folder = path.absolute().parent.resolve()
    name = folder.parent.name if folder.name.lower() == "predictions" else folder.name
    return unicodedata.normalize("NFC", name) or "corpus"


def _in_folder(folder: Path, pattern: str | None, skipped: set[Path]) -> list[Path]:
    entries = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    files = [
        path
        for path in entries
        if path.is_file()
        and (fnmatch(path.name, pattern) if pattern else path.suffix.lower() in READERS)
        and path.resolve() not in skipped
        and not path.name.endswith(RUN_RECORD_SUFFIX)
    ]
    if not files:
        wanted = f"matches {pattern!r}" if pattern else f"ends in {', '.join(READERS)}"
        inner = [path.name for path in entries if path.is_dir()]
        hint = f" Its folders are not searched: {', '.join(inner[:5])}." if inner else ""
        raise InputError(
            f"The folder {folder} has no prediction files: nothing in it {wanted}.{hint}"
        )
    return files


def _named(path: Path) -> Source:
    stem = unicodedata.normalize("NFC", path.stem)
    if match := _LEADERBOARD_NAME.fullmatch(stem):
        return Source(path, match["model"], match["corpus"])
    return Source(path, stem, folder_corpus(path))
