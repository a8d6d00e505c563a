"""One self-contained HTML report."""

from importlib.metadata import version
from pathlib import Path

import jinja2

from probes_py.report.edit_browser import edit_data
from probes_py.report.sections import corpus_sections, study_sections
from probes_py.warehouse.database import connect, is_stale, rows
from probes_py.workspace import Workspace


def write_report(workspace: Workspace, out: Path) -> Path:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("probes_py.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    stale = is_stale(workspace)
    with connect(workspace) as connection:
        corpora = rows(connection, "from corpora order by held_out_for is not null, corpus")
        parts = [(row["corpus"], corpus_sections(connection, row)) for row in corpora]
        parts.append(("The whole study", study_sections(connection)))
        html = templates.get_template("report.html").render(
            parts=[(title, sections) for title, sections in parts if sections],
            edits=edit_data(connection),
            is_synthetic=bool(rows(connection, "from runs where study_mode = 'synthetic'")),
            is_stale=stale,
            version=version("asr-audit"),
        )
    out = out / "report.html" if out.is_dir() else out
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(html, encoding="utf-8")
    return out
