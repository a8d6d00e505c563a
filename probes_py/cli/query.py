"""Commands that read the built tables."""

import sys
from pathlib import Path

import click

from probes_py.cli import options
from probes_py.cli.progress import say
from probes_py.errors import InputError
from probes_py.workspace import Workspace

_exact_text_option = click.option(
    "--exact-text/--spreadsheet-safe",
    default=None,
    help="In CSV, text that a spreadsheet would run gets an apostrophe in front, unless "
    "--exact-text or --ddl is given.",
)


def warn_if_stale(workspace: Workspace) -> None:
    from probes_py.warehouse.database import is_stale

    if workspace.database_path.exists() and is_stale(workspace):
        say(["Warning: the tables are older than the data or the settings. Run `asr-audit build`."])


@click.command()
@click.argument("query", required=False)
@click.option("--file", "query_file", metavar="FILE|NAME", help="Run a file, or a ready analysis.")
@click.option("--list", "list_analyses", is_flag=True, help="List the ready analyses.")
@click.option("--var", "variables", multiple=True, metavar="NAME=VALUE", help="For getvariable().")
@click.option("--dialect", help="Translate from postgres, bigquery, snowflake, ...")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
)
@_exact_text_option
@options.workspace_option
def sql(
    query: str | None,
    query_file: str | None,
    list_analyses: bool,
    variables: tuple[str, ...],
    dialect: str | None,
    output_format: str,
    exact_text: bool | None,
    workspace: Workspace,
) -> None:
    """Run a read-only SQL query on the tables. `show tables` lists them."""
    from probes_py.summary.text import print_table
    from probes_py.warehouse import analyses
    from probes_py.warehouse.query import print_as_table, reading, write_csv, write_json

    if list_analyses:
        ready = analyses.analyses().items()
        print_table(["analysis", "question"], [(name, analyses.question(p)) for name, p in ready])
        return
    if (query is None) == (query_file is None):
        raise InputError("Give either a QUERY or --file. --list shows the ready analyses.")
    if not all("=" in variable for variable in variables):
        raise InputError("Write each --var as NAME=VALUE.")
    text = analyses.read_query(query_file) if query_file else str(query)
    text = analyses.to_duckdb(text, dialect) if dialect else text
    warn_if_stale(workspace)
    with reading(workspace, text, dict(each.split("=", 1) for each in variables)) as result:
        if output_format == "csv":
            write_csv(result, sys.stdout, bool(exact_text))
        else:
            (write_json if output_format == "json" else print_as_table)(result, sys.stdout)


@click.command()
@click.option("--out", type=options.PATH, help="[default: report.html in the workspace]")
@options.workspace_option
def report(out: Path | None, workspace: Workspace) -> None:
    """Write one HTML file, with charts and an edit browser, that works offline."""
    from probes_py.report import write_report

    warn_if_stale(workspace)
    say([f"Wrote {write_report(workspace, out or workspace.root / 'report.html')}"])


@click.command()
@click.option(
    "--out", required=True, type=options.PATH, help="A folder; for duckdb or manifest, a file."
)
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["parquet", "csv", "duckdb", "manifest"]),
    help="manifest is the corrected references alone.  [default: parquet]",
)
@click.option("--ddl", "dialect", metavar="DIALECT", help="Add table definitions for a warehouse.")
@click.option("--corpus", help="For a manifest, only this corpus.")
@_exact_text_option
@click.option("--public", is_flag=True, help="A bundle of counts, without text, ids or paths.")
@options.workspace_option
def export(
    out: Path,
    file_format: str | None,
    dialect: str | None,
    corpus: str | None,
    exact_text: bool | None,
    public: bool,
    workspace: Workspace,
) -> None:
    """Write every public table out, with a data dictionary and provenance."""
    from probes_py.bundle.write import write_bundle
    from probes_py.export.manifest import export_manifest
    from probes_py.export.tables import export_tables

    if public and (file_format or dialect):
        raise InputError("A public bundle has its own format. Leave out --format and --ddl.")
    if corpus and file_format != "manifest":
        raise InputError("--corpus goes with --format manifest; other exports hold every corpus.")
    warn_if_stale(workspace)
    file_format = file_format or {".duckdb": "duckdb", ".jsonl": "manifest"}.get(
        out.suffix, "parquet"
    )
    exact_text = bool(dialect) if exact_text is None else exact_text
    if public:
        write_bundle(workspace, out)
    elif file_format == "manifest":
        export_manifest(workspace, out, corpus)
    else:
        out = export_tables(workspace, out, file_format, dialect, exact_text)
    say([f"Wrote {out}"])
    if file_format == "csv" and exact_text:
        say(["These files hold exact text for a database. Do not open them in a spreadsheet."])


COMMANDS = (sql, report, export)
