"""One section of the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from probes_py.report.charts import Estimate
from probes_py.warehouse.database import Row


@dataclass(frozen=True)
class Cell:
    text: object
    style: str = ""
    hint: str | None = None


@dataclass(frozen=True)
class Section:
    title: str
    shows: str
    cannot: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    charts: Sequence[Markup] = ()
    notes: Sequence[str] = ()
    # A table that only repeats its chart's figures starts closed.
    is_folded: bool = False


def estimate(row: Row, value: str, low: str, high: str, scale: float = 100) -> Estimate:
    low_bound, high_bound = (
        None if row[name] is None else scale * row[name] for name in (low, high)
    )
    return scale * row[value], low_bound, high_bound
