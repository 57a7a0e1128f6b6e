"""Words the question of a pick that has no `asking`, and of a menu that has none, from what the answer is used for.

    damage(you choose from foe.field, 2)        Deal 2 damage to which Fighter?
    move you choose from market to you.hand     Move which card to your hand?
    you.bid = you choose from 0..3              Choose your bid

A pick that is given a name is followed to the lines that use the name. surroundings.py says when the player may not be
told any of this.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import assert_never

from attrs import frozen

from rulebender.dsl.diagnostics import a_or_an
from rulebender.dsl.program import (
    INT,
    NONE,
    Assignment,
    ChoiceForm,
    Design,
    Enum,
    Kind,
    ListOf,
    Local,
    Operator,
    Program,
    Role,
    Routine,
    Type,
    ZoneOf,
    item_of,
    tree as t,
)
from rulebender.interpreter.history.state import label_in
from rulebender.interpreter.lowering.surroundings import Spot, Surroundings, heading_of

Parts = tuple[str | t.Expression, ...]

PLAIN_MENU: Parts = ("Choose one",)
# Names that say nothing of what a pick is for.
_EMPTY_NAME = re.compile(r".{0,2}|pick(s|ed)?|choices?|chosen|answer|items?|one|things?")


@frozen
class Wording:
    """A question, which may be put only to a player who knows the faces of these `things`."""

    parts: Parts
    things: tuple[Local, ...] = ()


def plain_question(program: Program, decision: t.Choice | t.Menu) -> Parts:
    """It tells no more than the options do."""
    if isinstance(decision, t.Menu) or not decision.items:
        return PLAIN_MENU
    item = item_of(decision.items.type)
    return (f"Choose {_one(program, item.root if isinstance(item, Kind) and item.has_designs else item)}",)


def question(
    program: Program, surroundings: Surroundings, routine: Routine, decision: t.Choice | t.Menu
) -> Wording | None:
    """None if to say what it is for could give a secret away."""
    spot = surroundings.spot_of(routine, decision)
    if not spot or surroundings.is_secret_from(decision.player, spot):
        return None
    tested = surroundings.faces_read(spot.conditions)
    if not all(surroundings.is_in_scope(local, spot) for local in tested):
        return None
    if isinstance(decision, t.Menu):
        parts = _under_title(program, routine, "What will you do?")
    else:
        parts = _Pick(program, surroundings, spot, decision).question()
    return Wording(parts, tuple(tested))


def _under_title(program: Program, routine: Routine, words: str) -> Parts:
    """After the name of the effect or phase, if the routine is one."""
    if routine.role not in (Role.EFFECT, Role.PHASE):
        return (words,)
    return (f"{_capitalised(label_in(program.styles, routine.name))}: {words}",)


def _capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def _noun(program: Program, type_: Type) -> str:
    if not isinstance(type_, Kind | Enum):
        return "number" if type_ is INT else "option"
    label = label_in(program.styles, type_.name)
    if label in ("Card", "Player", "Cell", "Thing"):
        return label.lower()
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", label)


def _one(program: Program, type_: Type) -> str:
    return a_or_an(_noun(program, type_))


@frozen(slots=False)
class _Pick:
    program: Program
    surroundings: Surroundings
    spot: Spot
    choice: t.Choice

    def question(self) -> Parts:
        block, index = self.spot.block, self.spot.index
        found = self._use_in(block[index], block[index + 1 :], self.choice)
        return (*(found or self._unexplained()), *self._how_many())

    def _unexplained(self, name: str = "") -> Parts:
        return _under_title(self.program, self.spot.routine, f"Choose {self._called(name)}")

    def _called(self, name: str) -> str:
        """Such as "a Fighter (victim)"."""
        words = name.replace("_", " ").strip()
        if _EMPTY_NAME.fullmatch(words) or words.removesuffix("s") in self._noun.lower().split():
            return a_or_an(self._noun)
        return f"{a_or_an(self._noun)} ({words})"

    @cached_property
    def _noun(self) -> str:
        """Of things that may be face down, it says only what their zone holds."""
        items = self.choice.items
        assert items
        item = item_of(items.type)
        if not isinstance(item, Kind) or not self.surroundings.may_be_unseen(item) or not self._is_secret(items):
            return _noun(self.program, item)
        while isinstance(items, t.Query) and not items.result:
            items = items.items
        zone = t.zone_listed(items)
        return _noun(self.program, item_of(zone.type) if zone else item.root)

    def _how_many(self) -> Parts:
        amount = self.choice.amount
        if not amount or not self._can_show(amount) or (isinstance(amount, t.Const) and amount.value == 1):
            return ()
        return (" (up to ", amount, ")") if self.choice.form is ChoiceForm.UP_TO else (" (", amount, " in all)")

    # ------------------------------------------------------------ what the answer is used for

    def _use_in(self, statement: t.Statement, following: t.Block, pick: t.Choice | Local) -> Parts | None:
        def is_pick(node: t.Node | None) -> bool:
            return t.is_use_of(pick, node) if isinstance(pick, Local) else node is pick

        which = f"which {self._noun}"
        match statement:
            case t.Let(local=local, value=value) | t.Assign(target=t.Get(local=local), value=value) if value is pick:
                return self._use_of_name(local, following)
            case t.For(each=t.Query(local=local, items=items, where=None, key=None)) if is_pick(items):
                return self._use_of_name(local, statement.body)
            case t.Assign(target=t.Read() as target, value=value) if is_pick(value):
                return self._given_to(statement, target)
            case t.Move() if is_pick(statement.what):
                return (f"Move {which}{self._destination(statement.zone)}?",)
            case t.Move(zone=t.Read(thing=holder)) if is_pick(holder):
                return (f"Move to {which}?",)
            case t.Destroy() if is_pick(statement.what):
                return (f"Destroy {which}?",)
            case t.Show() if is_pick(statement.what):
                return (f"Show {which}?",)
            case t.Show() | t.Tell() if is_pick(statement.player):
                return (f"Show to {which}?",)
        for node in t.walk(heading_of(statement)):
            match node:
                case t.Create() if is_pick(node.design):
                    return (f"Create {which}?",)
                case t.Perform(ability=called) | t.Call(routine=called) if called.role is not Role.VALUE:
                    for parameter, argument in zip(called.parameters, node.arguments, strict=True):
                        if is_pick(argument):
                            return self._passed_to(called, node.arguments, parameter)
        return None

    def _use_of_name(self, local: Local, block: t.Block) -> Parts:
        """A name that is used in several ways, or only on some condition, is itself the best account of the pick."""
        uses = list(self._uses_in(block, local, is_certain=True))
        if len(uses) == 1 and uses[0]:
            return uses[0]
        return self._unexplained(local.name)

    def _uses_in(self, block: t.Block, local: Local, is_certain: bool) -> Iterator[Parts | None]:
        """None for each that is not certain."""
        for statement in block:
            if use := self._use_in(statement, (), local):
                yield use if is_certain else None
            inner_is_certain = is_certain and _only_checks_for_none(statement, local)
            for inner in t.blocks_in(statement):
                yield from self._uses_in(inner, local, inner_is_certain)

    def _given_to(self, assignment: t.Assign, target: t.Read) -> Parts:
        whose = self._whose(target)
        field = f"{whose or 'the'} {label_in(self.program.styles, target.field.name)}"
        match assignment.operator:
            case Assignment.SET:
                return (f"Choose {field}",)
            case Assignment.ADD:
                return (f"Add which {self._noun} to {field}?",)
            case Assignment.SUBTRACT:
                return (f"Take which {self._noun} from {field}?",)
            case _:
                assert_never(assignment.operator)

    def _destination(self, zone: t.Expression) -> str:
        if not isinstance(zone, t.Read) or not (whose := self._whose(zone)):
            return ""
        return f" to {whose} {label_in(self.program.styles, zone.field.name)}"

    def _whose(self, read: t.Read) -> str:
        """Empty where that cannot be said without working it out."""
        if any(map(self._is_chooser, (read.thing, *read.keys))):
            return "your"
        match read.thing:
            case None:
                return "the"
            case t.Read(field=field) if field.name == "owner":
                return "the owner's"
            case t.Get(local=Local(name=name)) | t.Call(routine=Routine(name=name)) if name not in ("self", "you"):
                return f"the {name.replace('_', ' ')}'s" if len(name) > 2 else ""
        return ""

    def _is_chooser(self, node: t.Expression | None) -> bool:
        return node is not None and node.span.text == self.choice.player.span.text

    # ------------------------------------------------------------ an effect's own words

    def _passed_to(self, called: Routine, arguments: tuple[t.Expression, ...], parameter: Local) -> Parts:
        worded = called.worded
        given = dict(zip(worded.parameters, arguments, strict=True))
        picked = worded.parameters[called.parameters.index(parameter)]
        template = worded.says.parts if worded.says else ()
        names_the_pick = any(isinstance(part, t.Expr) and t.is_use_of(picked, part) for part in template)
        if not names_the_pick or isinstance(picked.type, ListOf | ZoneOf) or self._would_misaddress(template, given):
            title = _capitalised(label_in(self.program.styles, called.name))
            return (f"{title}: Choose {self._called(parameter.name)}",)

        parts: list[str | t.Expression] = []
        for part in template:
            if isinstance(part, str):
                parts.append(part)
            elif t.is_use_of(picked, part):
                parts.append(_how_much(template, part) if picked.type is INT else f"which {self._noun}")
            else:
                parts.append(self._filled(part, given))
        if isinstance(parts[0], str):
            parts[0] = _capitalised(parts[0])
        if isinstance(parts[-1], str):
            parts[-1] = parts[-1].rstrip(".!")
        return (*parts, "?")

    def _would_misaddress(self, template: Parts, given: dict[Local, t.Expression]) -> bool:
        """Whether the words say "you" of somebody who may not be the chooser."""
        if not any(isinstance(part, str) and re.search(r"(?i)\byour?\b", part) for part in template):
            return False
        addressed = [argument for local, argument in given.items() if local.name == "you"]
        return not any(map(self._is_chooser, addressed)) if addressed else self.choice.player.span.text != "you"

    def _filled(self, gap: t.Expression, given: dict[Local, t.Expression]) -> str | t.Expression:
        argument = given.get(gap.local) if isinstance(gap, t.Get) else None
        if argument and self._can_show(argument):
            return argument
        if isinstance(argument, t.Const) and isinstance(argument.value, Design) and argument.value.name:
            return argument.value.name
        if argument and self._is_chooser(argument):
            return "the chooser"
        if isinstance(gap.type, Kind):
            return _one(self.program, gap.type.root if gap.type.has_designs else gap.type)
        return _one(self.program, gap.type) if isinstance(gap.type, Enum) else "some"

    def _can_show(self, value: t.Expression) -> bool:
        """Whether it is at hand when the player is asked, will be the same when it is used, and is no secret."""
        match value:
            case t.Const():
                # To lower a text or a design any earlier would change its number, which saved games may hold.
                return value.type is INT or isinstance(value.type, Enum)
            case t.Get(local=local) if not local.mutable and not isinstance(local.type, ListOf | ZoneOf):
                return self._is_named_already(local) and not self._is_secret(value)
        return False

    def _is_named_already(self, local: Local) -> bool:
        routine = self.spot.routine
        if local in (routine.this, routine.you, *routine.parameters):
            return True
        return local.span.end <= self.spot.block[self.spot.index].span.start

    def _is_secret(self, value: t.Expression) -> bool:
        return self.surroundings.tells(self.choice.player, self.spot.routine, (value,))


def _how_much(template: Parts, gap: t.Expression) -> str:
    """For a number: "how many card(s)", but "how much damage"."""
    after = template[template.index(gap) + 1 :]
    counted = re.match(r" (\w+)(\(e?s\))?", after[0]) if after and isinstance(after[0], str) else None
    if not counted:
        return "what number"
    return "how many" if counted[2] or counted[1].endswith("s") else "how much"


def _only_checks_for_none(statement: t.Statement, local: Local) -> bool:
    """Whether its blocks run for any real answer, as in `if card is not none:`."""
    match statement:
        case t.AtOnce():
            return True
        case t.If(branches=((t.Apply(name=Operator.NOT, arguments=(t.Apply(name=Operator.EQUAL) as test,)), _),)):
            tested, other = test.arguments
            return t.is_use_of(local, tested) and other.type is NONE
    return False
