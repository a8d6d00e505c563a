"""One clip's transcript as JSON: a service's saved reply, or the output of a Whisper."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from probes_py.errors import InputError
from probes_py.ingest.columns import ALIASES
from probes_py.text.files import read_text
from probes_py.workspace.vocabulary import header_key

_OF_TABLES = {"pred_text", "audio_filepath"}
# All that a reply to silence holds. Version 2 puts it under `metadata`.
_GOOGLE_BILLING = {"totalBilledTime", "totalBilledDuration"}
_AZURE_SILENCE = ("NoMatch", "InitialSilenceTimeout", "BabbleTimeout")


class FailedRequest(Exception):
    """The reply says that the service did not transcribe the clip."""


class _SeveralChannels(Exception):
    pass


def _one_channel(texts: Iterable[str]) -> str:
    heard = [text for text in texts if text.strip()]
    if len(heard) > 1:
        raise _SeveralChannels
    return " ".join(heard)


def _assemblyai(reply: Any) -> str:
    if not {"audio_url", "audio_duration", "words", "error"} & set(reply):
        raise KeyError
    if reply["status"] != "completed":
        raise FailedRequest(reply.get("error") or reply["status"])
    return reply["text"] or ""


def _text(reply: Any) -> str:
    """OpenAI and Whisper. With an id and no times, it is a row of a table."""
    if "id" in map(header_key, reply) and not {"segments", "words"} & set(reply):
        raise KeyError
    return reply["text"]


def _segments(reply: Any) -> str:
    """whisperX, and faster-whisper's segments with or without an object around them."""
    if isinstance(reply, dict):
        return " ".join(segment["text"] for segment in reply["segments"])
    own = {"start", "end", "text"}
    if not all(own <= set(each) and not _is_row(each) for each in reply):
        raise KeyError
    return " ".join(segment["text"] for segment in reply)


def _is_row(segment: Any) -> bool:
    names = set(map(header_key, segment))
    return bool(names & {*_OF_TABLES, *ALIASES["hypothesis"]}) or isinstance(segment.get("id"), str)


def _google(reply: Any) -> str:
    reply = reply.get("response", reply)
    if "results" not in reply and _GOOGLE_BILLING & {*reply, *reply.get("metadata", [])}:
        return ""
    if isinstance(reply["results"], dict):
        # A batch of one file.
        [result] = reply["results"].values()
        return _google(result.get("inlineResult", result)["transcript"])
    channels: dict[int, list[str]] = {}
    for result in reply["results"]:
        if "alternatives" not in result and not {"resultEndTime", "resultEndOffset"} & set(result):
            raise KeyError
        [best, *_] = result.get("alternatives") or [{}]
        channels.setdefault(result.get("channelTag", 0), []).append(best.get("transcript", ""))
    return _one_channel(map(" ".join, channels.values()))


def _azure_short(reply: Any) -> str:
    if reply["RecognitionStatus"] in _AZURE_SILENCE:
        return ""
    if reply["RecognitionStatus"] != "Success":
        raise FailedRequest(reply["RecognitionStatus"])
    return reply["DisplayText"] if "DisplayText" in reply else reply["NBest"][0]["Display"]


def _failure(reply: Any) -> str:
    if not (cause := reply.get("error") or reply.get("err_msg")):
        raise KeyError
    raise FailedRequest(cause.get("message", cause) if isinstance(cause, dict) else cause)


# Each raises a lookup error, or returns something that is not text, for another shape.
_SHAPES: dict[str, Callable[[Any], str]] = {
    "AssemblyAI": _assemblyai,
    "whisper.cpp": lambda reply: "".join(part["text"] for part in reply["transcription"]),
    "OpenAI, Whisper": _text,
    "whisperX, faster-whisper": _segments,
    "Deepgram": lambda reply: _one_channel(
        channel["alternatives"][0]["transcript"] for channel in reply["results"]["channels"]
    ),
    "Amazon": lambda reply: " ".join(t["transcript"] for t in reply["results"]["transcripts"]),
    "Google": _google,
    "Azure": _azure_short,
    "Azure fast": lambda reply: _one_channel(p["text"] for p in reply["combinedPhrases"]),
    "Azure batch": lambda reply: _one_channel(
        phrase["display"] for phrase in reply["combinedRecognizedPhrases"]
    ),
}


def _transcript(path: Path) -> str | None:
    try:
        reply = json.loads(read_text(path))
    except (ValueError, RecursionError):
        return None
    if isinstance(reply, dict) and _OF_TABLES & set(map(header_key, reply)):
        return None
    for shape in [*_SHAPES.values(), _failure]:
        with suppress(LookupError, TypeError, AttributeError, ValueError):
            if isinstance(text := shape(reply), str):
                return text
    return None


def is_reply(path: Path) -> bool:
    try:
        # An empty list could as well be a table without rows.
        return _transcript(path) is not None and read_text(path).strip() != "[]"
    except (FailedRequest, _SeveralChannels):
        return True


def read_reply(path: Path) -> str:
    try:
        text = _transcript(path)
    except _SeveralChannels:
        raise InputError(
            f"{path} has a transcript for each of several channels, and nothing says how the "
            "reference orders them. Transcribe each channel as a clip, or mix them down."
        ) from None
    if text is None:
        raise InputError(f"{path} is not the JSON of one clip from: {', '.join(_SHAPES)}.")
    return text
