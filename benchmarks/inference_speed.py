"""`transcribe` against transformers' pipeline, and `nll` against a plain loop.

Usage: inference_speed.py WORKSPACE CORPUS [N_CLIPS]. The corpus needs audio. For `nll` it also
needs masks, and a panel or corrections, so that all three likelihood probes have cases. Nothing is
landed.
"""

import sys
import time
from collections.abc import Callable
from statistics import median

import torch
import transformers

from probes_py.audio.samples import RATE
from probes_py.engines.interface import ModelSpec
from probes_py.experiments.executors import ThisProcess, describe
from probes_py.experiments.jobs import JobOptions
from probes_py.experiments.likelihood import likelihood_job, passes_for
from probes_py.experiments.transcribe import transcribe_job
from probes_py.ingest.options import IngestOptions
from probes_py.workflows.probe import Runtime, open_prober
from probes_py.workspace import Workspace

MODEL, BATCH_SIZE = "openai/whisper-tiny", JobOptions.batch_size
N_TURNS = 3


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def in_batches(model, job, n_clips: int) -> Callable[[], object]:
    payloads = [
        task.payload for task in sorted(job.tasks[:n_clips], key=lambda task: -task.seconds)
    ]
    return lambda: [
        job.process(model, payloads[i : i + BATCH_SIZE]) for i in range(0, n_clips, BATCH_SIZE)
    ]


def main(folder: str, name: str, n_clips: int = 16) -> None:
    prober = open_prober(Workspace.locate(folder), IngestOptions(name), Runtime())
    corpus, edits = prober.corpus, prober.edits
    here = ThisProcess()
    model, engine = here.model(ModelSpec(MODEL)), describe(here, ModelSpec(MODEL))
    pipeline = transformers.pipeline("automatic-speech-recognition", MODEL, device=model.device)
    clips = list(corpus.clips.values())[:n_clips]
    model.transcribe([clips[0].audio().load()])

    def by_pipeline(batch_size: int) -> object:
        audios = [clip.audio().load() for clip in clips]
        return pipeline(audios, batch_size=batch_size, generate_kwargs=dict(model.decoding))

    ways = {
        "transcribe": in_batches(
            model, transcribe_job(corpus, engine, "original", "default"), n_clips
        ),
        f"the pipeline, in batches of {BATCH_SIZE}": lambda: by_pipeline(BATCH_SIZE),
        "the pipeline, clip by clip": lambda: by_pipeline(1),
    }
    # In turns, because a machine's speed drifts.
    turns = [{name: seconds(work) for name, work in ways.items()} for _ in range(N_TURNS)]
    for name in ways:
        print(f"{name}, {n_clips} clips: {median(turn[name] for turn in turns):.1f} s")

    if not corpus.recipes():
        return
    job = likelihood_job(corpus, engine, edits)
    n_passes = 0

    @torch.inference_mode()
    def plain_loop() -> None:
        nonlocal n_passes
        for task in job.tasks[:n_clips]:
            for audio, asks in passes_for(*task.payload):
                for reading, _ in asks:
                    inputs = model.processor(audio, sampling_rate=RATE, return_tensors="pt")
                    ids = model.prompt + model.tokenizer.encode(
                        " " + reading.text, add_special_tokens=False
                    )
                    decoder_ids = torch.tensor([ids], device=model.device)
                    model.network(
                        **model.on_device(inputs), decoder_input_ids=decoder_ids
                    ).logits.log_softmax(-1)
                    n_passes += 1

    ours, plain_s = seconds(in_batches(model, job, n_clips)), seconds(plain_loop)
    print(
        f"nll, {n_passes} texts and audios: {ours:.1f} s; the loop: {plain_s:.1f} s "
        f"({plain_s / ours:.1f}x)"
    )


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
