"""Arrow text as Python text."""

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

# So many bytes hold fewer words than Unicode has characters.
_BYTES_AT_ONCE = 2_000_000


def strings(column: pa.Array) -> list[str]:
    # Several times faster than to_pylist.
    return column.to_numpy(zero_copy_only=False).tolist()


def joined(words: pa.Array, starts: NDArray[np.integer]) -> pa.Array:
    """One text from each start to the next. A text with a null word is null."""
    offsets = np.append(starts, len(words)).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, words), " ")


def _padded(texts: pa.Array) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """The bytes of all the texts with a space before each, and each text's bounds in them."""
    _, offsets, content = pc.binary_join_element_wise("", texts.cast(pa.string()), " ").buffers()
    bounds = np.frombuffer(offsets, np.int32, len(texts) + 1)
    return np.frombuffer(content, np.uint8, bounds[-1]), bounds


def _slices(content: NDArray[np.uint8], starts: NDArray[np.integer]) -> pa.Array:
    """A text from each start to the next, without a copy."""
    bounds = pa.py_buffer(np.append(starts, len(content)).astype(np.int32))
    return pa.StringArray.from_buffers(len(starts), bounds, pa.py_buffer(content))


def regrouped(texts: pa.Array, n_words: NDArray[np.integer]) -> pa.Array:
    """All the words of the texts, dealt in order into texts of so many words each."""
    content, _ = _padded(texts)
    is_space = content == ord(" ")
    content = content[~(is_space & np.append(is_space[1:], True))]
    word_starts = np.append(np.flatnonzero(content == ord(" ")), len(content))
    return pc.ascii_ltrim(_slices(content, word_starts[np.cumsum(n_words) - n_words]), " ")


def split_at_spaces(texts: pa.Array) -> tuple[pa.Array, NDArray[np.int32], NDArray[np.intp]]:
    """The distinct tokens of `text.split(" ")`, each token's place among them, and texts' bounds.

    Arrow's own split copies every token. Here each is a slice, which starts at the space before it.
    """
    content, text_bounds = _padded(texts)
    spaces = np.flatnonzero(content == ord(" "))
    tokens = _slices(content, spaces).dictionary_encode()
    vocabulary = pc.ascii_ltrim(tokens.dictionary, " ")
    return vocabulary, tokens.indices.to_numpy(), np.searchsorted(spaces, text_bounds)


def coded_pairs(references: pa.Array, hypotheses: pa.Array) -> Iterator[tuple[str, str]]:
    """Each pair with one character for each word, so that Python makes no object of a word."""
    sizes = np.add(pc.binary_length(references), pc.binary_length(hypotheses), dtype=np.int64)
    if len(sizes) > 1 and sizes.sum() > _BYTES_AT_ONCE:
        halves = slice(len(sizes) // 2), slice(len(sizes) // 2, None)
        return chain.from_iterable(coded_pairs(references[h], hypotheses[h]) for h in halves)
    texts = pc.dictionary_encode(pa.concat_arrays([references, hypotheses]))
    vocabulary, codes, bounds = split_at_spaces(texts.dictionary)
    # Two spaces in a row have no word between them.
    blanks = np.flatnonzero(codes == vocabulary.index("").as_py())
    codes, bounds = np.delete(codes, blanks), bounds - np.searchsorted(blanks, bounds)
    characters = codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    distinct = [characters[start:end] for start, end in pairwise(bounds.tolist())]
    coded = np.array(distinct, object)[texts.indices].tolist()
    return zip(coded[: len(sizes)], coded[len(sizes) :], strict=True)
