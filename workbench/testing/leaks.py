"""Finds where a seat's options or view depend on what it cannot see.

A step of a game is taken twice: on the true table, and on a twin in which the cards that the seat never sees have
traded places. If the same cards move and the same question comes next, the seat must be told the same in both. Where
different cards move, the rules are making somebody act on what they hold, and that is no leak.
"""

from collections.abc import Iterator, Sequence

from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.python_engine import RawEvent
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Printed, Ref, State, Value
from rulebender.interpreter.history.views import words_for
from rulebender.interpreter.runtime import memory_map as m
from rulebender.workbench.testing.faults import Clue, Fault

GUESSES = 8
_ADVICE = "If the rules mean to tell this, `show` the cards first, or test with `--skip secrets`."
_Difference = tuple[int | None, str, str]


def question(game: Game) -> int:
    """A number for who is asked, and where in the scripts. It is the same from game to game."""
    return game.memory[Array.REGISTERS][m.ASKED_KEY]


def sites_run(game: Game) -> list[int]:
    """The statements that could have caused events in the last step."""
    return [raw[1] for raw in game.history.raw if raw[0] == m.AT]


def has_secrets(game: Game) -> bool:
    return any(field.seen_by != "all" for kind in game.rules.program.all_kinds() for field in kind.fields.values())


def leak(before: Game | None, after: Game, guess: int) -> Fault | None:
    """A leak in the step between two games, or in the options that it leads to. The first step has no `before`."""
    if not after.decision or after.decision.player is None:
        return None
    for seat, (site, true, other) in _differences(before, after, guess):
        span = None if site is None else after.rules.compiled.catalog.sites[site].span
        message = f"Player {seat + 1} can learn something here from what they cannot see"
        details = (f"As the secrets lie: {true}", f"If they lay otherwise: {other}", _ADVICE)
        return Fault(
            "secrets",
            str(span),
            message,
            after,
            span,
            details,
            clue=Clue(site, guess),
        )
    return None


def _differences(before: Game | None, after: Game, guess: int) -> Iterator[tuple[int, _Difference]]:
    assert after.decision and after.decision.player is not None
    asked = after.decision.player
    try:
        guessed = _unchecked(after).guess(asked, guess)
    except GameError:
        pass  # a world that the rules cannot reach
    else:
        yield from ((asked, found) for found in _in_options(after, guessed))
    for seat in range(after.rules.seats) if before else ():
        assert before
        if twin := _twin_step(before, after, seat, guess):
            yield from ((seat, found) for found in _in_words(after, twin, seat))
            yield from ((seat, found) for found in _in_view(after, twin, seat))
            yield from ((seat, found) for found in (_in_options(after, twin) if seat == asked else ()))


def _unchecked(game: Game) -> Game:
    memory = game.thaw()
    memory[Array.REGISTERS][m.CHECKING] = 0
    return game.with_memory(memory)


def _twin_step(before: Game, after: Game, seat: int, guess: int) -> Game | None:
    """The twin after the same answer, if it goes the same way."""
    assert before.decision
    taken = before.decision.options[next(raw[2] for raw in after.history.raw if raw[0] == m.CHOSE)]
    try:
        twin = _twin(before, seat, guess, _revealed(before, after, seat))
        options = twin.decision.options if twin.decision and question(twin) == question(before) else ()
        alike = (option for option in options if (option.key[0], option.things) == (taken.key[0], taken.things))
        same = next((o for o in alike if o.key[:-1] == taken.key[:-1] or (o.things and o.index == taken.index)), None)
        twin = twin.choose(same.index) if same else twin
    except GameError:
        return None
    comparable = same and twin.decision and question(twin) == question(after)
    return twin if comparable and _movements(twin.history.raw) == _movements(after.history.raw) else None


def _revealed(before: Game, after: Game, seat: int) -> set[int]:
    """The addresses of the things that the seat comes to see during the step, even if they are then shuffled away."""
    table = before.memory[Array.TABLE]
    address = {table[thing + m.ID]: thing for thing in before.rules.reader.addresses(table)}
    seen = set()
    for raw in after.history.raw:
        if raw[0] in (m.MOVED, m.SHOWN) and raw[-1] >> seat & 1:
            seen.add(address.get(raw[1], 0))
        elif raw[0] == m.SHUFFLED:
            address |= {raw[3] + index: address.get(old, 0) for index, old in enumerate(raw[7:])}
    return seen - {0}


