"""The habits of a record keeper who tidies what was said."""

import random
import re
from dataclasses import dataclass

# Words that the record sometimes makes more formal.
TIDIED = {
    "need": "require",
    "big": "major",
    "buy": "purchase",
    "get": "receive",
    "help": "assist",
    "start": "begin",
    "show": "demonstrate",
    "keep": "retain",
    "give": "provide",
    "people": "citizens",
}
_SPACED = {
    "anyone": "any one",
    "everyone": "every one",
    "someone": "some one",
    "anything": "any thing",
}
# Said but left out of the record, or written though never said.
_EDGES = [
    ("dropped", "start", "Well, colleagues,"),
    ("dropped", "end", "Thank you."),
    ("added", "start", "Madam President,"),
    ("added", "end", "That is my position."),
]
_EDGE_RATE, _TIDY_RATE = 0.6, 0.7


@dataclass(frozen=True)
class Planted:
    how: str
    position: str
    said: str
    written: str


def plant(sentence: str, rng: random.Random) -> tuple[str, str, list[Planted]]:
    """What is said, what the record has, and the errors in it."""
    said, written, errors = sentence.replace("Mr ", "Mister "), sentence, []
    for word, formal in TIDIED.items():
        inside = rf"(?<= ){word}(?= )"
        if re.search(inside, written) and rng.random() < _TIDY_RATE:
            written = re.sub(inside, formal, written, count=1)
            errors.append(Planted("changed", "middle", word, formal))

    if rng.random() < _EDGE_RATE:
        how, position, phrase = rng.choice(_EDGES)
        if how == "dropped":
            said = _attach(said, phrase, position)
            errors.append(Planted(how, position, phrase, ""))
        else:
            written = _attach(written, phrase, position)
            errors.append(Planted(how, position, "", phrase))

    # A coin picks each spelling, and the voice is given the same text either way.
    if rng.random() < 0.5:
        written = written.replace("Mr ", "Mister ")
    if rng.random() < 0.5:
        for solid, spaced in _SPACED.items():
            written = written.replace(solid, spaced).replace(solid.title(), spaced.capitalize())
    return said, written, errors


def _attach(text: str, phrase: str, position: str) -> str:
    if position == "end":
        return f"{text} {phrase}"
    keeps_capital = text.startswith(("I ", "Mr ", "Mister "))
    return f"{phrase} {text if keeps_capital else text[0].lower() + text[1:]}"
