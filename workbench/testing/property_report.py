"""Tells the example on which a property failed, in the script's own names, and writes it as a plain test."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rulebender.dsl.checking.scenario_lines import result_of
from rulebender.dsl.diagnostics import RulesError, either, error_at
from rulebender.dsl.program import BOOL, INT, Enum, Kind, item_of, quoted, show, steps as st, tree as t
from rulebender.dsl.source import Span
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Printed
from rulebender.interpreter.history.words import AS_SCRIPTED, in_words
from rulebender.workbench.testing.drawn_settings import settings_drawn
from rulebender.workbench.testing.phrases import counted
from rulebender.workbench.testing.property_example import Drawn, DrawnAnswer, DrawnItem, DrawnPosition
from rulebender.workbench.testing.property_trial import Trial
from rulebender.workbench.testing.scenario_runner import Played
from rulebender.workbench.testing.scenario_writer import block_without_ending

_START = "    start"
_STEP = "    "


def nothing_checked(trial: Trial) -> RulesError:
    """The error for a property that no example put to the test."""
    test = trial.test
    heading = Span(test.span.source, test.span.start, test.span.start + len(test.span.text.partition("\n")[0]))
    if not trial.unreached:
        return error_at(heading, "this test says `any`, but expects nothing", "add an `expect`")
    hint = "a list is empty, a `where` or an `if` is never true, or the settings are not legal"
    if test.draws_positions:
        hint = "if random play seldom reaches such a position, set one up instead"
    elif not trial.is_exhaustive:
        hint = f"{counted(len(trial.discarded), 'example')} were drawn; a `where` finds rare ones, and an `if` may not"
    return error_at(heading, "no example reached an `expect`, so nothing was checked", hint)


def example_lines(trial: Trial, played: Played) -> Iterator[str]:
    assert played.game
    if settings := list(_settings_in_words(trial, played.game)):
        yield f"with {either(settings, 'and')}"
    elif trial.open.params or trial.open.decks:
        yield "with each drawn setting at its default"
    positions = [drawn.game for drawn in played.drawn if isinstance(drawn, DrawnPosition)]
    for game in positions:
        yield f"in the game with seed {game.seed}, after {counted(game.decisions, 'decision')}"
    if items := [_item_in_words(drawn) for drawn in played.drawn if isinstance(drawn, DrawnItem)]:
        yield f"where {either(items, 'and')}"
    if answers := [_label(drawn) for drawn in played.drawn if isinstance(drawn, DrawnAnswer)]:
        yield f"answering {', '.join(answers)}"
    if trial.test.draws_positions and not positions and played.game.answers:
        yield f"while looking for a position, in the game with seed {played.game.seed}"
    if trial.is_remembered:
        yield "(remembered from an earlier run)"


def _settings_in_words(trial: Trial, game: Game) -> Iterator[str]:
    for name, value in settings_drawn(game.rules, trial.rules).items():
        if isinstance(value, tuple):
            cards = ", ".join(f"{copies} of {quoted(card)}" for card, copies in Counter(value).items())
            yield f"{name} = [{cards}]"
        else:
            yield f"{name} = {value if isinstance(value, str) else show(value)}"
    if trial.open.seed and not trial.test.draws_positions:
        yield f"seed = {game.seed}"


def _item_in_words(drawn: DrawnItem) -> str:
    return f"`{drawn.step.local.name}` is {in_words(drawn.value, drawn.heading.game.state, AS_SCRIPTED)}"


def _label(drawn: DrawnAnswer) -> str:
    return quoted(drawn.decision.options[drawn.index].label)


# ---------------------------------------------------------------- as a plain test


def plain_test(trial: Trial, played: Played) -> str | None:
    """The test's own text with each `any` made definite. None where that would not be the same example."""
    assert played.game
    test = trial.test
    made: dict[st.Part, Drawn] = {drawn.step: drawn for drawn in played.drawn}
    positions = [drawn.game for drawn in played.drawn if isinstance(drawn, DrawnPosition)]
    if len(made) < len(played.drawn) or trial.test.draws_positions != bool(positions) or not _can_be_unindented(trial):
        return None
    game = positions[0] if positions else played.game.rules.table(played.game.seed)
    heading, _, answers = block_without_ending(game, f"{test.name} (one example)").partition(f"\n{_START}")
    if not positions and not played.game.seed:
        heading = heading.replace(" with seed = 0:", ":").replace(" with seed = 0, ", " with ")

    body = Span(test.span.source, test.body.start, test.span.end)
    opening = [line.strip() for line in f"{_START}{answers}".split("\n")]
    text = _Rewriter(list(st.walk(test.steps)), made, opening).text_of(body)
    return f"{heading}\n{_STEP}{_reindented(text, _margin_at(body), _STEP)}".rstrip()


