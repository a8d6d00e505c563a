"""The one shape that every reader returns: columns of text, and where each row came from."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from probes_py.errors import InputError

LINE = " line"


def header_key(name: str) -> str:
    """Spaces, hyphens and capitals in a header make no difference."""
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFC", name).strip().lower())


@dataclass(frozen=True)
class Sheet:
    path: Path
    # Every column is text, but for LINE.
    frame: pl.DataFrame
    unit: str = "line"
    # Columns that held lists, objects or booleans, with the first line where they did.
    not_text: Mapping[str, int] | None = None

    @classmethod
    def from_columns(
        cls,
        path: Path,
        columns: Sequence[tuple[str, Sequence[str | None] | pl.Series]],
        lines: Sequence[int],
        unit: str = "line",
        not_text: Mapping[str, int] | None = None,
    ) -> "Sheet":
        if not lines:
            raise InputError(f"{path} has no rows.")
        series = {LINE: pl.Series(lines, dtype=pl.Int64)}
        for name, values in columns:
            key = header_key(name)
            if key in series:
                raise InputError(f"{path} has two columns named {key!r}. Rename or remove one.")
            if key:
                series[key] = pl.Series(values, dtype=pl.String)
        keyed = {header_key(name): line for name, line in (not_text or {}).items()}
        return cls(path, pl.DataFrame(series), unit, keyed)

    @property
    def columns(self) -> list[str]:
        return [name for name in self.frame.columns if name != LINE]

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.path}, {self.unit} {line}: {problem}")


def read_text(path: Path) -> str:
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8 "
            '(in Excel, "CSV UTF-8").'
        ) from None
    if "\0" in text:
        raise InputError(f"{path} holds NUL bytes, so it is not UTF-8 text. Save it as UTF-8.")
    return text
