"""What could be typed next.

The line being typed rarely parses, so it is read here as text, against what the checker made of the rest.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from attrs import frozen

from rulebender.dsl.parsing.parser import GRAMMAR
from rulebender.dsl.program import (
    UNKNOWN,
    Declared,
    Design,
    Enum,
    Field,
    Kind,
    Local,
    Param,
    Program,
    Routine,
    Type,
    fits,
)
from rulebender.dsl.program.builtins import BUILTINS
from rulebender.workbench.editor.lookup import declarations, locals_in, signature

_STRING = r'"(?:[^"\\\n]|\\.)*"'


@frozen
class Suggestion:
    word: str
    detail: str = ""
    declared: Declared | None = None


@cache
def keywords() -> list[str]:
    rules = re.sub(r"(?m)(^|\s)//.*", "", GRAMMAR.read_text(encoding="utf-8"))
    return sorted({*re.findall(r'"([a-z]+)"', rules), "move", "true", "false", "none", "empty", "original", "players"})


def suggest(program: Program, path: str, before: str) -> tuple[str, list[Suggestion]]:
    """From the text `before` the cursor: the start of a word, and what could stand there, likeliest first."""
    line = re.sub(_STRING, '""', before.rpartition("\n")[2])
    rest = line.replace('""', "")
    if "#" in rest.partition('"')[0]:
        return "", []
    if '"' in rest and not re.search(r"\{[^}]*$", rest):
        typed = rest.rpartition('"')[2]
        if line.startswith("import"):
            return typed, [Suggestion(name, "bundled game") for name in program.files.games]
        return typed, _of(program.designs.values())
    typed = re.split(r"\W", line)[-1]
    found = _Place(program, path, before).suggestions(line.removesuffix(typed))
    return typed, list({suggestion.word: suggestion for suggestion in reversed(found)}.values())[::-1]


def _of(things: Iterable[Declared]) -> list[Suggestion]:
    return [Suggestion(declared.name, signature(declared), declared) for declared in things if declared.name]


class _Place:
    def __init__(self, program: Program, path: str, before: str) -> None:
        self.program = program
        *above, line = before.split("\n")
        self.headings = list(_headings(above, line))
        start = before.rfind(f"\n{self.headings[-1]}") + 1 if self.headings else len(before) - len(line)
        self.kind = next((kind for heading in (line, *self.headings) if (kind := self._declared_by(heading))), None)
        near = (local for local in locals_in(program, path) if start <= local.span.start <= len(before))
        self.locals = {local.name: local for local in sorted(near, key=lambda local: local.span.start)}
        # What the line itself names is not known to the checker yet.
        self.written: dict[str, Type] = {
            name: program.kinds[kind] for name, kind in re.findall(r"(\w+): *([A-Z]\w*)", line) if kind in program.kinds
        }
        if self.kind:
            self.written |= {"self": self.kind, "you": program.kinds["Player"]}

    def _declared_by(self, heading: str) -> Kind | None:
        kinds = self.program.kinds
        if match := re.match(rf"\s*(?:replace +)?([A-Z]\w*) *({_STRING})", heading):
            design = self.program.designs.get(match[2][1:-1])
            return design.kind if design else kinds.get(match[1])
        if match := re.match(r"(?:kind|extend) +(\w+)", heading):
            return kinds.get(match[1])
        return kinds.get("Player") if heading.startswith("each player") else None

    def suggestions(self, line: str) -> list[Suggestion]:
        program = self.program
        if not program.kinds:
            return [Suggestion(word) for word in keywords()]
        if line.endswith(".") and not line.endswith(".."):
            return self._members(self._type_of(line[:-1]))
        if match := re.search(r"\b(before|after|instead of|during|(?:end|start) of(?: next)?|modify) +$", line):
            return _of(r for r in program.routines.values() if (r.role == "value") == (match[1] == "modify"))
        if re.fullmatch(r"\s+on +", line) and self.kind:
            return _of(ability for kind in self.kind.lineage() for ability in kind.abilities.values())
        if re.search(r"\bend with +$", line):
            return _of(program.enums["Ending"].members.values())
        compared = re.search(r"(.*?) *(?:[=!]?=|\bis(?: not)? ) *$", line)
        wanted = self._type_of(compared[1]) if compared else UNKNOWN
        members = _of(wanted.members.values()) if isinstance(wanted, Enum) else []
        own = _of(self.kind.all_fields()) if self.kind else []
        if self.headings and self._declared_by(self.headings[0]):
            if not line.strip():
                starts = ("on", "before", "after", "instead of", "modify", "var", "zone", "ability")
                return [*own, *map(Suggestion, starts), *_of(program.kinds.values())]
            if members and re.fullmatch(r"\s*\w+ *= *", line):
                return members
        return [
            *members,
            *_of(self.locals.values()),
            *map(Suggestion, self.written),
            *own,
            *_of(declared for declared in declarations(program) if self._is_bare(declared)),
            *(Suggestion(builtin.name, builtin.help) for builtin in BUILTINS.values()),
            *map(Suggestion, keywords()),
        ]

    def _is_bare(self, declared: Declared) -> bool:
        if isinstance(declared, Field):
            return declared.kind.name == "Game"
        return not isinstance(declared, Design) and not (isinstance(declared, Routine) and declared.role == "ability")

    def _members(self, type_: Type) -> list[Suggestion]:
        """What can follow a dot. Where the type cannot be told, that is what any kind has."""
        program = self.program
        kinds = list(type_.lineage()) if isinstance(type_, Kind) else program.all_kinds() * (type_ is UNKNOWN)
        values = (r for r in program.routines.values() if r.role == "value" and len(r.parameters) == 1)
        alone = {(kind.name,) for kind in kinds}
        return [
            *_of(field for kind in kinds for field in kind.fields.values()),
            *_of(ability for kind in kinds for ability in kind.abilities.values()),
            *_of(value for value in values if kinds and fits(type_, value.parameters[0].type)),
            *(Suggestion(b.name, b.help) for b in BUILTINS.values() if b.parameters in alone),
        ]

    def _type_of(self, text: str) -> Type:
        """The type of the chain of names, such as `foe(you).active`, that ends the text."""
        chain = re.search(r"[\w.]*$", re.sub(r"\([^()]*\)", "", text[-200:]))
        first, *rest = chain[0].split(".") if chain else [""]
        program = self.program
        bare = (self.locals, program.kinds["Game"].fields, program.params, program.routines)
        own = self.kind and self.kind.find(first)
        type_ = self.written.get(first) or _result(
            own or next((names[first] for names in bare if first in names), None)
        )
        for word in rest:
            field = type_.find(word) if isinstance(type_, Kind) else None
            builtin = program.kinds.get(BUILTINS[word].gives) if word in BUILTINS else None
            type_ = builtin or _result(field or program.routines.get(word))
        return type_


def _result(declared: Declared | None) -> Type:
    if isinstance(declared, Routine):
        return declared.result
    return declared.type if isinstance(declared, Local | Field | Param) else UNKNOWN


def _headings(above: list[str], line: str) -> Iterator[str]:
    """The lines that open the blocks around a line, innermost first."""
    depth = len(line) - len(line.lstrip())
    for earlier in reversed(above):
        if not depth:
            return
        if earlier.strip()[:1] not in ("", "#") and (margin := len(earlier) - len(earlier.lstrip())) < depth:
            depth = margin
            yield earlier
