"""Finds where a seat's options or view depend on what it cannot see.

A step of a game is taken twice: on the true table, and on a twin in which the cards that the seat never sees have
traded places. If the same cards move and the same question comes next, the seat must be told the same in both. Where
different cards move, the rules are making somebody act on what they hold, and that is no leak. Nor is a fact
that `show` tells: the twin obeys those that the seat has heard, and those that it hears in the step.

A question can be a leak by itself. If it is asked on one table and not on the other, and to decline it leaves the two
alike, then the seat learns from nothing but its being asked. Likewise if the two tables decline in different words.
"""

from collections.abc import Iterator
from itertools import zip_longest

from attrs import evolve, frozen

from rulebender.interpreter import inspection
from rulebender.interpreter.decisions import Option
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.fold import fold
from rulebender.interpreter.history.lessons import fact_in_words
from rulebender.interpreter.history.state import Frozen
from rulebender.interpreter.history.words import in_words, words_for
from rulebender.interpreter.inspection import Located, last_events, last_words, question, sites_run, stepped_alike
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.faults import Clue, Fault
from rulebender.workbench.testing.laws import Law

GUESSES = 8
_MOVEMENTS = (e.Moved, e.Shown, e.Shuffled, e.Removed, e.Created)
_CHANGES = (e.Changed, e.Appended, e.Created)
_ADVICE = "If the rules mean to tell this, `show` the cards first, or the fact, as in `show card.suit`."
_ADVICE_ON_QUESTIONS = (
    "Offer it with `player may quietly choose from ...`, which asks whatever they hold, and tells nobody of a refusal."
)


@frozen
class _Difference:
    """What a seat is told at a site, on the true table and otherwise."""

    seat: int
    site: int | None
    true: str
    otherwise: str
    advice: str = _ADVICE


def has_secrets(rules: Rules) -> bool:
    return any(field.keeps_secrets for kind in rules.program.all_kinds() for field in kind.fields.values())


def leak(before: Game | None, after: Game, guess: int) -> Fault | None:
    """A leak in the step between two games, or in the options that it leads to. The first step has no `before`."""
    if not after.decision or after.decision.player is None:
        return None
    found = next(_differences(before, after, after.decision.player, guess), None)
    if not found:
        return None
    span = None if found.site is None else inspection.site_at(after.rules, found.site).span
    message = f"Player {found.seat + 1} can learn something here from what they cannot see"
    details = (f"As the secrets lie: {found.true}", f"If they lay otherwise: {found.otherwise}", found.advice)
    site_in_step = found.site if found.site in sites_run(after) else None
    return Fault(Law.SECRETS, str(span), message, after, span, details, clue=Clue(site_in_step, guess))


def _differences(before: Game | None, after: Game, asked: int, guess: int) -> Iterator[_Difference]:
    try:
        guessed = inspection.without_checks(after).guess(asked, guess)
    except GameError:
        pass  # a world that the rules cannot reach
    else:
        yield from _in_options(after, guessed, asked)
    if not before:
        return
    for seat in range(after.rules.seats):
        twin_before = _twin_of(before, after, seat, guess)
        if not twin_before:
            continue
        twin = _after_the_same_answer(twin_before, before, after)
        if not twin:
            yield from _in_refusals(before, after, twin_before, seat)
            continue
        if not twin.decision or question(twin) != question(after):
            yield from _in_being_asked(after, twin, seat)
            continue
        if not _moved_alike(twin, after):
            continue
        yield from _in_log(after, twin, seat)
        yield from _in_facts(after, twin, seat)
        yield from _in_view(after, twin, seat)
        if seat == asked:
            yield from _in_options(after, twin, seat)


# ---------------------------------------------------------------- taking the step again


def _twin_of(before: Game, after: Game, seat: int, guess: int) -> Game | None:
    """The twin before the step, if it waits on the same question."""
    try:
        twin = inspection.twin(before, seat, guess, *_revealed(after, seat))
    except GameError:
        return None
    return twin if twin.decision and question(twin) == question(before) else None


def _taken(before: Game, after: Game) -> Option:
    assert before.decision
    return before.decision.options[inspection.last_answer(after)]


