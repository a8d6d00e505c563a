"""Loading a checkpoint whole, or not at all. transformers fills what is missing at random."""

import json
import warnings
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import transformers
from transformers.utils import cached_file, is_peft_available, resolve_revision

from probes_py.engines.interface import ModelSpec
from probes_py.errors import InputError

# Only training reads these.
_UNUSED_WEIGHTS = ("masked_spec_embed", "num_batches_tracked")
_NAMES_SHOWN = 5


def commit_of(model: str, revision: str | None, offline: bool = False) -> str | None:
    """A branch can move between one file and the next. A folder has no commit."""
    resolved = resolve_revision(model, revision, local_files_only=offline)
    return getattr(resolved, "resolved", revision)


def file_of(model: str, name: str, revision: str | None) -> Path | None:
    found = cached_file(
        model,
        name,
        revision=revision,
        _raise_exceptions_for_missing_entries=False,
        _raise_exceptions_for_connection_errors=False,
    )
    return Path(found) if found else None


class Checkpoint:
    """A whole model, or a LoRA adapter and the model that it was trained on."""

    def __init__(self, spec: ModelSpec) -> None:
        self.revision = commit_of(spec.model, spec.revision)
        self._spec = spec = replace(spec, revision=self.revision)
        self.adapter_file = file_of(spec.model, "adapter_config.json", spec.revision)
        self.is_adapter_only = bool(self.adapter_file) and not self._has("config.json")
        self.base, self.base_revision = spec.model, spec.revision
        if self.adapter_file and self.is_adapter_only:
            adapter = json.loads(self.adapter_file.read_bytes())
            self.base = adapter.get("base_model_name_or_path") or ""
            if not self.base:
                raise InputError(f"{self.adapter_file} has no base_model_name_or_path. Add it.")
            self.base_revision = commit_of(self.base, adapter.get("revision"))

    def _has(self, name: str) -> bool:
        return bool(file_of(self._spec.model, name, self._spec.revision))

    def _load(self, auto_class: Any, from_base: bool = True, **options: Any) -> Any:
        spec = self._spec
        return auto_class.from_pretrained(
            self.base if from_base else spec.model,
            revision=self.base_revision if from_base else spec.revision,
            trust_remote_code=spec.trust_remote_code,
            **options,
        )

    @cached_property
    def config(self) -> Any:
        return self._load(transformers.AutoConfig)

    def processor(self) -> Any:
        has_own = self._has("tokenizer_config.json") and any(
            map(self._has, ["processor_config.json", "preprocessor_config.json"])
        )
        processor = self._load(transformers.AutoProcessor, from_base=not has_own)
        # Without its files, a tokenizer loads empty, and every transcript would be.
        n_tokens = getattr(self.config.get_text_config(), "vocab_size", 0)
        if not hasattr(processor, "tokenizer") or len(processor.tokenizer) < n_tokens / 2:
            raise InputError(
                f"{self._spec.model} lacks its tokenizer or its feature extractor. Save them "
                "beside the weights, with processor.save_pretrained(FOLDER)."
            )
        return processor

    def network(self, auto_class: Any, dtype: str) -> Any:
        needs_adapter = getattr(self.config, "has_lora_adapter", False)
        if needs_adapter and not self.adapter_file:
            raise InputError(
                f"{self._spec.model} hears through a LoRA adapter, and has no adapter_config.json."
            )
        if self.adapter_file and not is_peft_available():
            raise InputError(f"{self._spec.model} has a LoRA adapter. Run: pip install peft")
        network, report = self._load(auto_class, dtype=dtype, output_loading_info=True)
        missing = sorted(key for key in report["missing_keys"] if not key.endswith(_UNUSED_WEIGHTS))
        if missing:
            raise InputError(
                f"{self.base} lacks {len(missing):,} of its weights, which would be random: "
                f"{', '.join(missing[:_NAMES_SHOWN])}{', ...' * (len(missing) > _NAMES_SHOWN)}. "
                "It may be a model that was never trained to transcribe, or saved in part."
            )
        return self._merged(network) if self.is_adapter_only else network

    def _merged(self, network: Any) -> Any:
        from peft import PeftModel

        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Found missing adapter keys")
            try:
                adapted = PeftModel.from_pretrained(
                    network, self._spec.model, revision=self._spec.revision
                )
            except UserWarning as warning:
                raise InputError(f"{self._spec.model} lacks weights. {warning!s:.400}") from None
        return adapted.merge_and_unload()
