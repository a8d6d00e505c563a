"""difflib's alignment, with a limit on its work.

difflib takes the longest run that two texts share, then does the same on either side of it. A
search costs a step for each pair of equal words, so a long or looping text can take hours.
"""

from collections import Counter
from collections.abc import Sequence

from cydifflib import SequenceMatcher
from rapidfuzz.distance import Levenshtein

Step = tuple[str, int, int, int, int]
# Where a shared run starts in the reference and in the hypothesis, and its length.
Run = tuple[int, int, int]

# A few seconds. It counts work and not time, so every computer gives the same alignment.
MAX_WORK = 200_000_000
_WORK_PER_WORD = 10
# Texts whose worst case is under this go to the library whole.
_LITTLE_WORK = 10_000_000


def align(reference: Sequence[str], hypothesis: Sequence[str]) -> tuple[list[Step], bool]:
    """The opcodes of SequenceMatcher without its junk heuristic, and whether they are exactly so.

    What is left when the work runs out is aligned by edit distance.
    """
    if reference == hypothesis:
        return ([("equal", 0, len(reference), 0, len(reference))] if reference else []), True
    if _is_small(reference, hypothesis):
        return _matcher(reference, hypothesis).get_opcodes(), True
    runs: list[Run] = []
    gaps, work_left = [(0, len(reference), 0, len(hypothesis))], MAX_WORK
    while gaps:
        ref_start, ref_end, hyp_start, hyp_end = gaps.pop()
        ref, hyp = reference[ref_start:ref_end], hypothesis[hyp_start:hyp_end]
        if _is_small(ref, hyp):
            found = list(_matcher(ref, hyp).get_matching_blocks())
        elif (work_left := work_left - _work(ref, hyp)) < 0:
            found = list(Levenshtein.editops(ref, hyp).as_matching_blocks())
        else:
            i, j, size = _matcher(ref, hyp).find_longest_match(0, len(ref), 0, len(hyp))
            found = [(i, j, size)]
            if size:
                gaps.append((ref_start, ref_start + i, hyp_start, hyp_start + j))
                gaps.append((ref_start + i + size, ref_end, hyp_start + j + size, hyp_end))
        runs += [(ref_start + i, hyp_start + j, size) for i, j, size in found if size]
    return _steps(sorted(runs), len(reference), len(hypothesis)), work_left >= 0


def _matcher(reference: Sequence[str], hypothesis: Sequence[str]) -> SequenceMatcher:
    return SequenceMatcher(None, reference, hypothesis, autojunk=False)


def _is_small(reference: Sequence[str], hypothesis: Sequence[str]) -> bool:
    n, m = len(reference), len(hypothesis)
    return n * m * min(n, m) <= _LITTLE_WORK


def _work(reference: Sequence[str], hypothesis: Sequence[str]) -> int:
    counts = Counter(hypothesis)
    n_equal = sum(n * counts[word] for word, n in Counter(reference).items())
    return n_equal + _WORK_PER_WORD * (len(reference) + len(hypothesis))


def _steps(runs: list[Run], n_ref: int, n_hyp: int) -> list[Step]:
    steps: list[Step] = []
    ref_end = hyp_end = 0
    for i, j, size in [*runs, (n_ref, n_hyp, 0)]:
        if (i, j) != (ref_end, hyp_end):
            op = "insert" if i == ref_end else "delete" if j == hyp_end else "replace"
            steps.append((op, ref_end, i, hyp_end, j))
        ref_end, hyp_end = i + size, j + size
        if size:
            steps.append(("equal", i, ref_end, j, hyp_end))
    return steps
