"""The few places where a word of the language wins over a script's own name.

Any word can be declared as a name. But where a line makes sense both ways, as `destroy(card)` does in a script with an
effect called `destroy`, it means what the language means by it. The name is not refused, since it may be used only
where it is safe. Instead, an error on such a line says what has happened, and so does a warning at the declaration if
the mistake could pass in silence.
"""

import re
from collections.abc import Iterator

from attrs import evolve, frozen

from rulebender.dsl.diagnostics import Diagnostic, Severity
from rulebender.dsl.program import Deck, Field, Grid, Local, Member, Param, Program, Role, Routine, tree as t
from rulebender.dsl.program.program import code_of
from rulebender.dsl.source import Span

_Named = Local | Field | Param | Grid | Deck | Member | Routine
_TEXT_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|#.*')


@frozen
class _Taken:
    """On a line that matches `use`, the word is the language's own, whatever the script has declared of these `sorts`.

    Each `WORD` stands for the word. It is `silent` if such a line may well have no error.
    """

    words: str
    sorts: tuple[type, ...]
    use: str
    reason: str
    silent: bool = False


_ANY = (Local, Field, Param, Grid, Deck, Member, Routine)
_BARE = r"(?<![.\w])WORD\b"
_OPENS_LINE = r"(^|:)\s*WORD"
_TAKEN = (
    _Taken("true false none", (Local, Field, Routine), _BARE, "`WORD` by itself is the built-in value", silent=True),
    _Taken("players ending", (Member, Routine), _BARE, "`WORD` by itself is the game's own"),
    _Taken("original", (Member, Routine), _BARE, "`original` is the code that was replaced"),
    _Taken("empty", _ANY, r"(\bis|\bis not|[=!]=) *empty\b", "`is empty` asks about a list"),
    _Taken("not", _ANY, rf"(?<!is ){_BARE}", "`not` turns round whatever follows it"),
    _Taken("if while repeat", _ANY, rf"{_OPENS_LINE} +chooses?:", "a line that starts with `WORD` is a statement"),
    _Taken("expect", (Routine,), rf"{_OPENS_LINE} *\(", "in a test, `expect` starts an expectation"),
    _Taken(
        "show shuffle destroy return break expire",
        (Routine,),
        rf"{_OPENS_LINE}\b",
        "a line that starts with `WORD` is the built-in statement",
        silent=True,
    ),
)
_BY_WORD = {word: taken for taken in _TAKEN for word in taken.words.split()}


def explained(errors: list[Diagnostic], program: Program) -> list[Diagnostic]:
    """The errors, with the cause as the hint of each that a taken word may have led to."""
    if not errors:
        return errors
    words = {declared.name for declared in _clashing(program)}
    return [_explained(error, words) for error in errors]


def _explained(error: Diagnostic, words: set[str]) -> Diagnostic:
    if not error.span:
        return error
    for word in sorted(words):
        line, _ = error.span.source.locate(error.span.start)
        code = _TEXT_OR_COMMENT.sub('""', error.span.source.line(line))
        if re.search(_BY_WORD[word].use.replace("WORD", word), code):
            return evolve(error, hint="; ".join(filter(None, [error.hint, _advice(word)])))
    return error


def warnings(program: Program) -> Iterator[Diagnostic]:
    for declared in _clashing(program):
        if declared.span and _BY_WORD[declared.name].silent and not _is_called_safely(declared):
            message = f"`{declared.name}` is also a word of the language"
            yield Diagnostic(_name_in(declared.span, declared.name), message, _advice(declared.name), Severity.WARNING)


def _is_called_safely(declared: _Named) -> bool:
    """Whether no call of it can be taken for a statement: it is a value, or has too many arguments or too few."""
    if not isinstance(declared, Routine):
        return False
    if declared.name in ("true", "false", "none"):
        return bool(declared.parameters)
    mistakable = {"return": (0, 1), "break": (0,), "expire": (0,)}.get(declared.name, (1,))
    return declared.role is Role.VALUE or len(declared.parameters) not in mistakable


def _advice(word: str) -> str:
    return f"{_BY_WORD[word].reason.replace('WORD', word)}, so give your `{word}` another name"


def _name_in(span: Span, name: str) -> Span:
    found = re.search(rf"\b{name}\b", span.text)
    return Span(span.source, span.start + found.start(), span.start + found.end()) if found else span


def _clashing(program: Program) -> list[_Named]:
    found = (declared for declared in _declared(program) if declared.name in _BY_WORD)
    return [declared for declared in dict.fromkeys(found) if isinstance(declared, _BY_WORD[declared.name].sorts)]


def _declared(program: Program) -> Iterator[_Named]:
    yield from program.params.values()
    yield from program.grids.values()
    yield from program.decks.values()
    yield from program.routines.values()
    for enum in program.enums.values():
        yield from enum.members.values()
    for kind in program.all_kinds():
        yield from kind.fields.values()
    for test in program.tests.values():
        yield from test.names()
    for routine, nodes in code_of(program).items():
        yield from t.locals_among(routine, nodes)
