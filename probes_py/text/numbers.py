"""Spelled numbers as digits, in the languages that text2num knows."""

from text_to_num import alpha2digit, text2num

NUMBER_LANGUAGES = ("de", "en", "es", "fr", "it", "nl", "pt")


def number_value(word: str, language: str) -> int | None:
    try:
        return text2num(word, language) if language in NUMBER_LANGUAGES else None
    except ValueError:
        return None


def to_digits(text: str, language: str) -> str:
    return alpha2digit(text, language, 0) if language in NUMBER_LANGUAGES else text
