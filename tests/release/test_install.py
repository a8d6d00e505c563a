"""The package as a user gets it: installed outside the checkout, without torch or a network."""

import shutil
import sys

import pytest
from support import ROOT, Study, command, succeeded

# Loaded by every Python process of the run, dbt's included.
NO_NETWORK = """
import os, socket, sys

def refuse(event, arguments):
    is_local = event == "socket.connect" and arguments[0].family == socket.AF_UNIX
    if event in ("socket.connect", "socket.getaddrinfo") and not is_local:
        os._exit(99)

sys.addaudithook(refuse)
"""


def snapshot(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


@pytest.mark.slow
def test_a_wheel_and_a_git_url_each_run_the_example(example, tmp_path):
    source, venv, elsewhere = tmp_path / "source", tmp_path / "venv", tmp_path / "elsewhere"
    listed = command("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in succeeded(listed).stdout.splitlines():
        if (ROOT / name).exists():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Snapshot"]):
        succeeded(command("git", *step, cwd=source))
    succeeded(command(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", source))
    succeeded(command(sys.executable, "-m", "venv", venv))
    (tmp_path / "hook").mkdir()
    (tmp_path / "hook/sitecustomize.py").write_text(NO_NETWORK)
    elsewhere.mkdir()
    env = {"HOME": elsewhere, "TMPDIR": elsewhere, "PYTHONPATH": tmp_path / "hook"}
    env["PYTHONDONTWRITEBYTECODE"] = 1

    install = [venv / "bin/pip", "install", "--no-compile", "-c", ROOT / "constraints.txt"]
    [wheel] = (tmp_path / "dist").glob("*.whl")
    for index, package in enumerate([wheel, f"git+{source.as_uri()}"]):
        succeeded(command(venv / "bin/pip", "uninstall", "--yes", "asr-audit"))
        succeeded(command(*install, package))
        assert command(venv / "bin/python", "-c", "import torch").returncode != 0
        before = snapshot(venv)
        study = Study(tmp_path / f"it's a {{{{ study }}}} [{index}]")
        run = [venv / "bin/asr-audit", "run", "--workspace", study.root]
        succeeded(command(*run, cwd=elsewhere, env=env))
        assert study.tables() == example.tables()
        assert snapshot(venv) == before
        assert not snapshot(elsewhere)
