"""A game's own phrases, which take the place of the usual words once a paragraph is finished.

    style game: "draw {n} card(s)" = "+{n} card(s)"

A gap stands for a number, and the checker sees to it that both sides have the same gaps. So no number is lost.
"""

import re
from collections.abc import Mapping
from functools import cache, partial

from rulebender.dsl.wording import english
from rulebender.dsl.wording.written_text import with_plurals

_NUMBER = r"\d+|an?|(?-i:[S-Z])"
# Where an instruction starts. A phrase such as "+2 cards" fits only there, and not after "you may".
_START = r"(?:^|(?<=[.:;,] )|(?<=, then )|(?<=; then )|(?<=; or ))"


def rephrased(text: str, phrases: Mapping[str, str]) -> str:
    for usual, own in phrases.items():
        is_label = not own[:1].islower() and not own.startswith("{")
        text = _pattern(usual, is_label).sub(partial(_said, own), text)
    return text


@cache
def _pattern(usual: str, is_label: bool) -> re.Pattern[str]:
    pattern = ""
    for piece in re.split(r"(\{\w+\}|\w+\(s\))", usual):
        if piece.startswith("{") and piece.endswith("}"):
            pattern += f"(?P<{piece[1:-1]}>{_NUMBER})"
        elif piece.endswith("(s)"):
            noun = piece.removesuffix("(s)")
            pattern += f"(?:{re.escape(english.plural(noun))}|{re.escape(noun)})"
        else:
            pattern += re.escape(piece)
    start = _START if is_label else r"(?<![\w'-])"
    return re.compile(rf"{start}{pattern}(?![\w'-])(?P<_next> \w)?", re.IGNORECASE)


def _said(own: str, match: re.Match[str]) -> str:
    def number(gap: re.Match[str]) -> str:
        found = match[gap[1]]
        return "1" if found.lower() in ("a", "an") else found

    text = english.agreeing(with_plurals(re.sub(r"\{(\w+)\}", number, own)), is_one=False)
    following = match["_next"] or ""
    if own.endswith(":"):
        following = following.upper()
    return (english.capital(text) if match[0][:1].isupper() else text) + following
