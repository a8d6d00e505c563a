"""Any engine that prints the transcript of an audio file."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from probes_py.audio.models.provenance import engine_key, this_host
from probes_py.audio.samples import Samples, write_wav
from probes_py.errors import InputError
from probes_py.ingest.run_record import RunRecord


class CommandModel:
    def __init__(self, template: str, name: str, timeout_s: float) -> None:
        try:
            self._arguments = shlex.split(template)
        except ValueError as error:
            raise InputError(f"--command cannot be split into words: {error}.") from None
        if not any("{audio}" in argument for argument in self._arguments):
            raise InputError("--command needs {audio} where the path of a WAV file goes.")
        if shutil.which(self._arguments[0]) is None:
            raise InputError(f"--command: there is no program {self._arguments[0]!r}.")
        self.name = name
        self._timeout_s = timeout_s
        self.record = RunRecord(
            engine_requested=template, engine_resolved=template, host=this_host()
        )
        self.engine_key = engine_key(self._arguments)

    def transcribe(self, audios: Sequence[Samples]) -> list[str]:
        with tempfile.TemporaryDirectory(prefix="asr-audit-") as folder:
            return [self._run(Path(folder) / "clip.wav", audio) for audio in audios]

    def _run(self, path: Path, audio: Samples) -> str:
        write_wav(path, audio)
        with subprocess.Popen(
            [argument.replace("{audio}", str(path)) for argument in self._arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            try:
                printed, errors = process.communicate(timeout=self._timeout_s)
            except subprocess.TimeoutExpired:
                raise TimeoutError(f"No answer in {self._timeout_s:g} s.") from None
            finally:
                # Its children go too.
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        if process.returncode:
            reason = errors.decode(errors="replace").strip()[-300:]
            raise RuntimeError(f"exit status {process.returncode}: {reason}")
        return " ".join(printed.decode("utf-8-sig").split())
