"""Teacher-forced log-probabilities, with the audio and with silence."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict, dataclass

import numpy as np

from probes_py.audio.corpus import Clip, Corpus
from probes_py.audio.jobs import Job, Row, Task
from probes_py.audio.models.base import SpeechModel
from probes_py.audio.readings import Item, Reading, edit_item, spelling_items
from probes_py.audio.recipes import AudioSource
from probes_py.audio.samples import Samples
from probes_py.errors import InputError
from probes_py.workspace.landing import Key
from probes_py.workspace.vocabulary import DEFAULT_RUN, LIFT_PROBES, ORIGINAL


@dataclass(frozen=True)
class Case:
    item: Item
    condition: str = ORIGINAL
    masked: AudioSource | None = None


def clip_cases(corpus: Corpus, edits: list[Row], probes: Collection[str]) -> dict[str, list[Case]]:
    """Every model gets the same cases."""
    texts = {key: corpus.casing.restore(clip.reference) for key, clip in corpus.clips.items()}
    cases = defaultdict(list)
    for recipe in corpus.recipes():
        clip_id, start, end = recipe["clip_id"], recipe["hidden_start"], recipe["hidden_end"]
        if start is not None:
            if corpus.clips[clip_id].reference[start:end] != recipe["hidden_text"]:
                raise InputError(
                    f"The reference of {clip_id!r} has changed since {recipe['condition']} was "
                    "made. Run `asr-audit mask` again."
                )
            item = Item("masked", "hidden", end - start, Reading(texts[clip_id], start, end))
            cases[clip_id].append(
                Case(item, recipe["condition"], corpus.clips[clip_id].audio(recipe))
            )
    normalize = corpus.settings.text_normalizer.load()
    for edit in edits:
        if found := edit_item(texts[edit["clip_id"]], edit, normalize, corpus.casing):
            cases[edit["clip_id"]].append(Case(found))
    for clip_id, text in texts.items():
        cases[clip_id] += map(Case, spelling_items(" ".join(text.split()), corpus.settings))
    wanted = {key: [c for c in found if c.item.probe in probes] for key, found in cases.items()}
    return {clip_id: found for clip_id, found in wanted.items() if found}


def likelihood_job(
    corpus: Corpus, model: SpeechModel, edits: list[Row], probes: Collection[str] = LIFT_PROBES
) -> Job:
    tasks = [
        Task(
            clip_id,
            clip.seconds,
            clip.file_sha256,
            [(asdict(c.item), c.condition, c.masked and c.masked.steps) for c in cases],
            (clip, cases),
        )
        for clip_id, cases in clip_cases(corpus, edits, probes).items()
        for clip in [corpus.clips[clip_id]]
    ]

    def process(batch: list[tuple[Clip, list[Case]]]) -> list[list[Row]]:
        plans = [passes_for(clip, cases) for clip, cases in batch]
        passes = [each for plan in plans for each in plan]
        scores = iter(
            model.score(
                [audio for audio, _ in passes], [[r for r, _ in asks] for _, asks in passes]
            )
        )
        return [
            [
                labels | asdict(token) | {"token_index": index, "method": model.method}
                for _, asks in plan
                for (_, labels), tokens in zip(asks, next(scores), strict=True)
                for index, token in enumerate(tokens)
            ]
            for plan in plans
        ]

    key = Key("likelihoods", corpus.name, model.name, run_id=DEFAULT_RUN)
    return Job(key, tasks, process, model.record.as_json(), model.engine_key)


def passes_for(clip: Clip, cases: list[Case]) -> list[tuple[Samples, list[tuple[Reading, Row]]]]:
    """Each distinct audio once, with all the readings to score against it and their labels."""
    clean = clip.audio().load()
    hearings = [("clean", clean, cases), ("silent", np.zeros_like(clean), cases)]
    hearings += [("masked", case.masked.load(), [case]) for case in cases if case.masked]
    return [
        (
            audio,
            [
                (reading, _labels(case, side, reading, heard))
                for case in heard_cases
                for side in ("reference", "alternative")
                if (reading := getattr(case.item, side))
            ],
        )
        for heard, audio, heard_cases in hearings
    ]


def _labels(case: Case, side: str, reading: Reading, heard: str) -> Row:
    return {
        "condition": case.condition,
        "probe": case.item.probe,
        "item_id": case.item.item_id,
        "reading": side,
        "audio": heard,
        "text": reading.text,
        "span_start": reading.span_start,
        "span_end": reading.span_end,
        "span_chars": case.item.span_chars,
        "audio_sha256": case.masked and case.masked.result_sha256,
    }
