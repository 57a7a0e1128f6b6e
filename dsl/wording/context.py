"""What has been said so far in one paragraph of a card, and what the script's names stand for there.

A script names things once and uses the names. English introduces a thing in full and then says "it" or "that card".
The context bridges the two. It gives each local a meaning, which changes as the text goes on. It builds on `Referents`,
which sees that a pronoun can mean only one thing, and on `Names`, which has the game's words.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from attrs import define, field

from rulebender.dsl.program import INT, Local, Member, Operator, Primitive, Role, Routine, tree as t
from rulebender.dsl.source import Span
from rulebender.dsl.wording import known_values
from rulebender.dsl.wording.ledger import MOVE_IT
from rulebender.dsl.wording.referents import LETTERS, Referents
from rulebender.dsl.wording.rewriting import substituted
from rulebender.dsl.wording.sentence_parts import THIS, YOU, Noun

# What a hook's number is called: in its trigger, where any will do, and afterwards.
ANY_AMOUNT = Noun("any amount")
THAT_AMOUNT = Noun("that amount")

# Scripts may recurse, or double in size with each line, and the text must stay short all the same.
_DEPTH = 12
_EXPANSIONS = 200
_IDENTITY_DEPTH = 4
_MOST_NODES_OPENED = 45
_MOST_VALUES_OPENED = 30

# These lead from one thing to another as a field does, and give the same whenever their argument is the same.
_STEADY = (Primitive.HOLDER, Primitive.CONTROLLER, Primitive.NEXT, Operator.CONTENTS, Primitive.FIRST)


@define
class Context(Referents):
    """The state of one paragraph."""

    # The locals whose words the caller gave. They are never explained or reworded.
    given: set[Local] = field(factory=set)
    # Who was asked, for each pick or attempt that "if you do" could be about.
    offers: dict[Local, Noun] = field(factory=dict)
    may_be_declined: set[Local] = field(factory=set)
    # The locals whose words are a whole claim, such as "it comes up heads".
    outcomes: set[Local] = field(factory=set)
    # The words for what the card's ability was given, such as "the target".
    subjects: list[Noun] = field(factory=list)
    # The arguments with which an `instead of` lets its effect go on, for the same things as before.
    adjusted: set[t.Node] = field(factory=set)
    # The words for a hook's number that its trigger limits: "2 or more".
    bounds: dict[Local, str] = field(factory=dict)
    # The results of effects that are spelt out, which need words that outlast the effect.
    kept: set[Local] = field(factory=set)
    # What to say for an expression that has been dealt with already.
    stand_ins: dict[t.Node, t.Expression] = field(factory=dict)
    # The statements that other words account for, and the `return`s that only skip the rest of their block.
    left_out: set[t.Statement] = field(factory=set)
    exits: set[t.Statement] = field(factory=set)
    # The tests after whose failure nothing more is done.
    last_tests: set[t.Expression] = field(factory=set)
    # The `return`s that give what an ability asks of the card, such as its score, and the unit of that.
    answers: set[t.Statement] = field(factory=set)
    unit: str = ""
    # For each `return` of an `instead of`, the effect whose result it gives.
    replaced: dict[t.Node, Routine] = field(factory=dict)
    # The tests that decide whether an `instead of` replaces its effect at all.
    replacing: set[t.Expression] = field(factory=set)
    # Whether what it does then is no other form of that effect, so that "instead" would not show that it is stopped.
    cancels: bool = False
    # The statements that pay a price, which cannot be paid in part.
    payments: set[t.Statement] = field(factory=set)
    # The zone that each pick is from, for as long as nothing has been done since.
    origins: dict[Local, t.Read] = field(factory=dict)
    # What a roll can come to, for as long as nothing has been done since.
    faces: dict[Local, range] = field(factory=dict)
    # The lists that a test has shown to hold just one item.
    singles: list[Hashable] = field(factory=list)
    # Whether another player is deciding what happens, so that a pick of yours must be said to be yours.
    another_decides: bool = False

    # Words that wait for the end of the sentence, such as ", where X is ...".
    asides: list[Callable[[], str]] = field(factory=list)
    letters: int = 0

    # How many definitions the wording is inside now, and how many it has entered in all.
    depth: int = 0
    expansions: int = 0

    # ------------------------------------------------------------ what names stand for

    def adopt(self, routine: Routine) -> None:
        """Makes a card's routine speak of "this" and "you"."""
        if routine.this:
            self.meanings[routine.this] = THIS
        if routine.you:
            self.meanings[routine.you] = YOU
        self._find_exits(routine.body)
        self._find_conferred(routine)

    def _find_conferred(self, routine: Routine) -> None:
        for node in t.walk(routine):
            match node:
                case t.Read(thing=thing, field=own) if routine.this and t.is_use_of(routine.this, thing):
                    self.conferred.add(own.name)
                case t.Assign(target=t.Read(field=changed) as target):
                    self.conferred |= {changed.name, *_members_in((target.keys, node.value))}
                case t.Call(arguments=arguments) if node.routine.role is not Role.VALUE:
                    self.conferred |= _members_in(tuple(one for one in arguments if not isinstance(one, t.Choice)))

    def find_answers(self, block: t.Block) -> None:
        """Of a block after which an ability's code does nothing more."""
        for node in block:
            if isinstance(node, t.Return):
                self.answers.add(node)
            elif isinstance(node, t.If):
                ends = not any(t.falls_through(body) for _, body in node.branches) and not node.otherwise
                for inner in t.blocks_in(node) if ends or node is block[-1] else ():
                    self.find_answers(inner)

    def _find_exits(self, block: t.Block) -> None:
        """Of a block that is the last thing that its routine does."""
        for node in block:
            match node:
                case t.If(branches=((_, (*_, t.Return(value=None) as exit_)),), otherwise=()):
                    self.exits.add(exit_)
        if block and isinstance(block[-1], t.Return) and not block[-1].value and block[-1] not in self.exits:
            self.left_out.add(block[-1])
        elif block and isinstance(block[-1], t.If | t.Menu):
            match block[-1]:
                case t.If(branches=((test, _),), otherwise=()):
                    self.last_tests.add(test)
            for inner in t.blocks_in(block[-1]):
                self._find_exits(inner)

    @property
    def can_expand(self) -> bool:
        """Whether there is room to look inside one more definition."""
        return self.depth < _DEPTH and self.expansions < _EXPANSIONS

    @contextmanager
    def inside(self, parameters: tuple[Local, ...] = (), arguments: tuple[t.Expression, ...] = ()) -> Iterator[None]:
        """Enters a definition, in which these parameters stand for these arguments."""
        outer = {local: self.meanings.get(local) for local in parameters}
        resolved = [self.resolve(argument) for argument in arguments]
        # A definition that is entered from within itself must not give a parameter a meaning in terms of itself.
        circular = [argument for argument in resolved if self._mentions(argument, parameters)]
        for argument in circular:
            self.doubt(argument.span, "this is defined in terms of itself")
        for parameter, argument in zip(parameters, resolved, strict=False):
            self.meanings[parameter] = self.that(argument.type) if argument in circular else argument
        self.depth += 1
        self.expansions += 1
        yield
        self.depth -= 1
        for local, meaning in outer.items():
            if meaning is None:
                self.meanings.pop(local, None)
            else:
                self.meanings[local] = meaning

    @contextmanager
    def decided_by(self, player: Noun | None) -> Iterator[None]:
        """Enters what a player has chosen, or agreed to."""
        outer = self.another_decides
        self.another_decides = outer or player not in (None, YOU)
        yield
        self.another_decides = outer

    def _mentions(self, value: t.Expression, locals_: tuple[Local, ...]) -> bool:
        """Itself, or through what its names stand for."""
        waiting = [value]
        met: set[Local] = set()
        while waiting:
            new = {node.local for node in t.walk(waiting.pop()) if isinstance(node, t.Get)} - met
            met |= new
            waiting += filter(None, map(self.definition, new))
        return not met.isdisjoint(locals_)

    def definition(self, local: Local) -> t.Expression | None:
        """The expression that a local stands for, unless it stands for words."""
        meaning = self.meanings.get(local)
        return meaning if isinstance(meaning, t.Expr) else None

    def defined(self, value: t.Expression) -> t.Expression:
        """What a name that has yet to be said stands for, however long that is."""
        for _ in range(_DEPTH):
            value = self.resolve(value)
            if not isinstance(value, t.Get) or not (definition := self.definition(value.local)):
                break
            value = definition
        return value

    def resolve(self, value: t.Expression) -> t.Expression:
        """What a name stands for, as far as that is brief enough to be said again and again."""
        for _ in range(_DEPTH):
            meant = self._meant_by(value)
            if not meant:
                break
            value = meant
        return value

    def _meant_by(self, value: t.Expression) -> t.Expression | None:
        if value in self.stand_ins:
            return self.stand_ins[value]
        if isinstance(value, t.Call):
            return self._opened(value)
        definition = self.definition(value.local) if isinstance(value, t.Get) else None
        return definition if definition and is_brief(definition) else None

    def _opened(self, call: t.Call) -> t.Expression | None:
        """A short value that has no `says`, and is no term of the game, stands for its definition."""
        opened = self.ledger.opened
        routine = call.routine
        if call in opened or routine.worded.says or routine.role is not Role.VALUE or routine.built_in:
            return opened.get(call)
        match routine.body:
            case (t.Return(value=body),) if body and not self.vocabulary.is_term(routine):
                is_short = t.size(routine) <= _MOST_NODES_OPENED and len(opened) < _MOST_VALUES_OPENED
                is_plain = not any(map(t.has_effects, call.arguments)) and routine.name not in self.vocabulary.hooked
                if is_short and is_plain:
                    opened[call] = substituted(body, dict(zip(routine.parameters, call.arguments, strict=True)))
        return opened.get(call)

    def means(self, value: t.Expression, noun: Noun) -> bool:
        """Whether this is a name that stands for these words."""
        value = self.resolve(value)
        return isinstance(value, t.Get) and self.meanings.get(value.local) == noun

    # ------------------------------------------------------------ pronouns

    def identity(self, value: t.Expression, depth: int = 0) -> Hashable:
        """A key that is equal for two mentions of the same thing."""
        value = self.resolve(value)
        if depth >= _IDENTITY_DEPTH:
            return value
        match value:
            case t.Get(local=local):
                meaning = self.meanings.get(local)
                return meaning if meaning in (THIS, YOU) else local
            case t.Read(thing=thing, field=read, keys=keys):
                owner = self.identity(thing, depth + 1) if thing else None
                return read, owner, *(self.identity(key, depth + 1) for key in keys)
            case t.Call(routine=Routine(role=Role.VALUE) as called, arguments=arguments):
                return called, *(self.identity(argument, depth + 1) for argument in arguments)
            case t.Apply(name=name, arguments=(inner,)) if name in _STEADY:
                return name, self.identity(inner, depth + 1)
        return value

    # ------------------------------------------------------------ what is known before play

    def constant(self, value: t.Expression) -> t.Const | None:
        """The value of an expression, if the card or the settings fix it. That accounts for all its parts."""
        resolved = self.resolve(value)
        known = known_values.worked_out(self, resolved)
        if known:
            self.ledger.cover(value, resolved)
        return known

    def peek(self, value: t.Expression) -> t.Const | None:
        """As `constant`, for a value that is not being said."""
        return known_values.worked_out(self, value)

    def number(self, value: t.Expression) -> int | None:
        """The value of an expression, if it is a number that the card or the settings fix."""
        if value.type is not INT:
            return None
        known = self.constant(value)
        if known and isinstance(known.value, int):
            return known.value
        return None

    def always_holds(self, test: t.Expression) -> bool:
        known = self.constant(test)
        return bool(known and known.value)

    def never_holds(self, test: t.Expression) -> bool:
        known = self.constant(test)
        return bool(known and not known.value)

    # ------------------------------------------------------------ words

    def letter(self, span: Span) -> str:
        """A new letter to stand for a number, as in "X damage"."""
        letter = LETTERS[self.letters % len(LETTERS)]
        if self.letters == 1:
            self.awkward(span, "it needs several letters for its numbers, and reads like algebra")
        if self.letters == len(LETTERS):
            self.doubt(span, "there are too many sums here for a card", MOVE_IT)
        self.letters += 1
        return letter

    def finish(self, text: str) -> str:
        """The text with the asides that were waiting for it. Wording one aside may add another."""
        while self.asides:
            aside = self.asides.pop(0)
            text += aside()
        return text


def is_brief(value: t.Expression) -> bool:
    """Whether it is a name or a chain of fields, which can be repeated where something longer becomes "that card"."""
    match value:
        case t.Const() | t.Get():
            return True
        case t.Read(thing=thing, keys=keys):
            return (thing is None or is_brief(thing)) and all(map(is_brief, keys))
        case t.Apply(name=name, arguments=(thing,)) if name in _STEADY:
            return is_brief(thing)
        case t.Call(routine=Routine(role=Role.VALUE), arguments=arguments):
            return len(arguments) < 2 and all(map(is_brief, arguments))
    return False


def _members_in(code: object) -> set[str]:
    return {node.value.name for node in t.walk(code) if isinstance(node, t.Const) and isinstance(node.value, Member)}
