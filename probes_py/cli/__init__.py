"""The asr-audit command. Each command imports its work late, so that --help is quick."""

import atexit
import gc
import os
import signal
import sys
from typing import NoReturn

import click

from probes_py.cli import (
    audio,
    corpus,
    decide,
    intervene,
    landed,
    measure,
    paper_tool,
    publish,
    query,
    review,
    seal,
    study,
)
from probes_py.errors import AuditError

BAD_INPUT, INTERRUPTED = 2, 130


class Commands(click.Group):
    def invoke(self, context: click.Context) -> object:
        try:
            return super().invoke(context)
        except KeyboardInterrupt:
            # click would exit 1, which here means a gate that did not pass.
            sys.exit(INTERRUPTED)
        except AuditError as error:
            _fail(str(error))
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except OSError as error:
            _fail(f"{error.strerror or error}" + (f": {error.filename}" if error.filename else ""))


@click.group(
    cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="asr-audit")
@click.option("--workspace", metavar="DIR", help="The study's folder; every command takes this.")
@click.pass_context
def cli(context: click.Context, workspace: str | None) -> None:
    """Find speech recognisers that reproduce a benchmark's transcripts, and compare them fairly.

    Start with `asr-audit run`, which builds the bundled example, or `asr-audit run FOLDER`.
    """
    context.obj = workspace


for module in (
    study,
    landed,
    query,
    decide,
    publish,
    review,
    seal,
    audio,
    intervene,
    measure,
    corpus,
    paper_tool,
):
    for command in module.COMMANDS:
        cli.add_command(command)


def main() -> None:
    # Reading a large file makes millions of objects, and none of them is in a cycle.
    gc.set_threshold(500_000)
    # Nor need they be searched for cycles on the way out.
    atexit.register(gc.freeze)
    # A thread that comes back from compiled code would wait 5 ms for one that runs Python.
    sys.setswitchinterval(0.0002)
    # DuckDB's threads have the cores, and OpenBLAS's would spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # An engine runs in a session of its own, so it ends only if this command unwinds.
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    cli(prog_name="asr-audit")


def _fail(message: str) -> NoReturn:
    click.echo(f"Error: {message}", err=True)
    sys.exit(BAD_INPUT)
