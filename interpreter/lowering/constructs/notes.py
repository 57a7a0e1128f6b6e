"""Lowers the holders of secrets: dsl/secrets/ finds them, and runtime/notes.py says what a note and a tag are.

A *carrier* is a local, or an effect's result, that may have a tag. It is filled through `carried`, and read through
`untagged`. Everything else in the lowering sees only plain values.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import attrs

from rulebender.dsl.program import INT, ChoiceForm, Kind, ListOf, Local, Operator, Routine, Type, item_of, tree as t
from rulebender.dsl.secrets import acts, callee, is_plain, locals_from_outside, operands
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.field_descriptions import sort_of_kept
from rulebender.interpreter.lowering.memory import data, lists, seat_bit, seat_mask
from rulebender.interpreter.lowering.plan import Recipe
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call

N = TypeVar("N", bound=t.Node)
EVERYONE = data(m.EVERYONE)

# ---------------------------------------------------------------- reading


def may_have_a_tag(code: FunctionBuilder, node: t.Expression | str) -> bool:
    return isinstance(node, t.Get) and code.plan.is_carrier(node.local) and not code.is_in_the_table(node)


def untagged(code: FunctionBuilder, word: c.Expr, type_: Type) -> c.Expr:
    """The value in a carrier. Whatever decides a player's options is as good as told to them."""
    word = code.atom(word)
    if code.asked is not None:
        code.run("point_out", word, seat_bit(code.asked))
    if isinstance(type_, ListOf):
        code.made_a_list()
        return code.keep(call("untagged_list", word))
    return code.keep(call("untagged", word))


def for_the_runtime(code: FunctionBuilder, local: Local) -> c.Expr:
    """The runtime hands a hook's arguments on with their tags, but must itself be able to read the things."""
    if isinstance(local.type, Kind) and code.plan.is_carrier(local):
        return code.value(t.use_of(local))
    return code.place(local)


def point_out(code: FunctionBuilder, node: t.Expression, seats: c.Expr = EVERYONE) -> None:
    """These seats now know its value, if it is just a carrier."""
    if isinstance(node, t.Get) and may_have_a_tag(code, node):
        code.run("point_out", code.place(node.local), seats)


def tell(code: FunctionBuilder, parts: Iterable[str | t.Expression], seats: c.Expr = EVERYONE) -> None:
    """These seats read a text."""
    for part in parts:
        if not isinstance(part, t.Get) or not may_have_a_tag(code, part):
            continue
        if isinstance(part.type, Kind):
            code.run("point_out_by_name", code.place(part.local), seats)
        elif isinstance(item_of(part.type), Kind) and isinstance(part.type, ListOf):
            code.run("point_out_by_names", code.place(part.local), seats)
        else:
            point_out(code, part, seats)


def show(code: FunctionBuilder, node: t.Expression, seats: c.Expr) -> None:
    if isinstance(node, t.Get) and isinstance(node.type, Kind) and may_have_a_tag(code, node):
        code.run("point_out_by_showing", code.place(node.local), seats)
    else:
        point_out(code, node, seats)


# ---------------------------------------------------------------- filling


def carried(code: FunctionBuilder, node: t.Expression, *, is_secret: bool = False) -> c.Expr:
    """What to put in a carrier: a tag if the value may be a secret, and otherwise the value."""
    if not code.takes_notes:
        return code.value(node)
    if isinstance(node, t.Get) and may_have_a_tag(code, node):
        return code.place(node.local)
    if not is_secret and node not in code.layout.secrets.secret:
        return code.value(node)
    if callee(node):
        code.wants_tag_from = node
        return code.value(node)
    if isinstance(node, t.Choice):
        return _pick(code, node)

    node = _with_held(code, node, _up_to_last_act(node))
    value = code.value(node)
    if acts(node):  # which `check` warns of
        return value
    return _noted(code, Recipe(code.routine, (), node), value)


def bind(code: FunctionBuilder, local: Local, value: c.Expr) -> None:
    """Gives a new local its place. A carrier's variable is its own, since a shuffle may put a tag in it."""
    if code.plan.is_carrier(local):
        value = code.keep(value)
        code.solid.discard(value)
    code.places[local] = value


def held(code: FunctionBuilder, node: t.Expression) -> t.Get:
    """Works an expression out now, and gives a carrier to stand for it."""
    local = Local("", node.span, node.type)
    code.plan.add_carrier(local)
    bind(code, local, code.fixed(carried(code, node)))
    return t.use_of(local)


def with_operands_held(code: FunctionBuilder, node: N) -> N:
    """The same code, with any secret that must wait for a later operand put in a carrier."""
    secrets = code.layout.secrets
    if not secrets.carriers or not code.takes_notes:
        return node
    parts = operands(node)
    routine = callee(node)
    passes_tags = routine and any(takes_tag(code, routine, parameter) for parameter in routine.parameters)
    if not passes_tags and secrets.carriers.isdisjoint(parts):
        return node
    return _with_held(code, node, _up_to_last_act(node))


def takes_tag(code: FunctionBuilder, routine: Routine, parameter: Local) -> bool:
    is_looked_at = isinstance(parameter.type, Kind) and routine in code.layout.secrets.watched
    return code.plan.is_carrier(parameter) and not is_looked_at


