"""Turns each rule of grammar.lark into a syntax node, as the parser reduces it."""

from collections.abc import Callable
from typing import Any

from attrs import define, evolve, frozen
from lark import Token

from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.source import Span


@frozen
class Clause(s.Node):
    """An optional part of a larger rule, found by its rule's name rather than by its position."""

    rule: str
    value: Any


class Malformed(Exception):
    """Something that the grammar lets through and the language does not."""

    def __init__(self, span: Span, message: str, hint: str = "") -> None:
        self.span, self.message, self.hint = span, message, hint


@define
class Parts:
    """What a rule matched: its keywords and punctuation, and its nodes."""

    span: Span
    words: list[str]
    nodes: list[Any]
    clauses: dict[str, Any]

    def __getitem__(self, index: int) -> Any:
        return self.nodes[index] if index < len(self.nodes) else None

    def all(self, *types: type) -> tuple[Any, ...]:
        return tuple(node for node in self.nodes if isinstance(node, types))

    def get(self, clause: str, default: Any = None) -> Any:
        return self.clauses.get(clause, default)


def gather(children: list[Any], leaf: Callable[[Token], s.Node | None], span_of: Callable[[Token], Span]) -> Parts:
    words, nodes, clauses = [], [], {}
    first = last = None
    for child in children:
        if isinstance(child, Token):
            if child.type in ("_NL", "_INDENT", "_DEDENT"):
                continue
            if node := leaf(child):
                nodes.append(node)
            else:
                words.append(child.value)
        elif isinstance(child, Clause):
            clauses[child.rule] = child.value
        else:
            nodes.append(child)
        first, last = first or child, child
    start, end = (span_of(edge) if isinstance(edge, Token) else edge.span for edge in (first, last))  # type: ignore[union-attr]
    return Parts(start if first is last else Span(start.source, start.start, end.end), words, nodes, clauses)


@frozen
class _Flag(s.Node):
    name: s.Name


@frozen
class _Block(s.Node):
    statements: s.Block


def _flags(p: Parts) -> tuple[s.Name, ...]:
    return tuple(flag.name for flag in p.all(_Flag))


def _body(p: Parts) -> s.Block:
    statements: s.Block = p.nodes[-1].statements
    return statements


def _members(p: Parts) -> s.Block:
    return p.all(s.Field, s.Routine, s.Hook, s.Card, s.Broken)


def _each(p: Parts, name: s.Name, items: s.Expr) -> s.Each:
    return s.Each(p.span, name, items, p.get("where"), *p.get("ranking", ("", None)))


def _selection(p: Parts) -> s.Query:
    match p[0]:
        case s.Operator(operator="in", operands=(s.Name() as name, items)):
            return s.Query(p.span, None, (_each(p, name, items),))
    raise Malformed(p[0].span, "a query starts by naming each item", "as in `card in hand where ...`")


def _choice(p: Parts) -> s.Choice:
    if "agree" in p.words or "agrees" in p.words:
        return s.Choice(p.span, "agree", p[0], None, None, p[1], False)
    amount = p[1] if len(p.nodes) == 3 else None
    forms = {"may": "may", "up": "up to", "order": "order", "orders": "order"}
    form = next((forms[word] for word in p.words if word in forms), "exactly" if amount else "one")
    return s.Choice(p.span, form, p[0], amount, p.nodes[-1], p.get("asking"), "secretly" in p.words)


def _create(p: Parts) -> s.Create:
    nodes = [*p.nodes, None] if "of" in p.words else [None, *p.nodes, None]
    return s.Create(p.span, *nodes[:4])  # type: ignore[arg-type]


def _if(p: Parts) -> s.If:
    branches = tuple((test, block.statements) for test, block in zip(p.nodes[::2], p.nodes[1::2], strict=False))
    return s.If(p.span, branches, _body(p) if len(p.nodes) % 2 else ())


def _until(p: Parts) -> s.Until:
    form = "leaves" if "leaves" in p.words else "end next" if p.words[1::2] == ["end", "next"] else p.words[1]
    return s.Until(p.span, form, p[0])


