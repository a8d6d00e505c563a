"""data_issues, as warnings."""

import sys

import duckdb

from probes_py.summary.text import wrapped
from probes_py.warehouse.database import Row, rows

_MODELS_NAMED = 3


def grouped_issues(connection: duckdb.DuckDBPyConnection, corpora: list[str]) -> list[Row]:
    """One row per corpus and kind, over all models."""
    return rows(
        connection,
        """select corpus, problem, remedy, sum(n) as n, min(example) as example,
            list(struct_pack(model, n) order by n desc, model) as sources
        from data_issues where list_contains(?, corpus)
        group by corpus, kind, problem, remedy order by corpus, kind""",
        [corpora],
    )


def describe_issue(issue: Row) -> str:
    return f"{issue['n']:,} {issue['problem']}{_details(issue)}."


def print_warnings(connection: duckdb.DuckDBPyConnection, corpora: list[str]) -> None:
    issues = grouped_issues(connection, corpora)
    if issues:
        print("\nWarnings (the data_issues table has them all)", file=sys.stderr)
    for issue in issues:
        where = f"{issue['corpus']}: " if len(corpora) > 1 else ""
        print(wrapped(f"- {where}{describe_issue(issue)} {issue['remedy']}"), file=sys.stderr)


def _details(issue: Row) -> str:
    sources = issue["sources"] if any(source["model"] for source in issue["sources"]) else []
    named = [f"{each['model'] or 'references'}: {each['n']:,}" for each in sources[:_MODELS_NAMED]]
    if len(sources) > _MODELS_NAMED:
        named.append(f"{len(sources) - _MODELS_NAMED} more")
    if issue["example"]:
        named.append(f"e.g. {issue['example'][:60]}")
    return f" ({'; '.join(named)})" if named else ""
