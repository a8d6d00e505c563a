"""JSON Lines, a JSON array of rows, and one JSON object from id to text."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from probes_py.errors import InputError
from probes_py.ingest.sheet import Sheet, format_suffix, header_key, read_text

# Numbers stay as they were written, so that 7.10 and 7.1 are different ids.
_AS_WRITTEN: dict[str, Any] = {
    "parse_int": str,
    "parse_float": str,
    "parse_constant": lambda _: None,
}
_DECODER = json.JSONDecoder(**_AS_WRITTEN)


def read_json(path: Path, known_names: Collection[str]) -> Sheet:
    text = read_text(path).rstrip()
    if not text:
        raise InputError(f"{path} is empty.")
    start = len(text) - len(text.lstrip())
    try:
        first, end = _DECODER.raw_decode(text, start)
    except (json.JSONDecodeError, RecursionError) as error:
        if format_suffix(path) != ".json":
            return _read_lines(path, text)
        raise _broken(path, getattr(error, "lineno", 1), error) from None
    if end < len(text):
        return _read_lines(path, text)
    if isinstance(first, list):
        return _from_records(path, first, range(1, len(first) + 1), "row")
    if isinstance(first, dict) and sum(header_key(key) in known_names for key in first) < 2:
        return _from_id_map(path, text)
    return _from_records(path, [first], [1], "line")


def _broken(path: Path, line: int, error: Exception) -> InputError:
    cause = "nested too deeply"
    if isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return InputError(f"{path}, line {line}: broken JSON ({cause}). Repair or remove the line.")


def _read_lines(path: Path, text: str) -> Sheet:
    records, lines = [], []
    # Not splitlines: a transcript may hold U+2028 or a form feed.
    for number, line in enumerate(text.split("\n"), 1):
        if line := line.strip():
            try:
                record, end = _DECODER.raw_decode(line)
                if end < len(line):
                    raise json.JSONDecodeError("Extra data", line, end)
            except (json.JSONDecodeError, RecursionError) as error:
                raise _broken(path, number, error) from None
            records.append(record)
            lines.append(number)
    return _from_records(path, records, lines, "line")


def _from_id_map(path: Path, text: str) -> Sheet:
    # As pairs, because a dict would hide a repeated id.
    pairs = json.loads(text, object_pairs_hook=tuple, **_AS_WRITTEN)
    for key, value in pairs:
        if not isinstance(value, str | None):
            raise InputError(
                f"{path}: the value of {key!r} is not text. A JSON file must hold one row per "
                "line, an array of rows, or one object from clip id to transcript."
            )
    records = [{"id": key, "transcript": value} for key, value in pairs]
    return _from_records(path, records, range(1, len(pairs) + 1), "entry")


def _from_records(path: Path, records: list[Any], lines: Sequence[int], unit: str) -> Sheet:
    names: dict[str, Any] = {}
    for record, line in zip(records, lines, strict=True):
        if type(record) is not dict:
            raise InputError(f"{path}, {unit} {line}: expected a JSON object, one per clip.")
        names.update(record)

    columns, not_text = [], {}
    for name in names:
        values = [record.get(name) for record in records]
        if not set(map(type, values)) <= {str, type(None)}:
            odd = [not isinstance(value, str | None) for value in values]
            not_text[name] = lines[odd.index(True)]
            values = [json.dumps(v) if is_odd else v for v, is_odd in zip(values, odd, strict=True)]
        try:
            name.encode()
            columns.append((name, pl.Series(values, dtype=pl.String)))
        except (UnicodeError, TypeError):
            raise InputError(
                f"{path}: {name!a} holds half of a surrogate pair (such as \\ud83d), which is "
                "not text. Remove it."
            ) from None
    return Sheet.from_columns(path, columns, lines, unit, not_text)
