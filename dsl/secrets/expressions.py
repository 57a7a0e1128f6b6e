"""The secrecy of an expression, and what working it out does to the locals around it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import assert_never

from attrs import define, evolve, field

from rulebender.dsl.program import (
    Field,
    FieldRole,
    Kind,
    Local,
    Operator,
    Primitive,
    Role,
    Routine,
    SeenBy,
    item_of,
    tree as t,
)
from rulebender.dsl.secrets.findings import Cause, Flaw, Holder
from rulebender.dsl.secrets.ledger import Ledger
from rulebender.dsl.secrets.reach import callee
from rulebender.dsl.secrets.secrecy import NOBODY, PUBLIC, SOMEBODY, Secrecy

_CONDITIONAL = (Operator.AND, Operator.OR, Operator.IF)
_COMPARING = (Operator.EQUAL, Operator.SAME_DESIGN, Operator.IN, Operator.WITHOUT)
_OF_THINGS = (Cause.HOOKED, Cause.STORED)
_ABOUT_THE_PLACE = (Primitive.ZONE, Primitive.HOLDER, Primitive.CONTROLLER)


@define
class Moment:
    """What is held at some point of a routine, and for each secret, who has been asked a question since it was made."""

    held: dict[Holder, Secrecy] = field(factory=dict)
    asked: dict[Holder, frozenset[str]] = field(factory=dict)

    def copy(self) -> Moment:
        return Moment(dict(self.held), dict(self.asked))

    def join(self, other: Moment) -> None:
        for holder, secrecy in other.held.items():
            self.held[holder] = self.held.get(holder, PUBLIC) | secrecy
        for holder, players in other.asked.items():
            self.asked[holder] = self.asked.get(holder, frozenset()) | players


def acts(node: t.Node) -> bool:
    """Whether it asks a player or changes the table, so that a guess cannot simply work it out again."""
    return any(isinstance(inner, t.Choice | t.Create) or callee(inner) for inner in t.walk(node))


def operands(node: t.Node) -> list[t.Expression]:
    """The parts of an expression or a statement that are always worked out, once each, in that order."""
    parts: Iterable[t.Expression | None] = ()
    match node:
        case t.Apply(name=name, arguments=arguments):
            parts = arguments[:1] if name in _CONDITIONAL else arguments
        case t.Call(arguments=arguments):
            parts = sorted(arguments, key=lambda argument: argument.span.start)  # named ones may come in any order
        case t.Perform(arguments=arguments):
            parts = [node.thing, *sorted(arguments, key=lambda argument: argument.span.start)]
        case t.Read():
            parts = [node.thing, *node.keys]
        case t.Cells():
            parts = node.at
        case t.IsKind():
            parts = [node.thing]
        case t.Query():
            parts = [node.items]
        case t.Create():
            parts = [node.amount, node.design, node.zone, node.owner]
        case t.Assign(target=t.Read() as target):
            parts = [node.value, *operands(target)]
        case t.Move():
            parts = [node.what, node.zone, node.position]
        case t.Show():
            parts = [node.what, node.player]
    return [part for part in parts if part]


def is_of_things(node: t.Expression) -> bool:
    return isinstance(item_of(node.type), Kind) or isinstance(node.type, Kind)


class ExpressionTracer:
    def __init__(self, ledger: Ledger, routine: Routine) -> None:
        self.ledger = ledger
        self.findings = ledger.findings
        self.reach = ledger.reach
        self.routine = routine
        self.now = Moment()

    # ------------------------------------------------------------ holding

    def hold(self, holder: Holder, secrecy: Secrecy, written: t.Expression | None = None) -> None:
        self.depend(holder, secrecy, written)
        self.now.held[holder] = secrecy.held_in(holder)
        self.now.asked.pop(holder, None)

    def depend(self, holder: Holder, secrecy: Secrecy, written: t.Expression | None) -> None:
        if secrecy.is_secret:
            self.ledger.needs[holder] |= secrecy.holders
            if isinstance(written, t.Get):
                self.ledger.link(holder, written.local)

    def use(self, holder: Holder) -> Secrecy:
        secrecy = self.now.held.get(holder, PUBLIC)
        asked = self.now.asked.get(holder)
        if asked and secrecy.is_secret:
            self.ledger.carried.add(holder)
            if secrecy.is_kept_from(asked):
                self.findings.flaws |= secrecy.flaws
            elif asked != {secrecy.knower} or secrecy.knower == SOMEBODY:
                # In doubt, but for things: most that are handed about face down have been turned up on the way.
                self.findings.flaws |= {flaw for flaw in secrecy.flaws if flaw.cause not in _OF_THINGS}
        return secrecy

    def ask(self, player: str) -> None:
        for holder, secrecy in self.now.held.items():
            if secrecy.is_secret:
                self.now.asked[holder] = self.now.asked.get(holder, frozenset()) | {player}

    def point_out(self, written: t.Expression | str) -> None:
        """If it is just a local, everybody now knows its value."""
        if isinstance(written, t.Get) and written.local in self.now.held:
            self.now.held[written.local] = self.now.held[written.local].pointed_out()

    def text(self, text: t.Text | None) -> None:
        for part in text.parts if text else ():
            if not isinstance(part, str):
                self.of(part)

    # ------------------------------------------------------------ expressions

    def of(self, node: t.Expression) -> Secrecy:
        secrecy = self._of(node)
        if secrecy.is_secret:
            self.findings.secret.add(node)
        if secrecy.face_down:
            self.findings.face_down.add(node)
        return secrecy

    def of_operands(self, node: t.Node) -> dict[t.Expression, Secrecy]:
        """Each is held while the later ones are worked out."""
        parts = operands(node)
        if len(parts) < 2:
            return {part: self.of(part) for part in parts}
        found = {}
        for part in parts:
            found[part] = self.of(part)
            if found[part].is_secret:
                self.hold(part, found[part], part)
        for part in parts:
            if part in self.now.held:
                self.use(part)
                del self.now.held[part]
                self.now.asked.pop(part, None)
        return found

    def _of(self, node: t.Expression) -> Secrecy:
        match node:
            case t.Const() | t.During():
                return PUBLIC
            case t.Get():
                return self.use(node.local)
            case t.Read():
                return self._read(node)
            case t.Cells():
                return _joined(self.of_operands(node).values())
            case t.Every():
                return PUBLIC if node.printed else self._found_by_face(node.kind, is_all=node.kind is node.kind.root)
            case t.Call() if node.routine.role is Role.VALUE:
                return self._value(node)
            case t.Call() | t.Perform():
                return self._effect(node)
            case t.Apply():
                return self._apply(node)
            case t.IsKind():
                thing = self.of(node.thing)
                tested = thing.counted() if node.kind is node.kind.root else thing.looked_at()
                return tested | thing if is_of_things(node) else tested
            case t.Query():
                return self._query(node)
            case t.Choice():
                return self._choice(node)
            case t.Create():
                return self._create(node)
            case _:
                assert_never(node)

    def _read(self, node: t.Read) -> Secrecy:
        parts = self.of_operands(node)
        field = node.field
        thing = parts[node.thing] if node.thing else PUBLIC
        is_on_the_back = field.role is not FieldRole.PRINTED and field.kind is field.kind.root
        secrecy = thing.counted() if is_on_the_back else thing.looked_at()
        secrecy |= _joined(parts[key] for key in node.keys)
        if field.role is FieldRole.ZONE:
            return secrecy | Secrecy(face_down=field.keeps_secrets, knower=_viewer(node), zones=frozenset([field]))
        if field.role is FieldRole.VAR and field.keeps_secrets:
            return secrecy | Secrecy(is_secret=True, knower=_viewer(node))
        if field.role is FieldRole.VAR and is_of_things(node):
            named = self.ledger.read(field, self.routine)
            if named.zones & self.findings.shuffled_zones:
                named |= Secrecy(is_secret=True, face_down=True, knower=SOMEBODY)
            return secrecy | named
        return secrecy

    def _found_by_face(self, kind: Kind, *, is_all: bool = False) -> Secrecy:
        zones = self.reach.zones_for(kind)
        face_down = any(zone.keeps_secrets for zone in zones)
        self.findings.uses_order_of_making |= face_down
        return Secrecy(is_secret=face_down and not is_all, face_down=face_down, knower=SOMEBODY, zones=zones)

    def _apply(self, node: t.Apply) -> Secrecy:
        if node.name in _CONDITIONAL:
            return self._conditional(node)
        parts = self.of_operands(node)
        joined = _joined(parts.values())
        if node.name is Operator.THE:
            assert isinstance(node.type, Kind)
            return self._found_by_face(node.type).known_to(NOBODY)
        if node.name is Operator.RANDOM:
            joined |= Secrecy(is_secret=True)
        if node.name in _COMPARING and any(map(_has_designs, parts)):
            joined |= joined.looked_at()
        return joined if is_of_things(node) and node.name not in _ABOUT_THE_PLACE else joined.counted()

    def _conditional(self, node: t.Apply) -> Secrecy:
        secrecy = _joined([self.of(argument) for argument in node.arguments])
        if secrecy.is_secret and any(map(acts, node.arguments[1:])):
            return secrecy.with_flaw(Flaw(node.span, Cause.EXPRESSION))
        return secrecy

    def _query(self, node: t.Query) -> Secrecy:
        items = self.of(node.items)
        self.now.held[node.local] = items.pointed_out()
        tests = _joined([self.of(part) for part in (node.where, node.key) if part])
        if not node.result:
            return items | tests
        return items.counted() | tests | self.of(node.result)

    def _choice(self, node: t.Choice) -> Secrecy:
        """A guess has the options listed again, so the question comes before all that they are worked out from."""
        self.of(node.player)
        if node.amount:
            self.of(node.amount)
        self.ask(node.player.span.text)
        self.text(node.prompt)
        items = self.of(node.items) if node.items else PUBLIC
        if not node.secret:  # to pick a face-down thing is to keep from the others which it is
            return evolve(items, is_secret=True, is_a_pick=True) if items.face_down else items.pointed_out()
        secrecy = (items | Secrecy(is_secret=True)).known_to(node.player.span.text)
        if any(acts(part) for part in (node.player, node.amount) if part):
            return secrecy.with_flaw(Flaw(node.span, Cause.EXPRESSION))
        return secrecy

    def _create(self, node: t.Create) -> Secrecy:
        parts = self.of_operands(node)
        zone = parts[node.zone]
        design = parts[node.design].looked_at()
        if design.is_secret and zone.face_down and design.knower != SOMEBODY:
            self.findings.flaws.add(Flaw(node.span, Cause.CREATED))
        return zone.pointed_out()

    # ------------------------------------------------------------ calls

    def _value(self, node: t.Call) -> Secrecy:
        """A value is traced once, as if its arguments hid nothing. It is taken to look at those that do."""
        parts = self.of_operands(node)
        given = _joined(parts.values())
        own = self._result(node.routine, node.arguments)
        return own | given.looked_at() | (given if is_of_things(node) else PUBLIC)

    def _effect(self, node: t.Call | t.Perform) -> Secrecy:
        routine = callee(node)
        assert routine
        parts = self.of_operands(node)
        for parameter, argument in zip(routine.parameters, node.arguments, strict=False):
            if parts[argument] is not PUBLIC:
                self._give(parts[argument], argument, parameter, node)
        if self.reach.may_ask(routine):
            self.ask(SOMEBODY)
        leader = self.findings.leaders.get(routine, routine)
        return self._result(leader, node.arguments).held_in(leader)

    def _give(self, secrecy: Secrecy, argument: t.Expression, parameter: Local, node: t.Call | t.Perform) -> None:
        routine = callee(node)
        assert routine
        if isinstance(parameter.type, Kind) and routine in self.findings.watched:
            if not secrecy.is_a_pick:  # which a guess can hide without a note
                secrecy = secrecy.with_flaw(Flaw(argument.span, Cause.HOOKED))
        else:
            self.depend(parameter, secrecy, argument)
        names = {given.span.text: own.name for own, given in zip(routine.parameters, node.arguments, strict=False)}
        self.ledger.add(parameter, _renamed(secrecy, names).held_in(parameter))

    def _result(self, routine: Routine, arguments: Sequence[t.Expression]) -> Secrecy:
        result = self.ledger.read(routine, self.routine)
        if result is PUBLIC:
            return result
        names = {own.name: given.span.text for own, given in zip(routine.parameters, arguments, strict=False)}
        return evolve(_renamed(result, names), holders=frozenset())


def _joined(secrecies: Iterable[Secrecy]) -> Secrecy:
    joined = PUBLIC
    for secrecy in secrecies:
        joined |= secrecy
    return joined


def _renamed(secrecy: Secrecy, names: dict[str, str]) -> Secrecy:
    """As another routine has it, which has other words for the players."""
    if secrecy.knower == NOBODY:
        return secrecy
    return secrecy.known_to(names.get(secrecy.knower, SOMEBODY))


def _viewer(node: t.Read) -> str:
    """Who sees a zone or a field that keeps secrets."""
    field: Field = node.field
    if field.seen_by is SeenBy.NOBODY:
        return NOBODY
    if field.private_key is not None:
        return node.keys[field.private_key].span.text
    if field.seen_by is SeenBy.OWNER and node.thing and field.kind.root.name == "Player":
        return node.thing.span.text
    if field.seen_by is SeenBy.TEAM and node.thing and field.kind.root.name == "Player":
        return node.thing.span.text  # their teammates see it too, but the script does not say who those are
    return NOBODY if field.seen_by is SeenBy.ALL else SOMEBODY


def _has_designs(node: t.Expression) -> bool:
    """Whether it is plainly a design, or a list of them. To compare a thing with one is to look at its face."""
    parts = (inner for inner in t.walk(node) if isinstance(inner, t.Expression))
    return any(t.is_design(part) or (isinstance(part, t.Every) and part.printed) for part in parts)