def _can_be_unindented(trial: Trial) -> bool:
    """A block's lines join those around it, so no two of the names that would become `let`s may be the same."""
    parts = list(st.walk(trial.test.steps))
    named = {part.local for part in parts if isinstance(part, st.Binder)}
    named |= {part.binds for part in parts if isinstance(part, st.Run) and part.binds}
    return len({local.name for local in named}) == len(named)


class _Rewriter:
    """`opening` are the lines that play the game up to the position."""

    def __init__(self, parts: Sequence[object], made: dict[st.Part, Drawn], opening: list[str]) -> None:
        self._steps = [part for part in parts if isinstance(part, st.ForAny | st.AnyPosition | st.AnyAnswer)]
        self._made = made
        self._opening = opening

    def text_of(self, span: Span) -> str:
        source = span.source.text
        text = ""
        place = span.start
        for step in self._steps:
            if place <= step.span.start < span.end and (plain := self._plain(step)):
                text += source[place : step.span.start] + plain
                place = step.span.end if isinstance(step, st.AnyAnswer) else step.block.end
        return text + source[place : span.end]

    def _plain(self, step: st.ForAny | st.AnyPosition | st.AnyAnswer) -> str | None:
        """None for a step that the example never came to."""
        parts = step.binders if isinstance(step, st.ForAny) else (step,)
        if not all(part in self._made for part in parts):
            return None
        lines = [line for part in parts for line in self._lines_for(self._made[part])]
        if isinstance(step, st.AnyAnswer):
            return lines[0]
        margin = _margin_at(step.span)
        lines.append(_reindented(self.text_of(step.block), _margin_at(step.block), margin))
        return f"\n{margin}".join(lines)

    def _lines_for(self, drawn: Drawn) -> list[str]:
        if isinstance(drawn, DrawnPosition):
            return self._opening
        if isinstance(drawn, DrawnAnswer):
            return [f"answer {_label(drawn)}"]
        return [_let(drawn)]


def _let(drawn: DrawnItem) -> str:
    """A thing on the table has no name that a script could use, so it is given by its place in the list."""
    name = drawn.step.local.name
    query = result_of(drawn.step.items)
    type_ = drawn.step.local.type
    state = drawn.heading.game.state
    value = drawn.value
    if value is not None and (type_ in (INT, BOOL) or isinstance(type_, Enum)):
        return f"let {name} = {in_words(value, state, AS_SCRIPTED)}"
    assert isinstance(query, t.Query)
    if isinstance(value, Printed) and value.name in drawn.heading.game.rules.program.designs:
        kind = item_of(query.type)
        assert isinstance(kind, Kind)
        return f"let {name}: {kind.name} = {quoted(value.name)}"
    items = drawn.step.span.text if query.where or query.key else query.items.span.text
    if not re.fullmatch(r"[\w.]+", items):
        items = f"({items})"
    return f"let {name} = {items}[{drawn.index + 1}]"


def _margin_at(span: Span) -> str:
    """The indentation of the line on which it starts."""
    line = span.source.line(span.line)
    return line[: len(line) - len(line.lstrip())]


def _reindented(text: str, old: str, new: str) -> str:
    return text.replace(f"\n{old}", f"\n{new}")