def _twin(game: Game, seat: int, guess: int, spared: set[int]) -> Game:
    """A guess that differs only in the faces of unseen things: its luck and its secret fields are the true ones."""
    marked, true, data = _unchecked(game), game.memory[Array.TABLE], game.rules.data
    for thing in spared:
        marked.memory[Array.TABLE][thing + m.KNOWN] |= 1 << seat
    guessed = marked.guess(seat, guess)
    memory = guessed.thaw()
    table = memory[Array.TABLE]
    for register in (m.SEED, m.RANDOM_SEED):
        memory[Array.REGISTERS][register] = game.memory[Array.REGISTERS][register]
    for thing in game.rules.reader.addresses(true):
        table[thing + m.KNOWN], table[thing + m.KEY] = true[thing + m.KNOWN], true[thing + m.KEY]
        if table[thing] == true[thing] and (fields := data[true[thing] + m.VARS]):
            for slot in (data[field + m.SLOT] for field in data[fields + 1 : fields + 1 + data[fields]]):
                table[thing + slot] = true[thing + slot]
    return guessed.resume(m.AGAIN, memory)[0] if guessed.decision and question(guessed) == question(game) else guessed


def _movements(raws: Sequence[RawEvent]) -> list[RawEvent]:
    moves = (m.MOVED, m.SHOWN, m.SHUFFLED, m.REMOVED, m.CREATED)
    return [(*raw[:2], *raw[3:]) if raw[0] == m.CREATED else raw for raw in raws if raw[0] in moves]


def _with_sites(game: Game, *kinds: int) -> list[tuple[int | None, RawEvent]]:
    site, found = None, []
    for raw in game.history.raw:
        site = raw[1] if raw[0] == m.AT else site
        if raw[0] in kinds:
            found.append((site, raw))
    return found


def _in_words(true: Game, twin: Game, seat: int) -> Iterator[_Difference]:
    def heard(game: Game) -> list[tuple[int | None, str]]:
        said = _with_sites(game, m.SAID, m.BEGAN)
        return [(site, f'"{e.say(words_for(game.rules.reader.words(iter(raw[1:])), seat))}"') for site, raw in said]

    if _with_sites(true, m.SAID, m.BEGAN) != _with_sites(twin, m.SAID, m.BEGAN):
        end = [(None, "nothing more")]
        for (site, one), (twin_site, other) in zip(heard(true) + end, heard(twin) + end, strict=False):
            if one != other:
                yield (site if site is not None else twin_site), f"the log says {one}", f"it says {other}"


def _in_view(true: Game, twin: Game, seat: int) -> Iterator[_Difference]:
    changes, twin_changes = (_with_sites(game, m.CHANGED, m.CREATED) for game in (true, twin))
    if changes == twin_changes:
        return
    view, twin_view = true.view(seat), twin.view(seat)
    differing = [change for change in changes + twin_changes if (change in changes) != (change in twin_changes)]
    for site, raw in differing:
        one, other = view.things.get(raw[1]), twin_view.things.get(raw[1])
        if one and other and one.name != other.name:
            yield site, f"they see {one.name}", f"they see {other.name}"
        elif one and other and raw[0] == m.CHANGED:
            name = true.rules.compiled.catalog.fields.at(raw[2]).name
            if (value := one.fields.get(name)) != (twin_value := other.fields.get(name)):
                field = f"{one.name}'s {view.box.label(name)}"
                yield site, f"{field} is {in_words(view, value)}", f"it is {in_words(twin_view, twin_value)}"


def _in_options(true: Game, twin: Game) -> Iterator[_Difference]:
    assert true.decision
    site = next(reversed(sites_run(true)), None)
    if not twin.decision or question(twin) != question(true):
        yield site, f'they are asked "{true.decision.prompt}"', "they are not"
    elif true.decision.prompt != twin.decision.prompt:
        yield site, f'they are asked "{true.decision.prompt}"', f'they are asked "{twin.decision.prompt}"'
    else:
        one, other = ({option.label for option in decision.options} for decision in (true.decision, twin.decision))
        yield from ((site, f'"{label}" is offered', "it is not") for label in sorted(one - other))
        yield from ((site, f'"{label}" is not offered', "it is") for label in sorted(other - one))


def in_words(state: State, value: Value) -> str:
    match value:
        case Ref(id_):
            return state.things[id_].name if id_ in state.things else "none"
        case Printed(name):
            return name
        case str():
            return state.box.label(value)
        case int() | None:
            return str(value).lower()
    return "secret"
