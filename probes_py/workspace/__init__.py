"""A workspace: one folder with a study's settings, its landed data and its built tables."""

import os
from dataclasses import dataclass
from pathlib import Path

WORKSPACE_VARIABLE = "ASR_AUDIT_WORKSPACE"
DEFAULT_WORKSPACE = "asr-audit-workspace"


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def locate(cls, folder: str | Path | None = None) -> "Workspace":
        """The folder given, else the one in ASR_AUDIT_WORKSPACE, else the default."""
        chosen = folder or os.environ.get(WORKSPACE_VARIABLE) or DEFAULT_WORKSPACE
        return cls(Path(chosen).expanduser().resolve())

    @property
    def study_path(self) -> Path:
        return self.root / "study.yml"

    @property
    def lock_path(self) -> Path:
        return self.root / "study.lock.json"

    @property
    def landing_dir(self) -> Path:
        return self.root / "landing"

    @property
    def database_path(self) -> Path:
        return self.root / "audit.duckdb"
