"""Commands that read the built tables."""

import sys
from pathlib import Path

import click

from probes_py.cli import options
from probes_py.cli.progress import say
from probes_py.workspace import Workspace


def warn_if_stale(workspace: Workspace) -> None:
    from probes_py.warehouse.database import is_stale

    if workspace.database_path.exists() and is_stale(workspace):
        say(["Warning: data or settings changed after the last build. Run `asr-audit build`."])


@click.command()
@click.argument("query")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
)
@options.workspace_option
def sql(query: str, output_format: str, workspace: Workspace) -> None:
    """Run a read-only SQL query on the tables. `show tables` lists them."""
    from probes_py.warehouse.query import write_result

    warn_if_stale(workspace)
    write_result(workspace, query, output_format, sys.stdout)


@click.command()
@click.option("--out", required=True, type=options.PATH, help="Where to write.")
@click.option("--public", is_flag=True, help="A bundle of counts, without text, ids or paths.")
@options.workspace_option
def export(out: Path, public: bool, workspace: Workspace) -> None:
    """Write results out for other people and tools."""
    from probes_py.bundle.write import write_bundle

    warn_if_stale(workspace)
    write_bundle(workspace, out)
    say([f"Wrote {out}"])


COMMANDS = (sql, export)
