"""Finding a text's sentences among the words heard, and joining them into clips."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from rapidfuzz.distance import Levenshtein

from probes_py.experiments.fresh.sentences import SourceText, Span, letters
from probes_py.text.alignment import align

SHORTEST_S, LONGEST_S = 4, 28
# A CTC model's words start a little late and end early.
_LEAD_S, _TAIL_S, _ONSET_S = 0.2, 0.3, 0.08
# A longer gap may hold speech that the model left out.
_LONGEST_GAP_S = 2
_SLACK = range(-3, 4)


@dataclass(frozen=True)
class Cut:
    text: str
    start_s: float
    end_s: float
    match: float


@dataclass(frozen=True)
class _Found:
    span: Span
    written: range
    heard: range


class Cutter:
    def __init__(
        self,
        source: SourceText,
        heard: Sequence[tuple[str, float, float]],
        language: str,
        min_match: float,
    ) -> None:
        self._source, self._min_match = source, min_match
        self._heard = [letters(word, language) for word, _, _ in heard]
        self._starts, self._ends = [each[1] for each in heard], [each[2] for each in heard]
        # For each written word that was heard, its place among the words heard.
        self._places = {
            start + offset: heard_start + offset
            for op, start, end, heard_start, _ in align(source.words, self._heard)[0]
            if op == "equal"
            for offset in range(end - start)
        }

    def cuts(self) -> list[Cut]:
        """The clips that together keep the most time, and of those the most numerous."""
        found = [each for span in self._source.sentences for each in self._locate(span)]
        best: list[tuple[float, list[Cut]]] = [(0, [])]
        for last in range(len(found)):
            options = [best[last]]
            for first in range(last, -1, -1):
                heard = range(found[first].heard.start, found[last].heard.stop)
                if self._seconds(heard) > LONGEST_S or (
                    first < last and not self._follows(found[first], found[first + 1])
                ):
                    break
                if cut := self._cut(found[first], found[last]):
                    worth = best[first][0] + cut.end_s - cut.start_s + 1
                    options.append((worth, [*best[first][1], cut]))
            best.append(max(options, key=lambda option: option[0]))
        return best[-1][1]

    def _locate(self, span: Span) -> Iterator[_Found]:
        written = self._source.word_range(span)
        shifts = {index: self._places[index] - index for index in written if index in self._places}
        # A common word may have been matched far from the rest of its sentence.
        middle, reach = median(shifts.values() or [0]), 8 + len(written) // 4
        near = [shift for shift in shifts.values() if abs(shift - middle) <= reach]
        if not near or 2 * len(near) < len(written):
            return
        wanted, n_heard = "".join(self._words(written)), len(self._heard)
        candidates = (
            range(max(0, written.start + near[0] + a), min(written.stop + near[-1] + b, n_heard))
            for a, b in sorted(itertools.product(_SLACK, _SLACK), key=lambda p: sum(map(abs, p)))
        )
        heard = min(
            filter(None, candidates),
            key=lambda each: Levenshtein.distance(
                wanted, "".join(self._heard[each.start : each.stop])
            ),
        )
        if self._seconds(heard) <= LONGEST_S:
            yield _Found(span, written, heard)
        else:
            yield from (each for half in self._source.halves(span) for each in self._locate(half))

    def _words(self, written: range) -> list[str]:
        return self._source.words[written.start : written.stop]

    @staticmethod
    def _follows(one: _Found, other: _Found) -> bool:
        return (one.written.stop, one.heard.stop) == (other.written.start, other.heard.start)

    def _edge(self, index: int) -> tuple[float, float]:
        """Where a clip ends before this word, and where one starts with it."""
        before = self._ends[index - 1] if index else -math.inf
        after = self._starts[index] if index < len(self._starts) else math.inf
        end = min(before + _TAIL_S, max(before, after - _ONSET_S))
        return end, max(0, end, after - _LEAD_S)

    def _seconds(self, heard: range) -> float:
        return self._edge(heard.stop)[0] - self._edge(heard.start)[1]

    def _cut(self, first: _Found, last: _Found) -> Cut | None:
        heard = range(first.heard.start, last.heard.stop)
        gaps = (self._starts[index] - self._ends[index - 1] for index in heard[1:])
        if self._seconds(heard) < SHORTEST_S or max(gaps, default=0) > _LONGEST_GAP_S:
            return None
        written = self._words(range(first.written.start, last.written.stop))
        match = agreement(written, self._heard[heard.start : heard.stop], self._min_match)
        if match < self._min_match:
            return None
        text = self._source.text[first.span[0] : last.span[1]].strip()
        return Cut(text, self._edge(heard.start)[1], self._edge(heard.stop)[0], match)


def agreement(written: list[str], heard: list[str], min_match: float) -> float:
    """The share of the text's letters that were heard, or 0 if the errors are of the wrong kind."""
    wanted, found = "".join(written), "".join(heard)
    head, tail = len(written[0]), len(written[-1])
    edges = [(wanted[:head], found[:head]), (wanted[-tail:], found[-tail:])]
    if any(Levenshtein.normalized_similarity(*pair) < 0.5 for pair in edges):
        return 0
    # A long clip could hide a skipped phrase, so one stretch may cost what 20 words are allowed.
    allowed_words = 20 * (1 - min_match) + 1e-9
    for op, start, end, heard_start, heard_end in align(written, heard)[0]:
        sides = written[start:end], heard[heard_start:heard_end]
        is_one_sided = op in ("insert", "delete") and max(map(len, sides)) > allowed_words
        if is_one_sided or Levenshtein.distance(*map("".join, sides)) > 10 * allowed_words:
            return 0
    return 1 - Levenshtein.distance(wanted, found) / max(1, len(wanted))