def _after_the_same_answer(twin: Game, before: Game, after: Game) -> Game | None:
    assert twin.decision
    taken = _taken(before, after)
    same = next((option for option in twin.decision.options if _is_same_answer(option, taken, twin.rules)), None)
    return _after(twin, same) if same else None


def _after(game: Game, option: Option) -> Game | None:
    try:
        return inspection.without_checks(game).choose(option.index)
    except GameError:
        return None


def _is_same_answer(option: Option, taken: Option, rules: Rules) -> bool:
    """It must be about the same things, though in the twin they may have other faces."""
    if option.things != taken.things:
        return False
    if option.key[:-1] == taken.key[:-1]:  # the last part only numbers the copies
        return True
    is_alike = _but_for_faces(option, rules) == _but_for_faces(taken, rules)
    return is_alike and bool(option.things) and option.index == taken.index


def _but_for_faces(option: Option, rules: Rules) -> list[object]:
    names = set(map(rules.face_name, option.faces))
    return [None if part in names else part for part in option.key[:-1]]


def _revealed(after: Game, seat: int) -> tuple[set[int], list[e.Told]]:
    """The things that the seat comes to see during the step, and the facts that it hears, by the ids from before it."""
    earlier_ids: dict[int, int] = {}
    seen = set()
    told = []
    for located in last_events(after, e.Moved, e.Shown, e.Told, e.Shuffled):
        match located.what:
            case e.Told(id_, fact) if fact.seat in (None, seat):
                told.append(e.Told(earlier_ids.get(id_, id_), fact))
            case e.Moved(thing=id_, known=known) | e.Shown(thing=id_, known=known) if known >> seat & 1:
                seen.add(earlier_ids.get(id_, id_))
            case e.Shuffled(order=order, first_id=first_id):
                for new, old in enumerate(order, first_id):
                    earlier_ids[new] = earlier_ids.get(old, old)
    return seen, told


def _moved_alike(twin: Game, true: Game) -> bool:
    return stepped_alike(twin, true, *_MOVEMENTS) or _movements(twin) == _movements(true)


def _movements(game: Game) -> list[e.Event]:
    """Where things went in the last step, whatever their faces."""
    found = []
    for located in last_events(game, *_MOVEMENTS):
        event = located.what
        if isinstance(event, e.Created):
            event = evolve(event, thing=evolve(event.thing, face=None, kind="", fields=Frozen()))
        found.append(event)
    return found


# ---------------------------------------------------------------- questions that tell


def _in_being_asked(true: Game, twin: Game, seat: int) -> Iterator[_Difference]:
    """The two have come to different questions."""
    if asked := _needless_question(true, twin, seat):
        yield _Difference(seat, _site_of_question(true), asked, "nobody is asked that", _ADVICE_ON_QUESTIONS)
    elif asked := _needless_question(twin, true, seat):
        yield _Difference(seat, _site_of_question(twin), "nobody is asked here", asked, _ADVICE_ON_QUESTIONS)


def _needless_question(game: Game, other: Game, seat: int) -> str | None:
    """Who is asked what, if a refusal would bring the game to where the other is, as far as the seat can tell."""
    decision = game.decision
    if not decision or decision.player in (None, seat):
        return None
    if any(_look_alike(_after(game, refusal), other, seat) for refusal in _refusals(game)):
        return f'Player {(decision.player or 0) + 1} is asked "{decision.prompt}"'
    return None


def _in_refusals(before: Game, after: Game, twin: Game, seat: int) -> Iterator[_Difference]:
    """The answer that was given is not on offer in the twin."""
    assert before.decision
    taken = _taken(before, after)
    if before.decision.player in (None, seat) or taken not in _refusals(before):
        return
    labels = {option.label for option in before.decision.options}
    for refusal in _refusals(twin):
        if refusal.label not in labels and _look_alike(_after(twin, refusal), after, seat):
            true = f'the answer is "{taken.label}"'
            yield _Difference(seat, _site_of_question(before), true, f'it is "{refusal.label}"', _ADVICE_ON_QUESTIONS)