def _routine(p: Parts) -> s.Routine:
    body = () if p.words[0] == "ability" else _body(p) if isinstance(p[1], _Block) else p[1]
    return s.Routine(p.span, p.words[0], p[0], p.get("parameters", ()), p.get("gives"), p.get("says"), body)


def _field(p: Parts) -> s.Field:
    if p.words[0] == "zone":
        return s.Field(p.span, "zone", p[0], s.Type(p[1].span, p[1], None), None, None, _flags(p))
    value = p[1] if "=" in p.words else None
    return s.Field(p.span, "var", p[0], p.get("annotation"), value, p.get("bounds"), _flags(p))


def _extend(p: Parts) -> s.Extend:
    return s.Extend(p.span, s.Name(p.span, "Player") if p.words[0] == "each" else p[0], _members(p))


def _setting(p: Parts) -> s.Setting:
    return s.Setting(p.span, s.Name(p[0].span, p[0].text) if isinstance(p[0], s.String) else p[0], p[1])


def _command(p: Parts) -> s.Command:
    return s.Command(p.span, p.words[0], tuple(p.nodes))


def _operator(p: Parts) -> s.Operator:
    return s.Operator(p.span, " ".join(p.words), tuple(p.nodes))


def _prefixed(p: Parts) -> s.Operator:
    return s.Operator(p.span, p.words[0], tuple(p.nodes))


def _clause(rule: str, value: Callable[[Parts], Any] = lambda p: p[0]) -> Callable[[Parts], Clause]:
    return lambda p: Clause(p.span, rule, value(p))


