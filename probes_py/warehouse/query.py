"""Running a user's query, and writing its result."""

import csv
import json
import math
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from itertools import chain
from typing import Any, TextIO

import duckdb

from probes_py.errors import InputError
from probes_py.warehouse.database import connect
from probes_py.warehouse.spreadsheets import as_inert_text
from probes_py.workspace import Workspace

_READING = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)
_QUERY_START = re.compile(r"(\s|--.*\n)*(select|from|with|pivot)\b", re.IGNORECASE)
_TABLE_ROWS = 200


@contextmanager
def reading(
    workspace: Workspace, query: str, variables: Mapping[str, object]
) -> Iterator[duckdb.DuckDBPyRelation]:
    """The query reads each variable as getvariable('name')."""
    with connect(workspace) as connection:
        try:
            _require_one_reading_statement(connection, query)
            for name, value in variables.items():
                if not re.fullmatch(r"\w+", name):
                    raise InputError(f"{name!r} cannot be the name of a variable.")
                connection.execute(f'set variable "{name}" = ?', [value]).fetchall()
            yield connection.sql(query)
        except duckdb.Error as error:
            raise InputError(f"The query failed. {error}") from None


def _require_one_reading_statement(connection: duckdb.DuckDBPyConnection, query: str) -> None:
    statements = connection.extract_statements(query)
    if len(statements) != 1:
        raise InputError("Give exactly one SQL statement.")
    [statement] = statements
    # A statement with PIVOT in it is a MULTI, whatever it does.
    is_pivot = statement.type == duckdb.StatementType.MULTI and _QUERY_START.match(query)
    runs_its_statement = re.match(r"(?is)\s*explain\W+analy[sz]e", query)
    if (statement.type not in _READING and not is_pivot) or runs_its_statement:
        raise InputError("`sql` is read-only: give a query that only reads, such as SELECT.")


def print_as_table(result: duckdb.DuckDBPyRelation, out: TextIO) -> None:
    # A terminal gets what fits; a pipe gets every column.
    width = shutil.get_terminal_size().columns if out.isatty() else 10_000
    result.show(max_width=width, max_rows=_TABLE_ROWS, max_col_width=80)


def write_csv(result: duckdb.DuckDBPyRelation, out: TextIO, exact_text: bool) -> None:
    writer = csv.writer(out, lineterminator="\n")
    for row in chain([result.columns], result.iter_rows()):
        writer.writerow(row if exact_text else map(as_inert_text, row))


def write_json(result: duckdb.DuckDBPyRelation, out: TextIO) -> None:
    names = result.columns
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"JSON cannot hold two columns named {repeated[0]!r}. Rename one with AS.")
    out.write("[")
    for index, row in enumerate(result.iter_rows()):
        record = {name: _json_value(value) for name, value in zip(names, row, strict=True)}
        out.write(
            ("," if index else "") + "\n" + json.dumps(record, ensure_ascii=False, default=str)
        )
    out.write("\n]\n")


def _json_value(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value
