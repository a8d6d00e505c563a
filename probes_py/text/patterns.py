"""Finding regular expressions as whole words. DuckDB would compile them again for every row."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

# RE2's \b knows ASCII only, and \pL takes milliseconds to compile. So the characters that end a
# word are listed: spaces, punctuation and symbols from ASCII and the Unicode blocks that hold them.
_EDGE = (
    r"[\x00-/:-@\[-^`{-\x{A9}«-´¶·»¿×÷،؛؟।॥\x{2000}-\x{200B}\x{2010}-\x{2BFF}"
    r"\x{3000}-\x{303F}！-／：-＠\x{1F000}-\x{1FAFF}]"
)


def _as_whole_words(*patterns: str) -> str:
    any_pattern = "|".join(f"(?i:{pattern})" for pattern in patterns)
    return f"(?:^|{_EDGE})(?:{any_pattern})(?:$|{_EDGE})"


def patterns_found(texts: pa.Array, patterns: Sequence[str]) -> list[list[str]]:
    """For each text, the RE2 patterns that it holds as whole words, in any case."""
    found: list[list[str]] = [[] for _ in range(len(texts))]
    # One pass with all the patterns at once clears most texts.
    rows = pc.indices_nonzero(pc.match_substring_regex(texts, _as_whole_words(*patterns)))
    candidates = texts.take(rows)
    for pattern in patterns if len(rows) else []:
        # The edges take longest to compile, and most patterns are nowhere to be found.
        if pc.match_substring_regex(candidates, pattern, ignore_case=True).true_count:
            is_found = pc.match_substring_regex(candidates, _as_whole_words(pattern))
            for row in rows.filter(is_found).to_pylist():
                found[row].append(pattern)
    return found
