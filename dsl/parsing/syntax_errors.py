"""Lark's errors in a designer's words, each with the likeliest way to put it right.

Lark knows which tokens it could have taken, but a list of thirty is no help. So the hints are tried from the most
particular to the least: a habit from another language, a misspelt keyword, and only then what was expected.
"""

import re
import unicodedata

from lark import Lark, Token
from lark.exceptions import UnexpectedToken

from rulebender.dsl.diagnostics import did_you_mean, either
from rulebender.dsl.parsing.passage import Malformed, Misplaced, Passage
from rulebender.dsl.source import Span

_STRAY_HINTS = {
    "'\u2018\u2019\u201c\u201d": 'text goes in straight double quotes: "..."',
    "!": "write `not`",
    "&": "write `and`",
    "|": "write `or`",
    "{}": "blocks are indented, after a colon",
}
# What the line so far looks like, when it follows the ways of another language.
_HABITS = {
    r"^\s*(if|else if|while|expect)\b[^:]*[^=!<>]=$": "write `is` or `==` to compare",
    r"\bfor \w+ in [^:\"]* if$": "a query says `where`",
    r"\bcreate [^(]*\bfrom every [\w ]* in ": "put the pick in brackets, so that the `in` is not read as a part of it",
    r"^\s*for (all|each|every|some) \w+$": "write `for`, or in a test `for any`",
    r"^\s*for any \w+ in [^:\"]* (and|for)$": "put a comma between the names of a `for any`",
    r"^\s*for any ([A-Z]\w*|\w+( and|[:,]))$": "try `for any card in every printed Card`, or `for any position`",
    r"^\s*for any (?!in$)\w+$": "`for any` belongs in a test, as `for any name in list` or `for any position`",
    r"^\s+(prefer|avoid) \".* where$": "a strategy's line says `if`",
    r"^\s+avoid \".* with$": "only `prefer` can say `with highest` or `with lowest`",
    r"^\s+otherwise play as mcts:$": "in a script, write `mcts(2000)`",
    r"^strategy \w+\((\w+ = [^,]+, )*\w+ *[:,)]$": "a strategy takes numbers with defaults, as in `(limit = 2)`",
    r"[0-9]\.[0-9]+$": "there are only whole numbers",
    r"^(effect|phase|value) \w+\((\w+: [^,]+, )*\w+[,)]$": "a parameter needs a type, as in `card: Card`",
    r"^(let|[a-z_]+ =)$": "outside a block, write `var`, `param` or `value`",
    r"^\s+\w+: *[0-9\"]\S*$": "a card prints a field with `=`",
}
_BORROWED_KEYWORDS = {
    "when": "a hook starts with `before`, `after` or `instead of`",
    "whenever": "a hook starts with `before`, `after` or `instead of`",
    "def": "write `effect` or `value`",
    "function": "write `effect` or `value`",
    "elif": "write `else if`",
}
_LINE_OPENERS = (
    *("let", "var", "if", "else", "for", "repeat", "while", "move", "shuffle", "show", "create", "destroy", "log"),
    *("end", "return", "until", "before", "after", "instead", "modify", "on", "zone", "ability", "answer", "expect"),
    *("offer", "forbid", "check"),
)
_OPENING_OF_A_STEP = re.compile(r"[\n:]\s*(expect|answer|chance|check) +$")
_TOKEN_NAMES = {
    "NAME": "a name",
    "KIND": "a name with a capital",
    "NUMBER": "a number",
    "STRING": "text in quotes",
    "_NL": "the end of the line",
    "$END": "the end",
}
# When very many tokens could come next, the one that is missing is usually one of these.
_CLOSERS = ("`:`", "`)`", "`]`", "`to`", "`then`", "`else`", "`from`")
_MOST_TOKENS_LISTED = 6
_FURTHEST_COLON = 500


def stray_character(span: Span) -> Malformed:
    """The error for a character that starts no token."""
    character = span.text
    if character == '"':
        return Malformed(span, "this text has no closing quote")
    if not character.isprintable():
        return Malformed(span, f"the character U+{ord(character):04X} has no meaning here", _unseen_hint(character))
    hints = (hint for characters, hint in _STRAY_HINTS.items() if character in characters)
    return Malformed(span, f"`{character}` has no meaning here", next(hints, ""))