RULES: dict[str, Callable[[Parts], s.Node]] = {
    **{
        rule: _clause(rule)
        for rule in ("says", "gives", "bounds", "annotation", "assuming", "guard", "asking", "where")
    },
    **dict.fromkeys(("move", "shuffle", "show", "destroy", "log", "step"), _command),
    **dict.fromkeys(("binary", "unary", "in_play", "cast"), _operator),
    **dict.fromkeys(("conditional", "end_of", "during", "the", "random"), _prefixed),
    **dict.fromkeys(("number", "string", "name", "hole"), lambda p: p[0]),
    **dict.fromkeys(("routine", "ability", "on"), _routine),
    **dict.fromkeys(("setting", "named"), _setting),
    "parameters": _clause("parameters", lambda p: tuple(p.nodes)),
    "arguments": _clause("arguments", lambda p: tuple(p.nodes)),
    "moment": _clause("moment", lambda p: (p.words[0], p[0])),
    "ranking": _clause("ranking", lambda p: ("sorted" if "sorted" in p.words else p.words[1], p[0])),
    "afterwards": _clause("afterwards", _body),
    "flag": lambda p: _Flag(p.span, p[0] or s.Name(p.span, "in play")),
    "block": lambda p: _Block(p.span, tuple(p.nodes)),
    "broken": lambda p: s.Broken(p.span),
    # Declarations
    "replace": lambda p: s.Replace(p.span, p[0]),
    "import_": lambda p: s.Import(p.span, p[0]),
    "sheet": lambda p: s.Sheet(p.span, p[0] if "of" in p.words else None, p.nodes[-1]),
    "game": lambda p: s.Game(p.span, p[0], p[1].value, p.nodes[-2].value, _body(p)),
    "ending": lambda p: s.Ending(p.span, p[0], p.get("says")),
    "param": lambda p: s.Param(p.span, p[0], p.get("annotation"), tuple(p.nodes[1:]), p.get("bounds"), p.get("says")),
    "enum": lambda p: s.Enum(p.span, p[0], tuple(p.nodes[1:]), False),
    "extend_enum": lambda p: s.Enum(p.span, p[0], tuple(p.nodes[1:]), True),
    "grid": lambda p: s.Grid(p.span, p[0], p[1], p[2].value, p[3].value, _flags(p)),
    "deck": lambda p: s.Deck(p.span, p[0], p[1], p[2] if "from" in p.words else None, p.all(s.Entry)),
    "entry": lambda p: s.Entry(p.span, p[0].value if p.words else 1, p.nodes[-1]),
    "legal": lambda p: s.Legal(p.span, p[0], " ".join(p.words[:-1]), p[1]),
    "style": lambda p: s.Style(p.span, p[0], p.all(s.Setting)),
    "metric": lambda p: s.Metric(p.span, p[0], p.get("says"), p[1]),
    "invariant": lambda p: s.Invariant(
        p.span, p[0], p.get("assuming"), p.get("moment", [""])[0], p.get("moment", [None])[-1], p[1]
    ),
    "test": lambda p: s.Test(p.span, p[0], p.all(s.Setting), tuple(p.nodes[1 + len(p.all(s.Setting)) :])),
    "parameter": lambda p: s.Parameter(p.span, p[0], p[1], "none" in p.words),
    "type": lambda p: s.Type(p.span, p[0], p[1]),
    "kind": lambda p: s.Kind(p.span, p[0], p[1] if "is" in p.words else None, p.get("says"), _members(p)),
    "card": lambda p: s.Card(p.span, p[0], p[1], p.all(s.Each), _members(p)),
    "extend": _extend,
    "printed": lambda p: s.Field(p.span, "printed", p[0], p.get("annotation"), p[1]),
    "field": _field,
    # Hooks
    "hook": lambda p: s.Hook(p.span, p.words[0], p[0], (p[1],) if p.words[0] == "modify" else _body(p)),
    "change": lambda p: s.Command(p.span, " ".join(p.words), (p[0],)),
    "pattern": lambda p: s.Pattern(p.span, p[0], tuple(p.nodes[1:]), p.get("guard")),
    "lasting": lambda p: s.Lasting(
        p.span, "once" in p.words, next(iter(p.all(s.Until)), None), p.all(s.Hook), p.get("afterwards", ())
    ),
    "until": _until,
    # Statements
    "let": lambda p: s.Let(p.span, p[0], p.get("annotation"), p[1], p.words[0] == "var"),
    "assign": lambda p: s.Assign(p.span, p[0], p.words[0], p[1]),
    "do": lambda p: s.Command(p.span, "do", (p[0],)),
    "end": lambda p: s.Command(p.span, " ".join(["end", *p.words[3:4]]), tuple(p.nodes)),
    "jump": lambda p: s.Command(p.span, " ".join(p.words), tuple(p.nodes)),
    "if_": _if,
    "loop": lambda p: s.Loop(p.span, (p.words or ["for"])[0], p[0] if len(p.nodes) > 1 else None, _body(p)),
    "at_once": lambda p: s.AtOnce(p.span, _body(p)),
    "menu": lambda p: s.Menu(p.span, p[0], p[1] if isinstance(p[1], s.String) else None, p.all(s.Option)),
    "option": lambda p: s.Option(p.span, p[0], p.all(s.Each), p.get("guard"), _body(p)),
    # Expressions
    "choice": _choice,
    "create": _create,
    "mapping": lambda p: s.Query(p.span, p[0], tuple(p.nodes[1:])),
    "selection": _selection,
    "each": lambda p: _each(p, p[0], p[1]),
    "every": lambda p: s.Every(p.span, p[0], "printed" in p.words),
    "every_in": lambda p: evolve(p[0], span=p.span, within=p[1]),
    "attribute": lambda p: s.Attribute(p.span, p[0], p[1]),
    "method": lambda p: s.Call(p.span, p[0], p[1], p.get("arguments")),
    "call": lambda p: s.Call(p.span, None, p[0], p.get("arguments")),
    "index": lambda p: s.Index(p.span, p[0], tuple(p.nodes[1:])),
    "list_": lambda p: s.ListOf(p.span, tuple(p.nodes)),
    "group": lambda p: s.Operator(p.span, "()", (p[0],)),
}
