"""Commands that run models on audio."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from probes_py.cli import options
from probes_py.cli.progress import build_with_progress, progress_bar, say
from probes_py.errors import InputError
from probes_py.ingest.options import IngestOptions
from probes_py.workspace.vocabulary import DEFAULT_RUN, ORIGINAL

if TYPE_CHECKING:
    from probes_py.audio.masking import MaskOptions
    from probes_py.audio.models import ModelSpec, Transcriber
    from probes_py.audio.probes import Prober

Flags = dict[str, Any]

_corpus_options = options.together(
    click.option("--corpus", callback=options.as_name, help="[default: the only one with audio]"),
    click.option("--references", type=options.PATH, help="First land this file: id, audio, text."),
    options.dataset_options,
    click.option("--language", metavar="CODE", help="The corpus's language.  [default: en]"),
    click.option("--overwrite", is_flag=True, help="Replace what has landed, and do it all again."),
    options.workspace_option,
)
_runtime_options = options.together(
    click.option("--device", help="cpu, cuda, cuda:1, ...  [default: cuda if there is one]"),
    click.option("--batch-size", type=click.IntRange(1), default=8, show_default=True),
    click.option("--trust-remote-code", is_flag=True, help="Let the model run its own code."),
)
_model_options = options.together(
    click.option("--model", required=True, callback=options.as_name, help="A Hub id or a folder."),
    click.option("--name", callback=options.as_name, help="[default: the last part of --model]"),
    click.option("--revision", help="A branch, tag or commit on the Hub."),
    click.option("--dtype", type=click.Choice(["float32", "float16", "bfloat16"])),
    _runtime_options,
)
_command_options = options.together(
    click.option("--command", metavar="'ENGINE {audio}'", help="Run this; --model only names it."),
    click.option(
        "--timeout", type=click.FloatRange(0, min_open=True), default=600, help="Seconds per clip."
    ),
)
_mask_options = options.together(
    click.option(
        "--target",
        type=click.Choice(["number", "name", "first", "last", "random"]),
        default="number",
        show_default=True,
    ),
    click.option("--targets", type=options.PATH, help="Your own: a file with id and hidden_text."),
    click.option("--fill", type=click.Choice(["silence", "attenuate", "noise"]), default="silence"),
    click.option("--attenuation-db", type=click.FloatRange(0), default=30, show_default=True),
    click.option("--condition", callback=options.as_name, help="[default: mask-TARGET]"),
    click.option("--aligner", help="The CTC model that times the words."),
)


def _prober(flags: Flags) -> "Prober":
    from probes_py.audio.corpus import Corpus
    from probes_py.audio.jobs import JobOptions
    from probes_py.audio.probes import Prober
    from probes_py.operations import land

    workspace, corpus = flags["workspace"], flags["corpus"]
    is_landing = flags["references"] or flags["dataset"]
    if is_landing or flags["language"]:
        given = {name: flags[name] for name in ["references", "language", *options.DATASET_FLAGS]}
        corpus = corpus if is_landing else Corpus(workspace, corpus).name
        [corpus], notes = land(workspace, [], IngestOptions(corpus=corpus, **given))
        say(notes)
    # A command takes one file at a time, so a failure need not repeat a whole batch.
    job_options = JobOptions(1 if flags.get("command") else flags["batch_size"], flags["overwrite"])
    return Prober(Corpus(workspace, corpus), job_options, progress_bar, say)


def _spec(flags: Flags) -> "ModelSpec":
    from probes_py.audio.models import ModelSpec

    names = ["model", "name", "revision", "device", "dtype", "trust_remote_code"]
    return ModelSpec(**{name: flags[name] for name in names})


def _aligner_spec(flags: Flags, model: str | None) -> "ModelSpec":
    from probes_py.audio.models import ModelSpec

    return ModelSpec(
        model or "", device=flags["device"], trust_remote_code=flags["trust_remote_code"]
    )


def _transcriber(prober: "Prober", flags: Flags) -> "Transcriber":
    from probes_py.audio.models.command import CommandModel

    if flags["command"]:
        return CommandModel(flags["command"], flags["name"] or flags["model"], flags["timeout"])
    return prober.load(_spec(flags))


def _mask(flags: Flags) -> "MaskOptions":
    from probes_py.audio.masking import MaskOptions
    from probes_py.ingest.references import read_targets

    listed = read_targets(flags["targets"]) if flags["targets"] else None
    return MaskOptions(
        flags["target"], listed, flags["fill"], flags["attenuation_db"], flags["condition"]
    )


def _align_if_needed(prober: "Prober", flags: Flags) -> None:
    if flags["aligner"] or not prober.corpus.has_word_times():
        prober.align(prober.load_aligner(_aligner_spec(flags, flags["aligner"])))


@click.command()
@_model_options
@_command_options
@click.option("--condition", default=ORIGINAL, help="Transcribe the audio of these recipes.")
@click.option("--run-id", default=DEFAULT_RUN, callback=options.as_name, help="Keep other runs.")
@_corpus_options
def transcribe(condition: str, run_id: str, **flags: Any) -> None:
    """Transcribe a corpus with a model. An interrupted run resumes."""
    prober = _prober(flags)
    prober.transcribe(_transcriber(prober, flags), condition, run_id)


@click.command()
@click.option("--model", help="A CTC model.  [default: facebook/wav2vec2-base-960h, for English]")
@_runtime_options
@_corpus_options
def align(model: str | None, **flags: Any) -> None:
    """Time each reference word."""
    prober = _prober(flags)
    prober.align(prober.load_aligner(_aligner_spec(flags, model)))


@click.command()
@_mask_options
@click.option("--write-audio", type=options.PATH, help="Also write WAV files to this folder.")
@_runtime_options
@_corpus_options
def mask(write_audio: Path | None, **flags: Any) -> None:
    """Make recipes that hide a word in each clip. Times the words first if need be."""
    from probes_py.audio import masking

    mask_options = _mask(flags)
    prober = _prober(flags)
    _align_if_needed(prober, flags)
    if not prober.mask(mask_options):
        raise InputError("No clip has such a target. Choose another with --target.")
    if write_audio:
        masking.write_audio(prober.corpus, mask_options.condition_name, write_audio)


@click.command()
@_model_options
@_corpus_options
def nll(**flags: Any) -> None:
    """Score masked words, reference errors and spellings, with the audio and without."""
    prober = _prober(flags)
    prober.score(prober.load(_spec(flags)))


@click.command()
@_model_options
@_command_options
@_mask_options
@_corpus_options
def probe(**flags: Any) -> None:
    """Do what is still missing of transcribe, align, mask and nll, then build."""
    from probes_py.audio.models.base import SpeechModel
    from probes_py.summary import print_summary

    mask_options = _mask(flags)
    prober = _prober(flags)
    model = _transcriber(prober, flags)
    prober.transcribe(model)
    # Every model must hear the same masks, so those that have landed are kept.
    conditions = {recipe["condition"] for recipe in prober.corpus.recipes()}
    has_masks = mask_options.condition_name in conditions and not flags["targets"]
    if not has_masks:
        _align_if_needed(prober, flags)
    if has_masks or prober.mask(mask_options):
        prober.transcribe(model, mask_options.condition_name)
    if isinstance(model, SpeechModel):
        prober.score(model)
    build_with_progress(flags["workspace"])
    print_summary(flags["workspace"], [prober.corpus.name])


COMMANDS = (probe, transcribe, align, mask, nll)