def _unseen_hint(character: str) -> str:
    """Spaces of other widths are refused, because how far they indent a line depends on the font."""
    name = unicodedata.name(character, "").lower()
    match unicodedata.category(character):
        case "Zs":
            return f"it is not an ordinary space ({name}): type one in its place"
        case "Cf":
            return f"it cannot be seen ({name}): delete it"
    return ""


def unexpected_token(error: UnexpectedToken, passage: Passage, lark: Lark) -> Malformed:
    """The error for a token that the grammar does not allow where it stands."""
    token = error.token
    if unclosed := _unclosed_bracket(token, passage):
        return unclosed
    accepted = set(error.accepts or error.expected) - {"BROKEN"}
    if token.type == "_INDENT":
        return Misplaced(
            passage.after(token), "this line is indented, but no block starts above it", "is a `:` missing?"
        )
    if "_INDENT" in accepted:
        return Misplaced(_colon_before(token, passage), "an indented block must follow this colon")

    keywords = {
        terminal.name: terminal.pattern.value
        for terminal in lark.terminals
        if terminal.name in accepted and terminal.pattern.type == "str"
    }
    hint = (
        _misplaced_step(token, passage.text, accepted)
        or _after_otherwise(token, passage.text)
        or _likely_mistake(token, passage.text, keywords)
        or f"expected {_expected(accepted, keywords)}"
    )
    span = passage.span(token)
    if token.type in ("_NL", "_DEDENT", "$END"):
        return Malformed(Span(span.source, span.start, span.start + 1), "the line ends too soon", hint)
    return Malformed(span, f"`{token[:40]}` does not belong here", hint)


def _unclosed_bracket(unexpected: Token, passage: Passage) -> Malformed | None:
    """Blames an open bracket for a surprise on a later line, if nothing in the declaration could close it."""
    for bracket in passage.open_brackets:
        is_later = unexpected.type == "$END" or unexpected.line != bracket.line
        rest = passage.text[bracket.start_pos :]
        closer = ")" if bracket == "(" else "]"
        if is_later and rest.count(bracket) > rest.count(closer):
            return Misplaced(passage.span(bracket), f"this `{bracket}` is never closed")
    return None


def _colon_before(token: Token, passage: Passage) -> Span:
    """The last character before a token, leaving out blank lines and comments."""
    end = token.start_pos or 0
    start = max(0, end - _FURTHEST_COLON)
    code = re.sub(r"(\s*#[^\n]*)*\s*$", "", passage.text[start:end])
    return passage.character(start + len(code) - 1)


def _misplaced_step(token: Token, text: str, accepted: set[str]) -> str:
    """Where a test's line cannot stand, its first word passes for a name, and so no value can follow."""
    start = token.start_pos or 0
    step = _OPENING_OF_A_STEP.search(text, text.rfind("\n", 0, start), start)
    if not step or "NUMBER" in accepted:
        return ""
    return f"`{step[1]}` belongs in a test, outside any menu, hook or `at once`"


def _after_otherwise(token: Token, text: str) -> str:
    if re.search(r"\n\s+otherwise play as [^\n]*\n", text[: token.start_pos]):
        return "`otherwise` must be the last line of a strategy"
    return ""


def _likely_mistake(token: Token, text: str, keywords: dict[str, str]) -> str:
    start = token.start_pos or 0
    line_start = text.rfind("\n", 0, start) + 1
    for habit, advice in _HABITS.items():
        if re.search(habit, text[line_start : token.end_pos]):
            return advice
    if token.type == "NAME" and (misspelt := did_you_mean(token, keywords.values())):
        return misspelt

    # A wrong keyword passes for a name, so that the surprise comes only with the token after it.
    opening = re.compile(r"\s*(\w+)").match(text, line_start)
    if not opening or token.type == "_NL" or text[opening.end() : token.start_pos].strip():
        return ""
    word = opening[1]
    if word in _LINE_OPENERS:
        return ""
    return _BORROWED_KEYWORDS.get(word) or did_you_mean(word, _LINE_OPENERS)


def _expected(accepted: set[str], keywords: dict[str, str]) -> str:
    names = {name: f"`{keyword}`" for name, keyword in keywords.items()} | _TOKEN_NAMES
    wanted = sorted({names[name] for name in accepted if name in names})
    if len(wanted) <= _MOST_TOKENS_LISTED:
        return either(wanted)
    if "NUMBER" in accepted:
        return "a value"
    if closers := [closer for closer in _CLOSERS if closer in wanted]:
        return either(closers)
    if "_NL" in accepted:
        return "the end of the line"
    return "a declaration"