def _refusals(game: Game) -> list[Option]:
    """The options that may be one: those that are about no card, number or anything else."""
    assert game.decision
    found = []
    for option in game.decision.options:
        _name, *arguments, _copy = option.key
        if not arguments:
            found.append(option)
    return found


def _look_alike(game: Game | None, other: Game, seat: int) -> bool:
    if not game or bool(game.decision) != bool(other.decision):
        return False
    if game.decision and question(game) != question(other):
        return False
    return game.view(seat) == other.view(seat)


def _site_of_question(game: Game) -> int | None:
    return next(reversed(sites_run(game)), None)


# ---------------------------------------------------------------- comparing what a seat is told


def _in_log(true: Game, twin: Game, seat: int) -> Iterator[_Difference]:
    def heard(game: Game) -> list[Located[str]]:
        lines = [Located(line.site, f'"{e.say(words_for(line.what, seat))}"') for line in last_words(game)]
        return [*lines, Located(None, "nothing more")]

    if stepped_alike(true, twin, e.Said, e.Began):
        return
    for one, other in zip(heard(true), heard(twin), strict=False):
        if one.what != other.what:
            site = other.site if one.site is None else one.site
            yield _Difference(seat, site, f"the log says {one.what}", f"it says {other.what}")


def _in_facts(true: Game, twin: Game, seat: int) -> Iterator[_Difference]:
    """A fact may give away more than it says, if another secret has a part in it or decides that it is told."""

    def heard(game: Game) -> list[Located[e.Told]]:
        events = ((located.site, located.what) for located in last_events(game, e.Told))
        told = (Located(site, event) for site, event in events if isinstance(event, e.Told))
        return [one for one in told if one.what.fact.seat in (None, seat) and one.what.fact.ruled_out]

    def words(one: Located[e.Told] | None, game: Game) -> str:
        if not one:
            return "nothing more"
        events = game.events
        index = max(index for index, event in enumerate(events) if event == one.what)
        return f"that {fact_in_words([one.what], fold(events[:index]))}"

    if stepped_alike(true, twin, e.Told):
        return
    for one, other in zip_longest(heard(true), heard(twin)):
        if one != other:
            site = one.site if one else other.site
            yield _Difference(seat, site, f"they learn {words(one, true)}", f"they learn {words(other, twin)}")


def _in_view(true: Game, twin: Game, seat: int) -> Iterator[_Difference]:
    if stepped_alike(true, twin, *_CHANGES):
        return
    changes = last_events(true, *_CHANGES)
    twin_changes = last_events(twin, *_CHANGES)
    view = true.view(seat)
    twin_view = twin.view(seat)
    for change in changes + twin_changes:
        if change in changes and change in twin_changes:
            continue
        event = change.what
        assert isinstance(event, _CHANGES)
        id_ = event.thing.id if isinstance(event, e.Created) else event.thing
        one = view.things.get(id_)
        other = twin_view.things.get(id_)
        if not one or not other:
            continue
        if one.name != other.name:
            yield _Difference(seat, change.site, f"they see {one.name}", f"they see {other.name}")
        elif not isinstance(event, e.Created) and one.fields.get(event.field) != other.fields.get(event.field):
            value = in_words(one.fields.get(event.field), view)
            twin_value = in_words(other.fields.get(event.field), twin_view)
            field = f"{one.name}'s {view.box.label(event.field)}"
            yield _Difference(seat, change.site, f"{field} is {value}", f"it is {twin_value}")


def _in_options(true: Game, twin: Game, seat: int) -> Iterator[_Difference]:
    assert true.decision
    site = _site_of_question(true)
    asked = f'they are asked "{true.decision.prompt}"'
    if not twin.decision or question(twin) != question(true):
        yield _Difference(seat, site, asked, "they are not")
        return
    if true.decision.prompt != twin.decision.prompt:
        yield _Difference(seat, site, asked, f'they are asked "{twin.decision.prompt}"')
        return
    labels = {option.label for option in true.decision.options}
    twin_labels = {option.label for option in twin.decision.options}
    for label in sorted(labels - twin_labels):
        yield _Difference(seat, site, f'"{label}" is offered', "it is not")
    for label in sorted(twin_labels - labels):
        yield _Difference(seat, site, f'"{label}" is not offered', "it is")
