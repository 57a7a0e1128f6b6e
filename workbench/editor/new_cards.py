"""The first text of a new set of cards.

Its samples are renamed copies of the game's own cards, their *models*. So they are sure to mean something in that game,
and a model's own scenario can be copied with it.
"""

import math
import re
import textwrap
from collections import Counter
from collections.abc import Iterator

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program import (
    INT,
    Constant,
    Deck,
    Design,
    Kind,
    Param,
    Program,
    Role,
    Template,
    quoted,
    show,
    spell,
    tree as t,
)
from rulebender.workbench.editor.new_scripts import declaration_at, fresh_name, listing, script_of

_SAMPLES = 3


def new_cards(title: str, program: Program, imported: str) -> str:
    if not program.designs:
        raise RulesError(f"{program.title} has no cards to add to: start a variant instead")
    param = next((param for param in program.params.values() if isinstance(param.default, Deck)), None)
    deck = param.default if param and isinstance(param.default, Deck) and param.default.designs else None
    names = {model: fresh_name(f"New {model.name}", program.designs, " ") for model in _models(program, deck)}
    cards = []
    tests = []
    for model, name in names.items():
        if not deck and _is_dealt(model.kind, program):
            cards.append(_card(model, name, _with_no_copies(model)))
            tests.append(_plain_test(model, name))
        else:
            cards.append(_card(model, name, _lines_of(model)))
            tests.append(_copied_test(model, name, program) or _plain_test(model, name))
    worded = [routine for routine in program.routines.values() if routine.says and routine.role is not Role.PHASE]
    return script_of(
        f"# {title}: new cards for {program.title}. Each starts as a copy of one in the game: make it your own.",
        f"import {quoted(imported)}",
        *cards,
        _deck(title, program, param, deck, names) if param and deck else "",
        *tests,
        listing("What a card can do, hook or read:", worded),
    )


def _models(program: Program, deck: Deck | None) -> Iterator[Design]:
    """From each of the commonest kinds, the shortest card that does something."""

    def rank(design: Design) -> tuple[bool, float]:
        has_no_code = not design.kind.card
        return has_no_code, len(_script(design)) or math.inf

    pool = list(dict.fromkeys(deck.designs if deck else program.designs.values()))
    for kind, _ in Counter(design.kind.named for design in pool).most_common(_SAMPLES):
        yield min((design for design in pool if design.kind.named is kind), key=rank)


def _is_dealt(kind: Kind, program: Program) -> bool:
    """Whether the game makes every card of this kind, so that a new one would change it at once."""
    nodes = t.walk(tuple(program.all_routines()))
    return any(isinstance(node, t.Every) and node.printed and kind.is_a(node.kind) for node in nodes)


# ---------------------------------------------------------------- the cards


def _card(model: Design, name: str, lines: list[str]) -> str:
    heading = f"{model.kind.name} {quoted(name)}"
    if not lines:
        return heading
    return heading + ":\n" + textwrap.indent("\n".join(lines), "    ")


def _lines_of(model: Design) -> list[str]:
    if script := _script(model):
        return script.splitlines()
    printed = [f"{field.name} = {_literal(value)}" for field, value in model.values.items() if field.kind.parent]
    return "\n".join(printed).splitlines()


def _with_no_copies(model: Design) -> list[str]:
    none = f"copies = 0      # the game deals out every {model.kind.name}: raise this to bring it in"
    return [none, *(line for line in _lines_of(model) if not re.match(r"copies *=", line))]


def _script(design: Design) -> str:
    """The inside of a card that is declared by itself in a script. One from a sheet or a `for` has none."""
    if design.span.source.cell or design.span.text != quoted(design.name):
        return ""
    heading, *body = declaration_at(design.span).split("\n")
    after_the_name = heading.partition(design.span.text)[2].partition("#")[0].strip()
    if after_the_name.startswith("for "):
        return ""
    if body:
        return textwrap.dedent("\n".join(body))
    return after_the_name.removeprefix(":").strip()


def _literal(value: Constant) -> str:
    match value:
        case str() | Template():
            return quoted(value)
        case Design(name=""):
            given = ", ".join(f"{field.name} = {_literal(part)}" for field, part in value.values.items())
            return f"{value.kind.name}({given})"
        case Design():
            return quoted(value.name)
        case tuple():
            return f"[{', '.join(map(_literal, value))}]"
    return show(value)


def _escaped(text: str) -> str:
    return quoted(text)[1:-1]


def _deck(title: str, program: Program, param: Param, deck: Deck, names: dict[Design, str]) -> str:
    stem = re.sub(r"\W+", "_", title.lower()).strip("_0123456789") or "new"
    taken = {*program.decks, *program.params, *program.kinds["Game"].fields, *program.routines}
    name = fresh_name(f"{stem}_deck", taken)
    new_first = sorted(deck.designs, key=lambda design: design not in names)
    entries = [f"    {copies} of {quoted(names.get(card, card.name))}," for card, copies in Counter(new_first).items()]
    comment = f"# The `{deck.name}` deck with the new cards in it. Play it with --set {param.name}={name}"
    return "\n".join([comment, f"deck {name} of {spell(deck.kind)} = [", *entries, "]"])


# ---------------------------------------------------------------- their tests


def _copied_test(model: Design, name: str, program: Program) -> str:
    """The model's own shortest scenario, if it has one that is about nothing else of a like name."""
    if not _script(model) or _is_singled_out(model, program):
        return ""
    alike = [other for other in program.designs if model.name in other and other != model.name]
    texts = [declaration_at(test.span) for test in program.tests.values() if model.name in test.name]
    own = [text for text in texts if quoted(model.name) in text and not any(other in text for other in alike)]
    shortest = min(own, key=len, default="")
    return shortest.removeprefix("replace ").replace(_escaped(model.name), _escaped(name))


def _is_singled_out(model: Design, program: Program) -> bool:
    """Whether the rules name the card, so that a copy of it would not be treated the same."""
    rules = tuple(routine for routine in program.all_routines() if not routine.name.startswith("test "))
    return any(isinstance(node, t.Const) and node.value is model for node in t.walk(rules))


def _plain_test(model: Design, name: str) -> str:
    expected = f"card is {model.kind.name}"
    for field, value in model.values.items():
        if field.type is INT and field.kind.parent:
            expected = f"card.{field.name} == {_literal(value)}"
            break
    return f"test {quoted(f'{name} is as printed')}:\n    let card = first([{quoted(name)}])\n    expect {expected}"
