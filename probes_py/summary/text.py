"""Figures and tables as plain text."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

NOTHING = "-"


def percent(value: float | None, digits: int = 1, sign: str = "") -> str:
    return NOTHING if value is None else f"{100 * value:{sign}.{digits}f}%"


def interval(low: float | None, high: float | None, digits: int = 0, sign: str = "") -> str:
    """In percent, or in points."""
    if low is None or high is None:
        return "[no interval]"
    return f"[{100 * low:{sign}.{digits}f}, {100 * high:{sign}.{digits}f}]"


def share(hits: int | None, trials: int | None, low: float | None, high: float | None) -> str:
    if hits is None or not trials:
        return NOTHING
    return f"{percent(hits / trials, 0)} {interval(low, high)} {hits}/{trials}"


def printable(text: object) -> str:
    """Users' text must not move the cursor or recolour the terminal."""
    return "".join(" " if ord(c) < 32 or 127 <= ord(c) < 160 else c for c in str(text))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Never cuts or folds a cell: a narrow terminal wraps lines, but no digit is lost."""
    lines = [[printable(cell) for cell in row] for row in [header, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        cells = (cell + " " * (w - cell_len(cell)) for cell, w in zip(line, widths, strict=True))
        print("  ".join(cells).rstrip())


def wrapped(text: str, indent: str = "  ") -> str:
    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    return textwrap.fill(
        printable(text),
        width,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def print_notes(notes: Iterable[str]) -> None:
    print()
    for note in notes:
        print(wrapped(note))
    sys.stdout.flush()
