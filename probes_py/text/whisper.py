"""transformers' English Whisper normaliser, called on as little text as gives the same result.

Most tokens normalise to the same thing whatever stands beside them, so the library sees each of
those once. Every other token goes to the library inside a piece of text that ends, on both sides,
at a plain word, which no rule can reach across.
"""

import importlib.util
import re
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType

from probes_py.project import read_seed

_NEEDS_CONTEXT = "\0"
_LONG_TEXT = 20_000
_MAX_CACHED = 500_000
_WORD_WITH_PUNCTUATION = re.compile(r'["“]?[a-z]+(?:[-\'’][a-z]+)*[.,?!;:]?["”]?')
_LETTERS = re.compile("[a-z]+")
_PLAIN_OUTPUT = re.compile("[a-z ]+")
# Brackets span any distance, and "he's been" reads differently from "he's" alone.
_WHOLE_TEXT_RULE = re.compile(r"[<\[(]|'[sd] (?:been|gone|done|got)", re.IGNORECASE)
# Plain by themselves, but a number can continue across them: "two and a half".
_NUMBER_LINKS = frozenset({"and", "a"})


def library_path() -> Path:
    spec = importlib.util.find_spec("transformers")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("transformers")
    return Path(spec.origin).parent / "models" / "whisper" / "english_normalizer.py"


@cache
def library() -> ModuleType:
    """The one file of transformers that we need; importing the package takes seconds."""
    spec = importlib.util.spec_from_file_location("whisper_english_normalizer", library_path())
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def spelling_map() -> dict[str, str]:
    return {row["british"]: row["american"] for row in read_seed("spelling_map")}


def _would_stall(text: str) -> bool:
    """The library's patterns take quadratic time on open brackets and on runs of spaces."""
    unclosed = sum(map(text.count, "<[(")) - sum(map(text.count, ">])"))
    return unclosed > _LONG_TEXT / 10 or max(map(len, re.findall(r"\s*", text))) > _LONG_TEXT


class WhisperNormalizer(dict[str, str]):
    """Maps a token to its normalised form, and when called normalises a whole text."""

    def __init__(self, spellings: dict[str, str]) -> None:
        self._library = library().EnglishTextNormalizer(spellings)
        self._number_words: set[str] = self._library.standardize_numbers.words
        self._fillers = re.compile(self._library.ignore_patterns)
        self._piece = lru_cache(_MAX_CACHED)(self._by_library)

    def __call__(self, text: str) -> str:
        if _WHOLE_TEXT_RULE.search(text):
            return self._by_library(text)
        tokens = text.strip(" ").split(" ")
        outputs = list(map(self.__getitem__, tokens))
        if _NEEDS_CONTEXT in outputs:
            self._fill_in_pieces(tokens, outputs)
            return " ".join(filter(None, outputs))
        return " ".join(outputs)

    def __missing__(self, token: str) -> str:
        if len(self) >= _MAX_CACHED:
            self.clear()
        output = self[token] = self._without_context(token)
        return output

    def _by_library(self, text: str) -> str:
        if len(text) > _LONG_TEXT and _would_stall(text):
            raise ValueError("thousands of open brackets or spaces")
        return " ".join(self._library(text).split())

    def _without_context(self, token: str) -> str:
        lowered = token.lower()
        if not _WORD_WITH_PUNCTUATION.fullmatch(lowered) or self._fillers.search(lowered):
            return _NEEDS_CONTEXT
        words = _LETTERS.findall(lowered)
        if words == ["and"]:
            return "and"
        output = self._by_library(token)
        is_numeric = any(
            word in self._number_words or word.startswith("half") for word in words + output.split()
        )
        return output if _PLAIN_OUTPUT.fullmatch(output) and not is_numeric else _NEEDS_CONTEXT

    def _fill_in_pieces(self, tokens: list[str], outputs: list[str]) -> None:
        def is_anchor(index: int) -> bool:
            return outputs[index] != _NEEDS_CONTEXT and outputs[index] not in _NUMBER_LINKS

        last = len(tokens) - 1
        index = 0
        while index <= last:
            if outputs[index] != _NEEDS_CONTEXT:
                index += 1
                continue
            start = end = index
            while start > 0 and not is_anchor(start):
                start -= 1
            # Cut only between two anchors, so that two pieces never share one.
            while end < last and not (is_anchor(end) and is_anchor(end + 1)):
                end += 1
            piece = self._piece(" ".join(tokens[start : end + 1]))
            outputs[start : end + 1] = [piece] + [""] * (end - start)
            index = end + 1
