"""Models that transformers can load."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from probes_py.engines.interface import ModelSpec
from probes_py.errors import InputError

if TYPE_CHECKING:
    from probes_py.engines.hugging_face.base import SpeechModel

PACKAGES = ("transformers", "torch", "torchaudio")
_CONFIGS = ("config.json", "adapter_config.json")


def load(spec: ModelSpec) -> "SpeechModel":
    import transformers

    from probes_py.engines.hugging_face.checkpoint import Checkpoint

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        checkpoint = Checkpoint(spec)
        return _kind_of(checkpoint.config, spec)(spec, checkpoint)
    except (OSError, ValueError, ImportError, RuntimeError) as error:
        raise InputError(
            f"Cannot load the model {spec.model!r}. Give a folder, or a whole Hub id such as "
            f"openai/whisper-tiny. A model with its own code needs --trust-remote-code.\n{error}"
        ) from None


def _kind_of(config: Any, spec: ModelSpec) -> type["SpeechModel"]:
    from transformers.models.auto.modeling_auto import MODEL_FOR_CTC_MAPPING_NAMES

    from probes_py.engines.hugging_face.ctc import CtcModel
    from probes_py.engines.hugging_face.decoder_only import PROMPTS, DecoderOnlyModel
    from probes_py.engines.hugging_face.encoder_decoder import EncoderDecoderModel
    from probes_py.engines.hugging_face.transducer import TRANSDUCERS, TransducerModel
    from probes_py.engines.hugging_face.whisper import WhisperModel

    for kind, families in [
        (WhisperModel, ["whisper"]),
        (DecoderOnlyModel, PROMPTS),
        (TransducerModel, TRANSDUCERS),
        (CtcModel, MODEL_FOR_CTC_MAPPING_NAMES),
    ]:
        if config.model_type in families:
            return kind
    if config.is_encoder_decoder:
        return EncoderDecoderModel
    raise InputError(
        f"{spec.model} is a {config.model_type} model, which is not a kind that asr-audit can run. "
        "Serve it and give --engine openai, or transcribe with --command 'engine {audio}'."
    )


def at_one_commit(spec: ModelSpec, download: bool) -> ModelSpec:
    from probes_py.engines.hugging_face.checkpoint import commit_of

    return replace(spec, revision=commit_of(spec.model, spec.revision, offline=not download))


def on_disk(spec: ModelSpec, download: bool) -> str:
    from huggingface_hub import try_to_load_from_cache

    from probes_py.engines.provenance import not_on_disk

    if any(Path(spec.model, name).is_file() for name in _CONFIGS):
        return spec.model
    if download:
        # Loading fetches just the files that are needed. On the CPU, it leaves the GPU free.
        load(replace(spec, device="cpu"))
    with suppress(ValueError):
        found = [try_to_load_from_cache(spec.model, name, None, spec.revision) for name in _CONFIGS]
        if any(isinstance(path, str) for path in found):
            return spec.model
    raise not_on_disk(spec.model)
