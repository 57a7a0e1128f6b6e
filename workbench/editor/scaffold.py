"""The first text of a new game, variant or card set. The last two are worked out from the game that they extend."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program import INT, Constant, Deck, Design, Kind, Param, Program, Template, show, spell, tree as t
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import Span
from rulebender.workbench.editor.lookup import quoted, signature

_SAMPLES = 3


def import_name(files: Files, path: Path) -> str:
    """How a script at `path` names a game."""
    if bundled := [name for name, entry in files.games.items() if entry == files.entry]:
        return bundled[0]
    entry, folder = Path(files.entry), path.resolve().parent
    if not entry.is_relative_to(folder):
        raise RulesError(f"a script imports only from its own folder: make it `{entry.with_name(path.name)}`")
    return entry.relative_to(folder).as_posix()


def new_game(title: str) -> str:
    return Path(__file__).with_name("starter.rules").read_text(encoding="utf-8").replace('"Starter"', quoted(title))


def new_variant(title: str, program: Program, imported: str) -> str:
    fewest, most = program.seats
    seats = f"{fewest}..{most} players" if fewest < most else f"{most} player{'s' * (most > 1)}"
    greeting = f"Playing by the rules of {title}."
    parts = [
        f"# A variant of {program.title}. Add to it here, or `replace` any of its named parts.",
        f"import {quoted(imported)}",
        f"# `original` runs what was replaced.\nreplace game {quoted(title)} for {seats}:\n"
        f"    log {quoted(greeting)}\n    original",
    ]
    if param := next((p for p in program.params.values() if p.bounds and p.name != "player_count"), None):
        parts.append(
            f"# A param's default can be changed.\nreplace {_declaration(param.span).removeprefix('replace ')}"
        )
    phases = [routine for routine in program.routines.values() if routine.role == "phase"]
    if phases:
        # The phase that the game runs last is its turn or round, rather than its setting up.
        called = [node.routine for node in t.walk(program.main) if isinstance(node, t.Call) and node.routine in phases]
        phase = (called or phases)[-1].name
        tally = _fresh(f"{phase}_tally", {declared.name for _, declared in program.references})
        parts.append(
            "# A hook adds a rule `before`, `instead of` or `after` any phase or effect.\n"
            f"var {tally} = 0\nbefore {phase}: {tally} += 1\nmetric {tally} = {tally}\nstyle {tally}: shown = false"
        )
    parts.append(f"test {quoted(f'{title} announces itself')}:\n    start\n    expect {quoted(greeting)} is logged")
    parts.append(_listing("The phases:", [signature(phase) for phase in phases]))
    return "\n\n".join(filter(None, parts)) + "\n"


def new_cards(title: str, program: Program, imported: str) -> str:
    """The samples are renamed copies of the game's own cards, so they are sure to mean something in it."""
    if not program.designs:
        raise RulesError(f"{program.title} has no cards to add to: start a variant instead")
    param = next((param for param in program.params.values() if isinstance(param.default, Deck)), None)
    deck = param.default if param and isinstance(param.default, Deck) and param.default.designs else None
    taken = {*program.designs}
    names = {model: _fresh(f"New {model.name}", taken, " ") for model in _models(program, deck)}
    parts = [f"# {title}: new cards for {program.title}. Each starts as a copy of one in the game: make it your own."]
    parts.append(f"import {quoted(imported)}")
    dealt = {model for model in names if not deck and _is_dealt(model.kind, program)}
    parts += (_card(model, name, model in dealt) for model, name in names.items())
    if param and deck:
        parts.append(_deck(title, program, param, deck, names))
    parts += (
        (model not in dealt and _scenario(model, name, program)) or _plain_test(model, name)
        for model, name in names.items()
    )
    worded = [routine for routine in program.routines.values() if routine.says and routine.role != "phase"]
    parts.append(_listing("What a card can do, hook or read:", [signature(routine) for routine in worded]))
    return "\n\n".join(filter(None, parts)) + "\n"


def _models(program: Program, deck: Deck | None) -> Iterator[Design]:
    """From each of the commonest kinds, the shortest card that does something."""
    pool = list(dict.fromkeys(deck.designs if deck else program.designs.values()))
    for kind, _ in Counter(design.kind.named for design in pool).most_common(_SAMPLES):
        alike = [design for design in pool if design.kind.named is kind]
        yield min(alike, key=lambda design: (not design.kind.card, len(_script(design) or "." * 1000)))


