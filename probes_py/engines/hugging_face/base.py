"""What all kinds of transformers model share."""

import inspect
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch

from probes_py.engines.hugging_face.checkpoint import Checkpoint
from probes_py.engines.interface import RATE, ModelSpec, Reading, Samples, Transcriber
from probes_py.errors import InputError, Unsupported
from probes_py.text.languages import language_code

# The architectures that tests/engines/test_conformance.py holds to their own recipes.
VERIFIED = frozenset(
    {"whisper", "moonshine", "moonshine_streaming", "canary", "cohere_asr", "seamless_m4t_v2"}
    | {"wav2vec2", "parakeet_ctc", "omniasr_ctc", "parakeet_tdt", "parakeet_rnnt"}
    | {"qwen3_asr", "qwen2_audio", "voxtral", "granite_speech"}
)


@dataclass(frozen=True)
class TokenScore:
    char_start: int
    char_end: int
    logprob: float


class SpeechModel(Transcriber):
    auto_class: Any
    method = "token"
    # Longer audio is never cut: it gets the status `unsupported`.
    window_s = 300.0
    # The encoder pads its audio to a multiple of this, if it pads at all.
    padded_to_s = 0
    # While an encoder layer is read or changed, no pass over the audio may be skipped.
    is_hooked = False

    def __init__(self, spec: ModelSpec, checkpoint: Checkpoint) -> None:
        # The record is made later, and must be of the commit that was loaded.
        super().__init__(replace(spec, revision=checkpoint.revision))
        if spec.threads:
            torch.set_num_threads(spec.threads)
        self.threads = torch.get_num_threads()
        self.device = _device(spec.device)
        self.family: str = checkpoint.config.model_type
        self.base_revision = checkpoint.base_revision
        self.is_verified = self.family in VERIFIED
        dtype = spec.dtype or _dtype(self.device, checkpoint.config.dtype)
        self.network = checkpoint.network(self.auto_class, dtype)
        self.processor = checkpoint.processor()
        self.tokenizer = self.processor.tokenizer
        self.network.to(self.device).eval()

        self.decoder = self.prepare() | {"dtype": str(self.network.dtype).removeprefix("torch.")}
        is_cuda = self.device.type == "cuda"
        self.accelerator = torch.cuda.get_device_name(self.device) if is_cuda else None

    @abstractmethod
    def prepare(self) -> dict[str, Any]:
        """Finish setting up, and return the effective decoder settings."""

    @abstractmethod
    def score(
        self, audios: Sequence[Samples], readings: Sequence[Sequence[Reading]]
    ) -> list[list[list[TokenScore]]]:
        """For each audio, the tokens of each of its readings. Each audio is encoded once."""

    def score_whole(
        self, audios: Sequence[Samples], texts: Sequence[Sequence[str]]
    ) -> list[list[list[tuple[TokenScore, int]]]]:
        """The scores that sum to each text's log-probability, each with the tokens it covers."""
        readings = [[Reading(text, 0, len(text), keep_end=True) for text in each] for each in texts]
        return [
            [[(token, 1) for token in tokens] for tokens in of_audio]
            for of_audio in self.score(audios, readings)
        ]

    @abstractmethod
    def listen(self, audio: Samples) -> None:
        """Run the encoder once, for the sake of its hooks."""

    @property
    def encoder_layers(self) -> torch.nn.ModuleList:
        for name, module in self.network.named_modules():
            if name.endswith(("encoder.layers", "audio_tower.layers")):
                return module
        raise InputError(f"The encoder layers of {self.name} are not where asr-audit looks.")

    def on_device(self, inputs: Any) -> dict[str, Any]:
        moved = inputs.to(self.device, self.network.dtype)
        return {name: value for name, value in moved.items() if torch.is_tensor(value)}

    def processed(self, audios: Sequence[Samples]) -> dict[str, Any]:
        """By the processor, which knows the model's padding, and may add its prompt."""
        takes_language = "language" in inspect.signature(self.processor.__call__).parameters
        language = {"language": self.spec.language} if takes_language else {}
        return self.on_device(
            self.processor(audio=list(audios), sampling_rate=RATE, return_tensors="pt", **language)
        )

    def own_language(self, codes: Iterable[str], saved: str | None = None) -> str:
        """Which of the model's codes, such as `deu` or `cmn_Hant`, is the corpus's language."""
        language = self.spec.language
        found = sorted(code for code in codes if language_code(code) == language)
        chosen = [saved] if saved in found else [code for code in found if code.isalpha()] or found
        if len(chosen) == 1:
            return str(chosen[0])
        raise InputError(
            f"{self.spec.model} has several forms of {language!r}: {', '.join(chosen)}. Save it to "
            "a folder with one of them loaded."
            if chosen
            else f"{self.spec.model} does not know the language {language!r}."
        )

    def require_within_window(self, audios: Sequence[Samples]) -> None:
        if (seconds := max(map(len, audios)) / RATE) > self.window_s:
            raise Unsupported(
                f"The audio lasts {seconds:.1f} s; the model takes {self.window_s:g} s."
            )


def _device(name: str | None) -> torch.device:
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.empty(1, device=device)
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"The device {name!r} cannot be used: {error}") from None
    return device


def _dtype(device: torch.device, saved: torch.dtype | None) -> str:
    """Half precision is slow on a CPU, and float16 overflows where bfloat16 was trained."""
    if device.type == "cpu":
        return "float32"
    lacks_bfloat16 = device.type == "cuda" and not torch.cuda.is_bf16_supported(False)
    return "float32" if saved == torch.bfloat16 and lacks_bfloat16 else "auto"
