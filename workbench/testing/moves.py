"""A game as a list of moves, which can be edited and still be played.

A game's answers are indexes, and mean something else as soon as one earlier answer changes. A move names the question
and the option instead, so it can be recognised in another game, or under edited rules. Such a list seldom fits
exactly, so it is followed loosely. Where it is silent, the last option is taken: in a menu, that is usually the one
that passes.
"""

from collections.abc import Sequence

from attrs import frozen

from rulebender.interpreter import inspection
from rulebender.interpreter.decisions import Key, Option
from rulebender.interpreter.game import Game
from rulebender.workbench.testing.recipes import form_of
from rulebender.workbench.testing.referee import Policy

# How many moves may be passed over in search of one that answers the question in hand.
_LOOK_AHEAD = 10


@frozen
class Move:
    """A move without a `key` takes the last option. One that is `quiet` has the same form as the last option."""

    question: int
    key: Key | None
    quiet: bool = True


def positions_of(game: Game) -> list[Game]:
    """The game before each of its answers. The last answer is not played, since it may fail."""
    assert game.seed is not None
    answers = game.answers
    if not answers:
        return []
    positions = [game.rules.start(game.seed, manual_chance=game.manual_chance)]
    for answer in answers[:-1]:
        positions.append(positions[-1].choose(answer))
    return positions


def moves_of(game: Game, positions: Sequence[Game]) -> list[Move]:
    """`positions` are those of `positions_of`, which a caller often has already."""
    return [move_of(position, answer) for position, answer in zip(positions, game.answers, strict=True)]


def move_of(position: Game, answer: int) -> Move:
    assert position.decision
    options = position.decision.options
    taken = options[answer]
    return Move(inspection.question(position), taken.key, quiet=form_of(taken) == form_of(options[-1]))


def following(moves: Sequence[Move]) -> Policy:
    """A policy for one playing, which makes these moves as nearly as the game allows."""
    return _Follower(moves).answer


class _Follower:
    def __init__(self, moves: Sequence[Move]) -> None:
        self._moves = moves
        self._used = 0

    def answer(self, game: Game) -> int:
        assert game.decision
        options = game.decision.options
        move = self._next_move(inspection.question(game))
        if move and move.key and len(options) > 1:
            return _most_like(move.key, options).index
        return len(options) - 1

    def _next_move(self, question: int) -> Move | None:
        coming = self._moves[self._used : self._used + _LOOK_AHEAD]
        for count, move in enumerate(coming, 1):
            if move.question == question:
                self._used += count
                return move
        return None


def _most_like(key: Key, options: Sequence[Option]) -> Option:
    """The very option, or else a copy of it, or one about the same names, or one of the same form, or the last."""
    form, *_ = key
    alike = [option for option in options if option.key == key]
    if not alike:
        alike = [option for option in options if option.key[:-1] == key[:-1]]
    if not alike:
        alike = [option for option in options if _words_of(option.key) == _words_of(key)]
    if not alike:
        alike = [option for option in options if form_of(option) == form]
    return (alike or options)[-1]


def _words_of(key: Key) -> list[str]:
    return [part for part in key if isinstance(part, str)]
