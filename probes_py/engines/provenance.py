"""The record of what was run, and on what."""

import hashlib
import json
import os
import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from probes_py.engines.interface import ModelSpec
from probes_py.errors import InputError
from probes_py.workspace.run_record import Host, RunRecord

_WEIGHT_SUFFIXES = (".safetensors", ".bin")


def this_host(accelerator: str | None = None) -> Host:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    governor = Path("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")
    has_sysconf = hasattr(os, "sysconf")
    return Host(
        name=platform.node(),
        cpu=f"{next(iter(names), platform.processor())} ({os.cpu_count()} cores)",
        memory_bytes=os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
        if has_sysconf
        else None,
        os=platform.platform(),
        accelerator=accelerator,
        power_profile=governor.read_text().strip() if governor.exists() else None,
    )


def plain_record(
    model: str,
    decoder: dict[str, Any] | None = None,
    accelerator: str | None = None,
    threads: int | None = None,
    is_verified: bool | None = None,
) -> RunRecord:
    return RunRecord(
        engine_requested=model,
        engine_resolved=model,
        decoder=decoder,
        threads=threads,
        is_verified=is_verified,
        host=this_host(accelerator),
    )


def with_weights(
    record: RunRecord, model: str, revision: str | None, packages: Sequence[str]
) -> RunRecord:
    from huggingface_hub import metadata_load

    from probes_py.engines.hugging_face.checkpoint import Checkpoint, file_of

    checkpoint = Checkpoint(ModelSpec(model, revision=revision))
    configs = [file_of(checkpoint.base, "config.json", checkpoint.base_revision)]
    configs += [checkpoint.adapter_file] * checkpoint.is_adapter_only
    *_, folder = folders = [config.parent for config in configs if config]
    adapter = (record.decoder or {}).get("adapter")
    weights = [
        path
        for each in folders
        for path in sorted(each.iterdir())
        # MMS fetches adapter.LANGUAGE.safetensors when first asked for that language.
        if path.suffix in _WEIGHT_SUFFIXES
        and not (path.match("adapter.*.*") and path.stem != f"adapter.{adapter}")
    ]
    digest = hashlib.sha256()
    for path in weights:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    card = file_of(model, "README.md", checkpoint.revision)
    licence = (metadata_load(card) or {}).get("license") if card else None
    facts = {
        # The Hub's cache names a snapshot's folder after its commit.
        "model_revision": folder.name if folder.parent.name == "snapshots" else None,
        "licence": licence and str(licence),
        "weights_sha256": digest.hexdigest(),
        "model_bytes": sum(path.stat().st_size for path in weights),
        "packages": {name: version(name) for name in ("asr-audit", *packages)},
    }
    return record.model_copy(update=facts)


def not_on_disk(model: str, cause: Exception | None = None) -> InputError:
    reason = cause or "A timed run is offline, so fetch it first with --download."
    return InputError(f"The model {model!r} is not on this computer. {reason}")


def engine_key(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
