"""Transcribing a corpus, as it is or under a condition."""

from probes_py.audio.corpus import Corpus
from probes_py.audio.jobs import Job, Row, Task
from probes_py.audio.models import Transcriber
from probes_py.audio.recipes import AudioSource
from probes_py.workspace.landing import Key
from probes_py.workspace.vocabulary import ORIGINAL


def transcribe_job(corpus: Corpus, model: Transcriber, condition: str, run_id: str) -> Job:
    clips = corpus.clips
    if condition == ORIGINAL:
        cases = [(clip, clip.audio(), clip.file_sha256) for clip in clips.values()]
    else:
        cases = [
            (clip, clip.audio(recipe), recipe["result_sha256"])
            for recipe in corpus.recipes(condition)
            for clip in [clips[recipe["clip_id"]]]
        ]
    tasks = [
        Task(clip.clip_id, clip.seconds, clip.file_sha256, source.steps, (source, digest))
        for clip, source, digest in cases
    ]

    def process(batch: list[tuple[AudioSource, str | None]]) -> list[list[Row]]:
        texts = model.transcribe([source.load() for source, _ in batch])
        return [
            [{"hypothesis": text, "audio_sha256": digest}]
            for text, (_, digest) in zip(texts, batch, strict=True)
        ]

    key = Key("predictions", corpus.name, model.name, condition, run_id)
    return Job(key, tasks, process, model.record.as_json(), model.engine_key)
