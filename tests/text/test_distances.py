"""Distances over columns of text, against jiwer and difflib."""

import difflib
from itertools import pairwise
from unittest.mock import patch

import jiwer
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from probes_py.text import arrays, distances

TEXTS = st.lists(st.sampled_from(["a", "b", "ab", "é", "中", " ", " ", " "]), max_size=30).map(
    "".join
)
PAIRS = st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=6)


def columns(pairs):
    return [pa.array(texts) for texts in zip(*pairs, strict=True)]


@given(PAIRS, st.sampled_from([10, 10**6]))
def test_edit_counts_are_jiwers(pairs, bytes_at_once):
    with patch.object(arrays, "_BYTES_AT_ONCE", bytes_at_once):
        edits = distances.word_edits(*columns(pairs)).to_pylist()
        totals = distances.word_distance(*columns(pairs)).to_pylist()
    for pair, found, total in zip(pairs, edits, totals, strict=True):
        expected = jiwer.process_words(*pair)
        sizes = [found.pop("ref_words"), found.pop("hyp_words")]
        assert sizes == [len(text.split()) for text in pair]
        assert found == {name: getattr(expected, name) for name in distances.WORD_EDITS}
        assert total == sum(found.values())


@given(PAIRS)
def test_steps_are_difflibs_with_their_words(pairs):
    for pair, found in zip(pairs, distances.steps(*columns(pairs)).to_pylist(), strict=True):
        ref, hyp = map(str.split, pair)
        assert [tuple(step.values()) for step in found] == [
            (op, a, b, c, d, True, " ".join(ref[a:b]), " ".join(hyp[c:d]))
            for op, a, b, c, d in difflib.SequenceMatcher(None, ref, hyp, False).get_opcodes()
        ]


@given(st.lists(TEXTS, min_size=2, max_size=6))
def test_tokens_are_those_of_pythons_split(texts):
    vocabulary, places, bounds = arrays.split_at_spaces(pa.array(texts)[1:])
    tokens = vocabulary.take(places).to_pylist()
    assert [tokens[a:b] for a, b in pairwise(bounds)] == [text.split(" ") for text in texts[1:]]
    assert len(vocabulary) == len(set(tokens))


def test_more_distinct_words_than_there_are_characters_before_the_surrogates():
    words = [f"w{n}" for n in range(70_000)]
    [(reference, hypothesis)] = arrays.coded_pairs(*columns([(" ".join(words), words[-1])]))
    assert len(set(reference)) == len(reference) == len(words) and hypothesis == reference[-1]