def _script(design: Design) -> str:
    """The inside of a card that is declared by itself in a script."""
    if design.span.source.cell or design.span.text != quoted(design.name):
        return ""
    first, *rest = _declaration(design.span).split("\n")
    inline = first.partition(design.span.text)[2].partition("#")[0].strip()
    if inline.startswith("for "):
        return ""
    return textwrap.dedent("\n".join(rest)) if rest else inline.removeprefix(":").strip()


def _card(model: Design, name: str, dealt: bool) -> str:
    printed = (f"{field.name} = {_literal(value)}" for field, value in model.values.items() if field.kind.parent)
    lines = (_script(model) or "\n".join(printed)).splitlines()
    if dealt:
        lines = [line for line in lines if not re.match(r"copies *=", line)]
        lines.insert(0, f"copies = 0      # the game deals out every {model.kind.name}: raise this to bring it in")
    body = textwrap.indent("\n".join(lines), "    ")
    return f"{model.kind.name} {quoted(name)}" + f":\n{body}" * bool(lines)


def _is_dealt(kind: Kind, program: Program) -> bool:
    nodes = t.walk(tuple(program.all_routines()))
    return any(isinstance(node, t.Every) and node.printed and kind.is_a(node.kind) for node in nodes)


def _literal(value: Constant) -> str:
    match value:
        case str():
            return quoted(value)
        case Template():
            return '"' + "".join(quoted(p)[1:-1] if isinstance(p, str) else f"{{{p.name}}}" for p in value.parts) + '"'
        case Design(name=""):
            given = ", ".join(f"{field.name} = {_literal(part)}" for field, part in value.values.items())
            return f"{value.kind.name}({given})"
        case Design():
            return quoted(value.name)
        case tuple():
            return f"[{', '.join(map(_literal, value))}]"
    return show(value)


def _deck(title: str, program: Program, param: Param, deck: Deck, names: dict[Design, str]) -> str:
    word = re.sub(r"\W+", "_", title.lower()).strip("_0123456789") or "new"
    word = _fresh(f"{word}_deck", {*program.decks, *program.params, *program.kinds["Game"].fields, *program.routines})
    counts = Counter(sorted(deck.designs, key=lambda design: design not in names))
    entries = "".join(f"    {copies} of {quoted(names.get(card, card.name))},\n" for card, copies in counts.items())
    return (
        f"# The `{deck.name}` deck with the new cards in it. Play it with --set {param.name}={word}\n"
        f"deck {word} of {spell(deck.kind)} = [\n{entries}]"
    )


def _scenario(model: Design, name: str, program: Program) -> str:
    """The model's own shortest scenario, if it has one that is about nothing else of a like name."""
    alike = [other for other in program.designs if model.name in other and other != model.name]
    texts = [_declaration(test.span) for test in program.tests.values() if model.name in test.name]
    own = [text for text in texts if quoted(model.name) in text and not any(other in text for other in alike)]
    if own and _script(model) and not _is_singled_out(model, program):
        return min(own, key=len).removeprefix("replace ").replace(quoted(model.name)[1:-1], quoted(name)[1:-1])
    return ""


def _plain_test(model: Design, name: str) -> str:
    numbers = [(field, value) for field, value in model.values.items() if field.type is INT and field.kind.parent]
    checks = [*(f"card.{field.name} == {_literal(value)}" for field, value in numbers), f"card is {model.kind.name}"]
    return f"test {quoted(f'{name} is as printed')}:\n    let card = first([{quoted(name)}])\n    expect {checks[0]}"


def _is_singled_out(model: Design, program: Program) -> bool:
    """Whether the rules name the card, so that a copy of it would not be treated the same."""
    rules = tuple(routine for routine in program.all_routines() if not routine.name.startswith("test "))
    return any(isinstance(node, t.Const) and node.value is model for node in t.walk(rules))


def _declaration(span: Span) -> str:
    """The text of the top-level declaration that starts on a span's line."""
    text = span.source.text[span.source.text.rfind("\n", 0, span.start) + 1 :]
    return re.split(r"\n(?=[^\s)\]])", text, maxsplit=1)[0].rstrip()


def _fresh(name: str, taken: set[str], joint: str = "_") -> str:
    return next(word for n in range(1, len(taken) + 2) if (word := name + f"{joint}{n}" * (n > 1)) not in taken)


def _listing(heading: str, lines: list[str]) -> str:
    return "\n".join([f"# {heading}", *(f"#     {line}" for line in lines)]) if lines else ""
