"""Tells keywords from names, so that a script may use any word as a name of its own.

The word alone does not say which it is, and nor does the word after it: `top` is a keyword in `move top n of deck to
hand`, and a name in `move top to hand`. So each line is tried out before the parser gets it, on the parser's own
table. Every word of the grammar is taken for a keyword if the rest of the line can then be read, and otherwise for a
name. Trying builds no nodes, and almost always goes through a line just once.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lark import Lark, Token
from lark.exceptions import UnexpectedCharacters
from lark.parsers.lalr_analysis import Shift

from rulebender.dsl.parsing.indentation import LAYOUT
from rulebender.dsl.parsing.passage import Malformed, Misplaced, current_passage

# Where a line makes sense either way, the keyword wins. These are the exceptions, in which the name must win because
# scripts could use it there before the keyword could stand there. Each has the terminals to try, in order.
_SPECIAL_READINGS = {
    "create": ("CREATE", "NAME", "INNER_CREATE"),
    "logged": ("NAME", "LOGGED"),
    "whether": ("NAME", "WHETHER"),
}
# A line with an error could be tried in more ways than there is time for.
_TRIES_FOR_A_LINE = 1_000
_TRIES_FOR_A_TOKEN = 10

# The parser's states, as the top one and those below it. Tries share what they have in common.
_Stack = tuple[int, Any]


class _Reading(NamedTuple):
    """A way to read the first `length` tokens of a line. It takes the last of them for this `terminal`."""

    length: int
    stack: _Stack
    terminal: str
    before: "_Reading | None"

    def terminals(self) -> list[str]:
        last_first = []
        reading = self
        while reading.before:
            last_first.append(reading.terminal)
            reading = reading.before
        return last_first[::-1]


class KeywordReader:
    """Reads passages that start from one rule of the grammar."""

    def __init__(self, lark: Lark, rule: str) -> None:
        table = lark.parse_interactive("", start=rule).parser_state.parse_conf
        self._actions = table.states
        self._start: _Stack = (table.start_state, None)
        self._end_state = table.end_state
        self._readings: dict[str, tuple[str, ...]] = {}
        for terminal in lark.terminals:
            word = terminal.pattern.value
            if word.isalpha():
                self._readings[terminal.name] = _SPECIAL_READINGS.get(word, (terminal.name, "NAME"))

    def read(self, tokens: Iterable[Token]) -> Iterator[Token]:
        """The same tokens, but for the keywords that turn out to be names. They go on up to the first error."""
        stack = self._start
        for line in _lines(tokens):
            reading = self._longest_reading(line, stack)
            stack = reading.stack
            for token, terminal in zip(line, reading.terminals(), strict=False):
                token.type = terminal
                if terminal != "$END":  # Lark adds its own
                    yield token
            if reading.length < len(line):
                yield from self._refused(line[reading.length])
                return

    def _refused(self, token: Token) -> Iterator[Token]:
        """Gives the parser the token at which a line went wrong, for it to report."""
        if token.type == "$END":
            return
        if token.type in self._readings:
            token.type = "NAME"
        yield token
        # The parser took it, so the tries ran out first.
        span = current_passage.get().span(token)
        raise Malformed(span, "too many words of this line could be either keywords or names", "split it with `let`")

    def _longest_reading(self, line: list[Token], stack: _Stack) -> _Reading:
        """The first reading of the whole line, or else the first of those that get furthest."""
        longest = _Reading(0, stack, "", None)
        waiting = [longest]
        for _ in range(_TRIES_FOR_A_LINE + _TRIES_FOR_A_TOKEN * len(line)):
            if not waiting:
                break
            reading = waiting.pop()
            if reading.length == len(line):
                return reading
            if reading.length > longest.length:
                longest = reading
            lexed = line[reading.length].type
            for terminal in reversed(self._readings.get(lexed, (lexed,))):
                if after := self._stack_after(reading.stack, terminal):
                    waiting.append(_Reading(reading.length + 1, after, terminal, reading))
        return longest

    def _stack_after(self, stack: _Stack, terminal: str) -> _Stack | None:
        """What the parser does with one more token. None if it would refuse it."""
        actions = self._actions
        while found := actions[stack[0]].get(terminal):
            action, target = found
            if action is Shift:
                return target, stack
            for _ in target.expansion:
                stack = stack[1]
            _shift, state = actions[stack[0]][target.origin.name]
            stack = (state, stack)
        return stack if terminal == "$END" and stack[0] == self._end_state else None


def _lines(tokens: Iterable[Token]) -> Iterator[list[Token]]:
    """Each line's tokens, with those that open or close blocks after it. The last ends with `$END`."""
    line: list[Token] = []
    try:
        for token in tokens:
            if line and line[-1].type in LAYOUT and token.type not in LAYOUT:
                yield line
                line = []
            line.append(token)
    except (UnexpectedCharacters, Misplaced):
        yield line  # an error in this comes earlier, and is the one to report
        raise
    yield [*line, Token("$END", "")]