def plainly(code: FunctionBuilder, node: t.Expression) -> c.Expr:
    """The value of an expression, for a holder that can have no tag."""
    if not isinstance(node.type, Kind) or node not in code.layout.secrets.face_down or not code.takes_notes:
        return code.value(node)
    if isinstance(node, t.Get) and may_have_a_tag(code, node):
        code.run("hold_untagged", code.place(node.local))
        return code.value(node)
    thing = code.atom_of(node)
    if node in code.layout.secrets.secret:
        code.run("hold_untagged", thing)
    return thing


def follow_shuffled(code: FunctionBuilder, statement: t.Statement) -> None:
    """Before a statement that may shuffle the things which some locals name."""
    shuffled = code.layout.secrets.shuffled.get(statement, ())
    locals_ = [holder for holder in shuffled if isinstance(holder, Local)]
    locals_ += [items for loop, items in code.loop_lists.items() if loop in shuffled]
    for local in sorted(locals_, key=lambda local: (local.span.start, local.name)):
        if code.plan.is_carrier(local) and isinstance(place := code.place(local), str):
            code.add(c.Set(place, call("follow", place, sort_of_kept(local.type))))


@contextmanager
def noting_whole(code: FunctionBuilder, statement: t.Statement) -> Iterator[None]:
    """To go around a statement that a guess runs again as a whole. The lines in it need no notes of their own."""
    results = [local for local in code.layout.secrets.rerun.get(statement, ()) if code.plan.is_carrier(local)]
    if not results or not code.takes_notes:
        yield
        return
    before = {local: code.keep(_operand(code, local)) for local in locals_from_outside(statement)}
    code.takes_notes = False
    yield
    code.takes_notes = True
    for local in results:
        place = code.place(local)
        if is_plain(local.type) or isinstance(place, str):
            recipe = Recipe(code.routine, (statement,), t.use_of(local))
            value = code.value(recipe.result)
            code.add(c.assign(place, _noted(code, recipe, value, operand=before.__getitem__)))


def _pick(code: FunctionBuilder, node: t.Choice) -> c.Expr:
    """A guess picks again at random. Of an open choice among face-down things, everybody saw how many were taken."""
    value = code.keep(code.value(node))
    if any(acts(part) for part in (node.player, node.amount) if part):
        return value
    if node.secret:
        return _noted(code, Recipe(code.routine, (), node), value, told=lambda: seat_mask(code.atom_of(node.player)))
    if not isinstance(node.type, ListOf):
        again = attrs.evolve(node, form=ChoiceForm.ONE)
        return _noted(code, Recipe(code.routine, (), again), value, told=lambda: call("pickers_of", value))
    count = Local("", node.span, INT)
    code.places[count] = code.keep(lists(value))
    again = attrs.evolve(node, form=ChoiceForm.EXACTLY, amount=t.use_of(count))
    return _noted(code, Recipe(code.routine, (), again), value, told=lambda: call("pickers_of_all", value))


def _noted(
    code: FunctionBuilder,
    recipe: Recipe,
    value: c.Expr,
    told: Callable[[], c.Expr] = lambda: 0,
    operand: Callable[[Local], c.Expr] | None = None,
) -> str:
    word = code.keep(value)
    code.solid.discard(word)
    with code.when(call("is_noting")):
        seats = code.atom(told())
        words = [code.atom(operand(local) if operand else _operand(code, local)) for local in recipe.operands]
        start = code.keep(c.Size(Array.BUILDING))
        if words:
            code.add(c.Push(Array.BUILDING, tuple(words)))
        number = code.plan.recipe_index(recipe)
        sort = sort_of_kept(recipe.result.type)
        code.add(c.Set(word, call("take_note", number, sort, word, seats, start, int(_reads_table(recipe)))))
    return word


def _operand(code: FunctionBuilder, local: Local) -> c.Expr:
    use = t.use_of(local)
    return code.value(use) if code.is_in_the_table(use) else code.place(local)


def _reads_table(recipe: Recipe) -> bool:
    """A roll, or a sum of rolls, does not, and so its note is a few words long."""
    for node in t.walk((recipe.statements, recipe.result)):
        is_range = isinstance(node, t.Apply) and node.name is Operator.RANGE and node is not recipe.result
        if isinstance(node, t.Read | t.Call | t.During):
            return True
        if isinstance(node, t.Expr) and not is_plain(node.type) and not is_range:
            return True
    return False


# ---------------------------------------------------------------- operands


def _up_to_last_act(node: t.Node) -> list[t.Expression]:
    parts = operands(node)
    while parts and not acts(parts[-1]):
        parts.pop()
    return parts


def _with_held(code: FunctionBuilder, node: N, parts: list[t.Expression]) -> N:
    if not parts:
        return node
    return _replaced(node, {part: held(code, part) for part in parts if not isinstance(part, t.Const)})


def _replaced(node: N, stand_ins: Mapping[t.Expression, t.Get]) -> N:
    changes: dict[str, Any] = {}
    for attribute in attrs.fields(type(node)):
        child = getattr(node, attribute.name)
        if isinstance(node, t.Assign) and attribute.name == "target":
            changes[attribute.name] = _replaced(child, stand_ins)
        elif isinstance(child, tuple):
            changes[attribute.name] = tuple(stand_ins.get(item, item) for item in child)
        elif isinstance(child, t.Expression):
            changes[attribute.name] = stand_ins.get(child, child)
    return attrs.evolve(node, **changes)
