"""The method of docs/reference-errors.md in plain Python, to check the SQL against."""

import itertools
import math
from collections import Counter
from difflib import SequenceMatcher
from fractions import Fraction


def opcodes(reference, hypothesis):
    return SequenceMatcher(None, reference, hypothesis, autojunk=False).get_opcodes()


class Hearing:
    def __init__(self, reference, hypothesis):
        self.steps = [
            (op, a, b, hypothesis[c:d]) for op, a, b, c, d in opcodes(reference, hypothesis)
        ]
        changed = [step for step in self.steps if step[0] in ("delete", "replace")]
        self.missed = {index for _, a, b, _ in changed for index in range(a, b)}
        self.inserted = {a: words for op, a, _, words in self.steps if op == "insert"}

    def outward(self, edge):
        words = self.inserted.get(edge, [])
        return words[::-1] if edge == 0 else words

    def replacement(self, start, end):
        steps = [step for step in self.steps if step[0] == "replace"]
        return " ".join(w for _, a, b, words in steps if a < end and b > start for w in words)


def clip_edits(reference, hypotheses, panel, settings):
    """Tuples of (kind, position, ref_index, text, heard_text, agree, n_panel, cer, verdicts)."""
    n = len(reference)
    hearings = {model: Hearing(reference, words) for model, words in hypotheses.items()}
    needed = math.floor(Fraction(str(settings["min_ref_match"])) * n)
    eligible = {m: h for m, h in hearings.items() if n - len(h.missed) >= needed}
    members = [eligible[model] for model in panel if model in eligible]
    if n == 0 or len(members) < settings["min_panel"]:
        return
    threshold = max(2, math.ceil(Fraction(str(settings["majority"])) * len(members)))

    def verdicts(follows_panel):
        return {m: "consensus" if follows_panel(h) else "ref" for m, h in eligible.items()}

    votes = Counter(index for member in members for index in member.missed)
    for is_missed, group in itertools.groupby(range(n), lambda index: votes[index] >= threshold):
        run = set(group)
        start, end = min(run), max(run) + 1
        position = "start" if start == 0 else "end" if end == n else "middle"
        counts = position != "middle" or settings["include_middle"]
        if not (is_missed and counts and len(run) >= settings["min_run_len"]):
            continue
        heard = [member.replacement(start, end) for member in members if member.missed & run]
        letters = "".join(reference[start:end])
        distances = sorted(
            Fraction(len(Hearing(letters, text.replace(" ", "")).missed), len(letters))
            for text in heard
        )
        cer = distances[len(distances) // 2]
        if cer >= Fraction(str(settings["min_consensus_cer"])):
            [(commonest, count)] = Counter(sorted(heard)).most_common(1)
            yield (
                *("delete", position, start, " ".join(reference[start:end])),
                *(commonest if count >= threshold else None, votes[start], len(members)),
                float(round(cer, 3)),
                verdicts(lambda hearing, run=run: hearing.missed & run),
            )

    for edge, position in [(0, "start"), (n, "end")]:
        chunk = []
        for column in itertools.zip_longest(*(member.outward(edge) for member in members)):
            [(token, count)] = Counter(sorted(filter(None, column))).most_common(1)
            if count < threshold:
                break
            chunk.append(token)

        def wrote_chunk(hearing, edge=edge, chunk=chunk):
            return hearing.outward(edge)[: len(chunk)] == chunk

        agree = sum(map(wrote_chunk, members))
        if len(chunk) >= settings["min_run_len"] and agree >= threshold:
            text = " ".join(chunk[::-1] if edge == 0 else chunk)
            yield (
                "insert",
                position,
                edge,
                text,
                text,
                agree,
                len(members),
                None,
                verdicts(wrote_chunk),
            )
