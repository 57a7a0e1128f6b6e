"""Makes two true games that one seat cannot tell apart, and says where the tool treats them differently for that seat.

It owes nothing to guessing. A game is played with chance dictated. It is then played again with one answer changed,
which is chance's or another seat's, and the rest the same. For as long as the seat is told the same, the two are twins.
"""

from collections.abc import Iterator
from random import Random

import rulebender
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.history.views import Witness
from rulebender.interpreter.inspection import question
from rulebender.workbench.session.script_values import Evaluator, ValueFinder

_GUESSES = 3
_BOTS = ("greedy", "mcts:6")


def played(rules, luck: Random, most_decisions):
    """Each game on the way, with the option that was taken in it."""
    steps = []
    game = rules.start(manual_chance=True)
    while game.decision and game.decisions < most_decisions:
        option = luck.choice(game.decision.options)
        steps.append((game, option))
        game = game.choose(option)
    return steps


def twins(steps, seat, luck: Random) -> Iterator[tuple]:
    """Pairs of games in which a player is asked."""
    open_to_change = [
        index
        for index, (game, _) in enumerate(steps)
        if game.decision.player != seat and len(game.decision.options) > 1
    ]
    if not open_to_change:
        return
    start = luck.choice(open_to_change)
    twin, taken = steps[start]
    changed = luck.choice([option for option in twin.decision.options if option.index != taken.index])
    readers = _Reader(twin, seat), _Reader(twin, seat)
    twin = twin.choose(changed)
    for game, option in steps[start + 1 :]:
        if readers[0].news(game) != readers[1].news(twin) or _question(game, seat) != _question(twin, seat):
            return
        if game.decision.player is not None:
            yield game, twin
        # A shuffle that has used the changed card early puts the first one in its place.
        answer = _labelled(twin, option) or (option.label == changed.label and _labelled(twin, taken))
        if not answer:
            return
        twin = twin.choose(answer)


class _Reader:
    """Follows one seat's log."""

    def __init__(self, game, seat):
        self._witness = Witness(seat)
        self._count = 0
        self.news(game)

    def news(self, game):
        events = game.events
        fresh = events[self._count :]
        self._count = len(events)
        return [seen for event in fresh for seen in self._witness.see(event)]


def _labelled(game, like):
    options = game.decision.options
    if like.index < len(options) and options[like.index].label == like.label:
        return options[like.index]
    return next((option for option in options if option.label == like.label), None)


def _question(game, seat):
    decision = game.decision
    if not decision:
        return None
    if decision.player != seat:
        return decision.player
    return seat, decision.prompt, [(option.label, option.things) for option in decision.options]


def differences(game, twin, seat, *, guessing=True) -> Iterator[str]:
    """The names of what differs. Without `guessing`, guesses and bots are left out."""
    aspects = {"view": _view, "log": _log, "shown values": _shown_values}
    # A guess keeps the question that is being asked, which only the seat that is asked can see. A bot is that seat.
    if guessing and (game.decision.player == seat or question(game) == question(twin)):
        aspects |= {"guesses": _guesses, "bots' moves": _moves}
    return (name for name, aspect in aspects.items() if aspect(game, seat) != aspect(twin, seat))


def _view(game, seat):
    return game.view(seat)


def _log(game, seat):
    """Events are equal whatever their causes, but the words of the log name the cards behind them."""
    return [line.text for line in rulebender.narrate(game.log(seat))]


def _shown_values(game, seat):
    finder = ValueFinder(game.rules)
    evaluator = Evaluator(game, seat)
    view = game.view(seat)
    calls = [call for thing in view.things.values() for call in finder.shown(thing)]
    return [evaluator.result(call) for call in (*calls, *finder.about(view.game))]


def _guesses(game, seat):
    """What a guessed world holds besides its table shows in how it goes on."""
    return [_fate(game, seat, seed) for seed in range(_GUESSES)]


def _fate(game, seat, seed):
    try:
        world = game.guess(seat, seed)
        return world.state, _question(world, world.decision and world.decision.player), world.play_out().state
    except GameError:
        return "the rules fail"


def _moves(game, seat):
    if game.decision.player != seat:
        return None
    return [rulebender.player_named(name, seed=1, engine="python").choose(game) for name in _BOTS]
