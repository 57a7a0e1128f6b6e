"""What the rest of a script says about a card by name, which belongs in that card's text too."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from attrs import define, field

from rulebender.dsl.program import BOOL, INT, Deck, Design, Hook, Operator, Primitive, Program, Role, Routine, tree as t
from rulebender.dsl.program.program import code_of
from rulebender.dsl.wording import conditions
from rulebender.dsl.wording.patterns import design_named
from rulebender.dsl.wording.vocabulary import vocabulary_of

_TESTS = (Operator.EQUAL, Operator.SAME_DESIGN, Operator.IN, Operator.IN_PLAY)


@define
class OutsideRules:
    """`hooks` stand at the margin and are about the card, so they can be worded on it. `tests` cannot."""

    hooks: list[Hook] = field(factory=list)
    tests: list[t.Expression] = field(factory=list)


@lru_cache(maxsize=8)
def outside_rules_of(program: Program) -> dict[Design, OutsideRules]:
    found: dict[Design, OutsideRules] = defaultdict(OutsideRules)
    worded = set()
    for hook in program.hooks:
        for design in _subjects(hook):
            found[design].hooks.append(hook)
            worded.add(hook.routine)  # and any other card that it names is named in those words

    for routine in vocabulary_of(program).rules:
        if routine.card or routine in worded:
            continue
        nodes = code_of(program).get(routine, ())
        questions = [node for node in nodes if isinstance(node, t.Apply | t.Call) and _is_a_question(node, routine)]
        tests = [(node, design) for node in questions for design in _tested_for(program, node)]
        harmless = set(_harmless(routine)) if tests else set()
        for test, design in tests:
            if test not in harmless and not _says_name(routine, design) and not _is_one_of_a_pack(design):
                found[design].tests.append(test)
    return dict(found)


def _subjects(hook: Hook) -> Iterator[Design]:
    """The cards that one of its parameters must be."""
    for test in conditions.conjuncts(hook.routine.guard):
        match test:
            case t.Apply(name=Operator.EQUAL | Operator.SAME_DESIGN, arguments=(t.Get(local=local), named)):
                if local in hook.routine.parameters and (design := design_named(named)):
                    yield design


def _is_a_question(node: t.Apply | t.Call, within: Routine) -> bool:
    """Whether play may depend on a card that it names. A value of the card alone only counts a pile: `left("Gem")`."""
    if isinstance(node, t.Apply):
        return node.name in _TESTS
    counts_a_pile = len(node.arguments) == 1 and node.type is not BOOL and within.role is not Role.HOOK
    return node.routine.role is Role.VALUE and node.type in (BOOL, INT) and not counts_a_pile


def _tested_for(program: Program, test: t.Apply | t.Call) -> Iterator[Design]:
    for side in test.arguments:
        items = side.arguments if isinstance(side, t.Apply) and side.name is Operator.LIST else (side,)
        for item in items:
            if design := design_named(item):
                yield design
            match item:
                case t.Const(value=str() as name) if name in program.designs:
                    yield program.designs[name]
                case t.Const(value=Deck(designs=designs) | (tuple() as designs)):
                    yield from (one for one in dict.fromkeys(designs) if isinstance(one, Design))


def _harmless(routine: Routine) -> Iterator[t.Node]:
    """The nodes that only find a card among the game's own piles, count it, or word the log."""
    asked_about = set(t.walk(routine.guard))
    for node in t.walk((routine, routine.says)):
        if isinstance(node, t.Apply) and node.name in (Primitive.ANY, Operator.EMPTY):
            asked_about.update(node.arguments)
        match node:
            case t.Text():
                yield from t.walk(node)
            case t.Query(items=items, where=where) if node not in asked_about and _is_stock(items):
                yield from t.walk(where)


def _is_stock(items: t.Expression) -> bool:
    """Whether it is no player's, and not in play."""
    zones = [node for node in t.walk(items) if isinstance(node, t.Read)]
    is_printed = isinstance(items, t.Every) and items.printed
    return is_printed or (bool(zones) and not any(zone.thing or zone.field.in_play for zone in zones))


def _is_one_of_a_pack(design: Design) -> bool:
    """Whether a `for` made it, as one does the queen of spades. Such cards leave their uses to the rulebook."""
    return not design.kind.card and "{" in design.span.text and not design.span.source.cell


def _says_name(routine: Routine, design: Design) -> bool:
    """If so, the cards that use the routine tell of the rule."""
    says = routine.worded.says
    return says is not None and any(design.name in part for part in says.parts if isinstance(part, str))
