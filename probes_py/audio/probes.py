"""The audio commands, as steps that each do only what is still missing."""

from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from probes_py.audio.corpus import Corpus
from probes_py.audio.jobs import Job, JobOptions, OnProgress, Row, run_job
from probes_py.audio.masking import MaskOptions, land_recipes, mask_recipes
from probes_py.audio.models import ModelSpec, Transcriber, load_model
from probes_py.audio.transcribe import transcribe_job
from probes_py.errors import InputError
from probes_py.warehouse.database import connect, rows
from probes_py.warehouse.dbt import build, selecting
from probes_py.workspace.vocabulary import DEFAULT_RUN, LIFT_PROBES, ORIGINAL

if TYPE_CHECKING:
    from probes_py.audio.models.base import SpeechModel


@dataclass
class Prober:
    corpus: Corpus
    options: JobOptions
    progress: Callable[[str], AbstractContextManager[OnProgress]]
    say: Callable[[Iterable[str]], None]

    def load(self, spec: ModelSpec) -> "SpeechModel":
        return load_model(replace(spec, language=self.corpus.settings.language))

    def transcribe(
        self, model: Transcriber, condition: str = ORIGINAL, run_id: str = DEFAULT_RUN
    ) -> None:
        title = f"Transcribing {self.corpus.name} ({condition}) with {model.name}"
        self._run(title, transcribe_job(self.corpus, model, condition, run_id))

    def load_aligner(self, spec: ModelSpec) -> "SpeechModel":
        from probes_py.audio.align import ENGLISH_ALIGNER

        if not spec.model and self.corpus.settings.language != "en":
            raise InputError(
                "The default aligner knows only English. Name a CTC model for this language."
            )
        return self.load(replace(spec, model=spec.model or ENGLISH_ALIGNER))

    def align(self, aligner: "SpeechModel") -> None:
        from probes_py.audio.align import align_job
        from probes_py.audio.models.ctc import CtcModel

        if not isinstance(aligner, CtcModel):
            raise InputError(f"{aligner.name} is not a CTC model, so it cannot time words.")
        self._run(f"Timing the words of {self.corpus.name}", align_job(self.corpus, aligner))

    def mask(self, options: MaskOptions) -> bool:
        """Returns whether any clip has a target."""
        recipes, n_untimed = mask_recipes(self.corpus, options)
        condition = options.condition_name
        lines = [f"{condition}: {len(recipes):,} of {len(self.corpus.clips):,} clips are masked."]
        if n_untimed:
            lines.append(f"Warning: {n_untimed:,} more have a target, but no word times for it.")
        if not recipes and options.target == "name":
            lines.append("Names are found by their capitals. Land a model that writes them first.")
        self.say(lines)
        if recipes:
            land_recipes(self.corpus, condition, recipes, self.options.overwrite)
        return bool(recipes)

    def score(self, model: "SpeechModel", probes: Collection[str] = LIFT_PROBES) -> None:
        from probes_py.audio.likelihood import likelihood_job

        title = f"Scoring texts of {self.corpus.name} with {model.name}"
        edits = self.edits if "reference_error" in probes else []
        self._run(title, likelihood_job(self.corpus, model, edits, probes))

    @cached_property
    def edits(self) -> list[Row]:
        """The edits that have a corrected reading, from freshly built tables."""
        corpus = self.corpus
        if not corpus.settings.panel and corpus.rows("corrections").is_empty():
            return []
        with self.progress("Finding reference edits") as on_progress:
            build(corpus.workspace, selecting(["edits"]), on_progress)
        with connect(corpus.workspace) as connection:
            query = "from edits where corpus = ? and heard_text is not null order by edit_id"
            return rows(connection, query, [corpus.name])

    def _run(self, title: str, job: Job) -> None:
        with self.progress(title) as on_progress:
            outcome = run_job(self.corpus.workspace, job, self.options, on_progress)
        self.say([f"{title}: {outcome}"])
