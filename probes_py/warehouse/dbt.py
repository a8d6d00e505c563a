"""Running `dbt build` on a workspace."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import Any

from probes_py.errors import BuildError
from probes_py.project import PROJECT_DIR
from probes_py.warehouse.database import connect
from probes_py.warehouse.inputs import read_inputs
from probes_py.workspace import WORKSPACE_VARIABLE, Workspace
from probes_py.workspace.transaction import locked

# Called with the steps done, the steps in all, and the name of the one just finished.
OnProgress = Callable[[int, int, str], None]

# dbt makes millions of objects as it starts; looking for cycles among them less often saves
# seconds.
_LAUNCH_DBT = "import gc; gc.set_threshold(200_000); from dbt.cli.main import cli; cli()"
_RESULT_EVENTS = ("LogModelResult", "LogSeedResult", "LogTestResult")


def build(
    workspace: Workspace, arguments: Sequence[str] = (), on_progress: OnProgress | None = None
) -> list[str]:
    """Build the tables, and return dbt's warnings."""
    read_inputs(workspace)
    with locked(workspace):
        if workspace.database_path.exists():
            # Fails plainly, and early, if another program has it open.
            connect(workspace, read_only=False).close()
        return _run_dbt(workspace, arguments, on_progress)


def _run_dbt(
    workspace: Workspace, arguments: Sequence[str], on_progress: OnProgress | None
) -> list[str]:
    # In a subprocess, because dbtRunner keeps the database locked after it returns.
    command = [sys.executable, "-P", "-c", _LAUNCH_DBT, "build"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    environment |= {
        WORKSPACE_VARIABLE: str(workspace.root),
        "DBT_PROJECT_DIR": str(PROJECT_DIR),
        "DBT_PROFILES_DIR": str(PROJECT_DIR),
        "DBT_TARGET_PATH": str(workspace.root / "target"),
        "DBT_LOG_PATH": str(workspace.root / "logs"),
        "DBT_LOG_FORMAT": "json",
        "DBT_LOG_FORMAT_FILE": "text",
        "DBT_LOG_LEVEL_FILE": os.environ.get("DBT_LOG_LEVEL_FILE", "info"),
        "DBT_USE_COLORS": "false",
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    }
    messages: dict[str, list[str]] = {"warn": [], "error": []}
    done = 0
    with subprocess.Popen(
        [*command, *arguments],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            info, data = _parse_event(line)
            messages.get(info["level"], []).append(info["msg"].strip())
            if on_progress and info["name"] in _RESULT_EVENTS:
                done += 1
                total = data.get("total") or data["num_models"]
                on_progress(done, total, data["node_info"]["node_name"])
    if process.returncode:
        details = "\n".join(filter(None, messages["error"][-20:]))
        raise BuildError(
            f"dbt build failed (exit status {process.returncode}). Landed data is untouched, and "
            f"the log is {workspace.root / 'logs' / 'dbt.log'}.\n{details}"
        )
    return messages["warn"]


def _parse_event(line: str) -> tuple[dict[str, Any], dict[str, Any]]:
    try:
        event = json.loads(line)
        return event["info"], event["data"]
    except (ValueError, KeyError, TypeError):
        # Usage errors and crashes come as plain text.
        return {"level": "error", "name": "", "msg": line}, {}


def selecting(tables: Sequence[str]) -> list[str]:
    """dbt's arguments to build only these tables and what they need."""
    return ["--indirect-selection", "cautious", "--select", *(f"+{table}" for table in tables)]
