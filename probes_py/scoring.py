"""WER and CER without a workspace, from the functions that the SQL models call."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast
from unicodedata import normalize

import pyarrow as pa

from probes_py.errors import InputError, require_known
from probes_py.text.arrays import strings
from probes_py.text.distances import WORD_EDITS, char_distance, word_edits
from probes_py.text.languages import language_code
from probes_py.text.normalizers import NORMALIZER_NAMES, Normalizer, NormalizerName, default_name
from probes_py.text.scripts import spaced, unspaced

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Scores:
    """A rate is None if no reference has a word. For intervals, use `Audit`."""

    wer: float | None
    cer: float | None
    n_clips: int
    ref_words: int
    word_errors: int
    substitutions: int
    deletions: int
    insertions: int
    ref_chars: int
    char_errors: int
    # Words written where the reference is empty. They stay out of both rates.
    silence_insertions: int
    normalizer: str
    _columns: dict[str, list[Any]] = field(repr=False)

    @cached_property
    def clips(self) -> "pl.DataFrame":
        """A row for each pair, in the order given: its normalised texts and its counts."""
        import polars as pl

        return pl.DataFrame(self._columns)


def score(
    references: Iterable[str],
    hypotheses: Iterable[str],
    language: str = "en",
    normalizer: str | None = None,
) -> Scores:
    """Score each hypothesis against the reference in the same place."""
    language = language_code(language)
    require_known([name := normalizer or default_name(language)], NORMALIZER_NAMES, "normalizer")
    chosen = Normalizer(cast(NormalizerName, name), language)
    refs = _normalized(references, "references", chosen)
    hyps = _normalized(hypotheses, "hypotheses", chosen)
    if len(refs) != len(hyps):
        raise InputError(f"There are {len(refs):,} references, but {len(hyps):,} hypotheses.")

    edits = word_edits(pa.array(map(spaced, refs)), pa.array(map(spaced, hyps)))
    counts = {name: edits.field(name).to_pylist() for name in WORD_EDITS}
    ref_letters, hyp_letters = (list(map(unspaced, texts, refs)) for texts in (refs, hyps))
    letters = pa.array(ref_letters), pa.array(hyp_letters)
    counts["char_errors"] = char_distance(*letters).to_pylist()
    inserted = zip(refs, counts["insertions"], strict=True)
    silence_insertions = [0 if ref else n for ref, n in inserted]
    counts = {
        count: [n if ref else 0 for ref, n in zip(refs, values, strict=True)]
        for count, values in counts.items()
    }
    counts |= {
        "word_errors": list(map(sum, zip(*(counts[edit] for edit in WORD_EDITS), strict=True))),
        "ref_words": edits.field("ref_words").to_pylist(),
        "ref_chars": list(map(len, ref_letters)),
        "silence_insertions": silence_insertions,
    }
    totals = {count: sum(values) for count, values in counts.items()}
    return Scores(
        wer=totals["word_errors"] / totals["ref_words"] if totals["ref_words"] else None,
        cer=totals["char_errors"] / totals["ref_chars"] if totals["ref_chars"] else None,
        n_clips=len(refs),
        normalizer=chosen.label,
        _columns={"reference_normalized": refs, "hypothesis_normalized": hyps, **counts},
        **totals,
    )


def _normalized(given: Iterable[str], name: str, normalizer: Normalizer) -> list[str]:
    if isinstance(given, str):
        raise InputError(f"{name} is one string. Give a list, with a string for each clip.")
    texts = given.to_pylist() if isinstance(given, pa.Array | pa.ChunkedArray) else list(given)
    if not texts:
        raise InputError(f"There are no {name}.")
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"{name}[{index}] is {text!r:.60}, which is not a string.")
    normalized = normalizer.load_batch()(pa.array([normalize("NFC", text) for text in texts]))
    if normalized.null_count:
        index = normalized.to_pylist().index(None)
        raise InputError(
            f"The {normalizer.name} normaliser cannot read {name}[{index}]. "
            "Look for a number of thousands of digits, or thousands of open brackets."
        )
    return strings(normalized)
