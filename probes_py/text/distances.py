"""Edit counts from RapidFuzz, a batch of pairs at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist


def word_edits(reference: str, hypothesis: str) -> tuple[int, int, int]:
    """Substitutions, deletions and insertions, split as jiwer splits them."""
    if reference == hypothesis:
        return 0, 0, 0
    edits = Levenshtein.editops(reference.split(), hypothesis.split())
    tags = [edit[0] for edit in edits.as_list()]
    return tags.count("replace"), tags.count("delete"), tags.count("insert")


def distances(
    references: Sequence[Sequence[str]], hypotheses: Sequence[Sequence[str]]
) -> NDArray[np.int32]:
    """Levenshtein distance of each pair: over characters for strings, over words for lists."""
    return cpdist(references, hypotheses, scorer=Levenshtein.distance, dtype=np.int32)


def compound_distance(reference: str, hypothesis: str) -> int:
    """Word errors when "white paper" and "whitepaper" count as the same."""
    from kaldialign import edit_distance

    return edit_distance(reference.split(), hypothesis.split(), merge_compounds=True)["total"]
