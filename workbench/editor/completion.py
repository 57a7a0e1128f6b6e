"""What could be typed next.

The line being typed rarely parses, so it is read here as text, against what the checker made of the rest.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from attrs import frozen

from rulebender.dsl.checking.styles import HINTS
from rulebender.dsl.parsing.parser import GRAMMAR
from rulebender.dsl.program import (
    UNKNOWN,
    Declared,
    Design,
    Enum,
    Field,
    Kind,
    ListOf,
    Local,
    Param,
    Program,
    Role,
    Routine,
    Type,
    ZoneOf,
    fits,
)
from rulebender.dsl.program.builtins import BUILTINS
from rulebender.dsl.program.strategies import BuiltInPlayer
from rulebender.workbench.editor.descriptions import signature
from rulebender.workbench.editor.lookup import declarations, locals_in

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_CARD_HEADING = re.compile(rf"\s*(?:replace +)?(?P<kind>[A-Z]\w*) *(?P<name>{_STRING})")
_KIND_HEADING = re.compile(r"(?:kind|extend) +(\w+)")
_BEFORE_A_ROUTINE = re.compile(
    r'\b(before|after|instead of|during|(?:end|start) of(?: next)?|modify|(?:offer|forbid|prefer|avoid) "" in) +$'
)
_BEFORE_A_COMPARED_VALUE = re.compile(r"(.*?) *(?:[=!]?=|\bis(?: not)? ) *$")
_BEFORE_A_HINT = re.compile(r"style +\w+ *:(?:[^][()]*,)? *")
_TYPED_PARAMETER = re.compile(r"(\w+): *([A-Z]\w*)")
_WORDS_OUTSIDE_THE_GRAMMAR = ("true", "false", "none", "empty", "original", "players", "asked", "reported")
_WORDS_THAT_START_A_CARDS_LINE = ("on", "before", "after", "instead of", "modify", "var", "zone", "ability")
_LONGEST_CHAIN = 200
_BRACKETS = "0"  # stands for `[...]` in a chain, where it cannot be a name


@frozen
class Suggestion:
    word: str
    detail: str = ""
    declared: Declared | None = None


@cache
def keywords() -> list[str]:
    without_comments = re.sub(r"(?m)(^|\s)//.*", "", GRAMMAR.read_text(encoding="utf-8"))
    in_the_grammar = re.findall(r'"([a-z]+)"', without_comments)
    return sorted({*in_the_grammar, *_WORDS_OUTSIDE_THE_GRAMMAR})


def suggest(program: Program, path: str, before: str) -> tuple[str, list[Suggestion]]:
    """From the text `before` the cursor: the start of a word, and what could stand there, likeliest first."""
    line = re.sub(_STRING, '""', before.rpartition("\n")[2])
    code = line.replace('""', "")  # a quote that is left opens a text that the cursor is in
    is_in_a_comment = "#" in code.partition('"')[0]
    if is_in_a_comment:
        return "", []
    is_in_a_gap = re.search(r"\{[^}]*$", code)
    if '"' in code and not is_in_a_gap:
        typed = code.rpartition('"')[2]
        if line.startswith("import"):
            return typed, [Suggestion(name, "bundled game") for name in program.files.games]
        return typed, _suggested(program.designs.values())
    typed = re.split(r"\W", line)[-1]
    first_of_each: dict[str, Suggestion] = {}
    for suggestion in _Cursor(program, path, before).suggestions(line.removesuffix(typed)):
        first_of_each.setdefault(suggestion.word, suggestion)
    return typed, list(first_of_each.values())


def _suggested(things: Iterable[Declared]) -> list[Suggestion]:
    return [Suggestion(declared.name, signature(declared), declared) for declared in things if declared.name]


class _Cursor:
    """What is known at a place in a script: the blocks around it, the kind that they declare, and the locals."""

    def __init__(self, program: Program, path: str, before: str) -> None:
        self._program = program
        *above, line = before.split("\n")
        self._headings = list(_headings(above, line))
        self._kind = next(filter(None, map(self._kind_declared_by, (line, *self._headings))), None)
        start = len(before) - len(line)  # of the top-level declaration
        if self._headings:
            start = before.rfind(f"\n{self._headings[-1]}") + 1
        near = [local for local in locals_in(program, path) if start <= local.span.start <= len(before)]
        self._locals = {local.name: local for local in sorted(near, key=lambda local: local.span.start)}
        # What the line itself names is not known to the checker yet.
        self._written: dict[str, Type] = {}
        for name, kind in _TYPED_PARAMETER.findall(line):
            if kind in program.kinds:
                self._written[name] = program.kinds[kind]
        if self._kind:
            self._written |= {"self": self._kind, "you": program.kinds["Player"]}

    def _kind_declared_by(self, heading: str) -> Kind | None:
        kinds = self._program.kinds
        if card := _CARD_HEADING.match(heading):
            design = self._program.designs.get(card["name"][1:-1])
            return design.kind if design else kinds.get(card["kind"])
        if kind := _KIND_HEADING.match(heading):
            return kinds.get(kind[1])
        if heading.startswith("each player"):
            return kinds.get("Player")
        return None

    def suggestions(self, line: str) -> list[Suggestion]:
        """`line` runs up to the start of the word that is being typed."""
        program = self._program
        if not program.kinds:  # the checker got nowhere
            return [Suggestion(word) for word in keywords()]
        if _BEFORE_A_HINT.fullmatch(line):
            return [Suggestion(hint, "style hint") for hint in HINTS]
        if line.endswith(".") and not line.endswith(".."):
            return self._after_a_dot(self._type_of(line[:-1]))
        if hook := _BEFORE_A_ROUTINE.search(line):
            wants_a_value = hook[1] == "modify"
            return _suggested(it for it in program.routines.values() if (it.role is Role.VALUE) == wants_a_value)
        if self._kind and re.fullmatch(r"\s+on +", line):
            return _suggested(ability for kind in self._kind.lineage() for ability in kind.abilities.values())
        if re.search(r"\bend with +$", line):
            return _suggested(program.enums["Ending"].members.values())
        if re.search(r"\botherwise play as +$", line):
            strategies = _suggested(strategy.routine for strategy in program.strategies.values())
            return [*strategies, *(Suggestion(player.value, "built-in player") for player in BuiltInPlayer)]
        return self._anywhere_else(line)

    def _anywhere_else(self, line: str) -> list[Suggestion]:
        compared = _BEFORE_A_COMPARED_VALUE.search(line)
        wanted = self._type_of(compared[1]) if compared else UNKNOWN
        members = _suggested(wanted.members.values()) if isinstance(wanted, Enum) else []
        own_fields = _suggested(self._kind.all_fields()) if self._kind else []
        is_directly_in_a_card = self._headings and self._kind_declared_by(self._headings[0])
        if is_directly_in_a_card and not line.strip():
            starts = map(Suggestion, _WORDS_THAT_START_A_CARDS_LINE)
            return [*own_fields, *starts, *_suggested(self._program.kinds.values())]
        if is_directly_in_a_card and members and re.fullmatch(r"\s*\w+ *= *", line):
            return members
        return [
            *members,
            *_suggested(self._locals.values()),
            *map(Suggestion, self._written),
            *own_fields,
            *_suggested(filter(_stands_alone, declarations(self._program))),
            *(Suggestion(builtin.name, builtin.help) for builtin in BUILTINS.values()),
            *map(Suggestion, keywords()),
        ]

    def _after_a_dot(self, type_: Type) -> list[Suggestion]:
        """Where the type cannot be told, it is what any kind has."""
        if isinstance(type_, Kind):
            kinds = list(type_.lineage())
        elif type_ is UNKNOWN:
            kinds = self._program.all_kinds()
        else:
            return []
        fields: list[Declared] = [field for kind in kinds for field in kind.fields.values()]
        abilities = [ability for kind in kinds for ability in kind.abilities.values()]
        values = [routine for routine in self._program.routines.values() if _reads_like_a_field(routine, type_)]
        lone_parameters = {(kind.name,) for kind in kinds}
        builtins = [builtin for builtin in BUILTINS.values() if builtin.parameters in lone_parameters]
        return _suggested([*fields, *abilities, *values]) + [Suggestion(it.name, it.help) for it in builtins]

    def _type_of(self, text: str) -> Type:
        """The type of the chain of names, such as `foe(you).active`, that ends the text."""
        without_arguments = re.sub(r"\([^()]*\)", "", text[-_LONGEST_CHAIN:])
        chain = re.split(r"[^\w.]", re.sub(r"\[[^][]*\]", f".{_BRACKETS}", without_arguments))[-1]
        first, *rest = chain.split(".")
        type_ = self._type_of_name(first)
        for word in rest:
            type_ = self._type_after_dot(type_, word)
        return type_

    def _type_of_name(self, name: str) -> Type:
        if name in self._written:
            return self._written[name]
        if self._kind and (own := self._kind.find(name)):
            return own.type
        program = self._program
        for names in (self._locals, program.kinds["Game"].fields, program.params, program.routines):
            if name in names:
                return _type_given_by(names[name])
        return UNKNOWN

    def _type_after_dot(self, type_: Type, word: str) -> Type:
        program = self._program
        if word == _BRACKETS:  # they give an item of a list, or one value of a field with keys
            return type_.item if isinstance(type_, ListOf | ZoneOf) else type_
        if word in BUILTINS and BUILTINS[word].gives in program.kinds:
            return program.kinds[BUILTINS[word].gives]
        field = type_.find(word) if isinstance(type_, Kind) else None
        return _type_given_by(field or program.routines.get(word))


def _stands_alone(declared: Declared) -> bool:
    """Whether its bare name means something in any code."""
    match declared:
        case Field():
            return declared.kind.name == "Game"
        case Routine():
            return declared.role not in (Role.ABILITY, Role.STRATEGY)
    return not isinstance(declared, Design)


def _reads_like_a_field(routine: Routine, type_: Type) -> bool:
    return routine.role is Role.VALUE and len(routine.parameters) == 1 and fits(type_, routine.parameters[0].type)


def _type_given_by(declared: Declared | None) -> Type:
    if isinstance(declared, Routine):
        return declared.result
    if isinstance(declared, Local | Field | Param):
        return declared.type
    return UNKNOWN


def _headings(above: list[str], line: str) -> Iterator[str]:
    """The lines that open the blocks around a line, innermost first."""
    depth = _indent(line)
    for earlier in reversed(above):
        if not depth:
            return
        is_code = earlier.strip() and not earlier.lstrip().startswith("#")
        if is_code and _indent(earlier) < depth:
            depth = _indent(earlier)
            yield earlier


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
