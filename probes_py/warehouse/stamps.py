"""Deciding which steps can be skipped: those for which all that they read is as it was.

A table's comment is its stamp. It is written in the same transaction as the rows, and dbt writes
no whole one, so a table from anywhere else is always made again.

A model's `wakes_on` says what makes its readers run again:

- `inputs`, the default: any change in what it reads, unless it was empty and still is.
- `rows`: a change in its rows, which costs a digest of them.
- `never`: for a kept table whose readers only look up keys that they have from another table.
"""

from collections.abc import Mapping
from typing import NamedTuple

import duckdb

from probes_py.warehouse.compiled import Step, code_digest, digest
from probes_py.warehouse.inputs import Inputs

_BUILT = """
    select table_name, 'table', comment from duckdb_tables() where database_name = 'audit'
    union all
    select view_name, 'view', comment from duckdb_views() where database_name = 'audit'
"""
_ANY_ROW = "select 1 from {} limit 1"
# A sum is the same in any order of the rows, and counts a repeated row twice.
_ROWS = """
    select sum((md5_number(create_sort_key(each_row, 'asc nulls last')) >> 40)::hugeint)
    from {} as each_row
"""


class Stamp(NamedTuple):
    code: str = ""
    inputs: str = ""
    # Stands for its rows in the stamps of its readers.
    rows: str = ""


class Stamps:
    """Ask about a step only once its parents are up to date."""

    def __init__(
        self, connection: duckdb.DuckDBPyConnection, steps: Mapping[str, Step], inputs: Inputs
    ) -> None:
        built = connection.execute(_BUILT).fetchall()
        self.kinds: dict[str, str] = {name: kind for name, kind, _ in built}
        self._stamps = {name: Stamp(*(comment or "").split()[:3]) for name, _, comment in built}
        self._sources: dict[str, list[object]] = {"inputs": [inputs.digest]}
        for file in inputs.files:
            self._sources.setdefault(file.key.kind, []).append((file.path.name, file.landed_at_ns))
        self._settings = {name: digest(row) for name, row in inputs.settings.to_pydict().items()}
        self._steps = steps

    def is_of_this_code(self, step: Step) -> bool:
        return self._stamps.get(step.name, Stamp()).code == code_digest()

    def is_current(self, step: Step) -> bool:
        # A view holds no rows, so only the code can outdate it.
        return self.is_of_this_code(step) and (
            step.kind == "view" or self._stamps[step.name].inputs == self._inputs(step)
        )

    def stamp(self, cursor: duckdb.DuckDBPyConnection, step: Step) -> None:
        rows = inputs = self._inputs(step)
        kind = "view" if step.kind == "view" else "table"
        if kind == "table" and not cursor.execute(_ANY_ROW.format(step.relation)).fetchall():
            rows = "none"
        elif step.wakes_on == "rows":
            rows = digest(cursor.execute(_ROWS.format(step.relation)).fetchall())
        self._stamps[step.name] = stamp = Stamp(code_digest(), inputs, rows)
        cursor.execute(f"comment on {kind} {step.relation} is '{' '.join(stamp)}'")

    def _inputs(self, step: Step) -> str:
        return digest(
            [self._rows(self._steps[name], reader=step) for name in step.after],
            [self._sources.get(name) for name in step.sources],
            [self._settings[name] for name in step.settings],
        )

    def _rows(self, step: Step, reader: Step) -> str:
        if step.kind == "view":
            return self._inputs(step)
        # One table for looking up may be filled from all the rows of another.
        if step.wakes_on == "never" and reader.wakes_on != "never":
            return ""
        return self._stamps[step.name].rows
