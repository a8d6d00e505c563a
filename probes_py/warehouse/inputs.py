"""What a build reads, checked before it starts."""

from probes_py.errors import InputError
from probes_py.workspace import Workspace
from probes_py.workspace.consistency import check_study
from probes_py.workspace.landing import LandedFile, landed_files
from probes_py.workspace.plan import require_unchanged
from probes_py.workspace.study import Study
from probes_py.workspace.study_file import StudyFile


def read_inputs(workspace: Workspace) -> tuple[Study, list[LandedFile]]:
    study = StudyFile(workspace.study_path).study
    files = landed_files(workspace)
    if not files:
        raise InputError(
            f"Nothing has landed in {workspace.root}. Land predictions with "
            "`asr-audit ingest PATH`, or try the example with `asr-audit run`."
        )
    check_study(study, files)
    require_unchanged(workspace, study)
    return study, files
