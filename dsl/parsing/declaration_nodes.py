"""Builds the nodes of declarations, with a function for each rule of grammar.lark, in the grammar's order."""

from attrs import evolve, frozen

from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.rule_parts import Body, Builders, Clause, Parts
from rulebender.dsl.parsing.tags import SETTER_PREFIX, FieldRole, Legality, Moment, Ranking, Responder, Role

builders = Builders()
builders.add_clauses("says", "gives", "bounds", "annotation", "assuming", "written_in", "when_asked", "encoding")


@builders.of("replace")
def _replace(parts: Parts) -> s.Replace:
    return s.Replace(parts.span, parts.first)


@builders.of("import_")
def _import(parts: Parts) -> s.Import:
    return s.Import(parts.span, parts.first)


@builders.of("sheet")
def _sheet(parts: Parts) -> s.Sheet:
    kind = parts.first if "of" in parts.words else None
    (path,) = parts.all(s.String)
    return s.Sheet(parts.span, kind, path, parts.clause("encoding"), parts.all(s.Column))


@builders.of("column")
def _column(parts: Parts) -> s.Column:
    heading, meaning = parts.padded(2)
    return s.Column(parts.span, heading, meaning)


@builders.of("game")
def _game(parts: Parts) -> s.Game:
    seats = parts.all(s.Number)
    return s.Game(parts.span, parts.first, fewest=seats[0].value, most=seats[-1].value, body=parts.body)


@builders.of("ending")
def _ending(parts: Parts) -> s.Ending:
    return s.Ending(parts.span, parts.first, parts.clause("says"))


@builders.of("param")
def _param(parts: Parts) -> s.Param:
    name, *values = parts.nodes
    type_ = parts.clause("annotation")
    return s.Param(parts.span, name, type_, tuple(values), parts.clause("bounds"), parts.clause("says"))


@builders.of("enum", "extend_enum")
def _enum(parts: Parts) -> s.Enum:
    name, *members = parts.nodes
    return s.Enum(parts.span, name, tuple(members), extends=parts.keyword == "extend")


@builders.of("grid")
def _grid(parts: Parts) -> s.Grid:
    name, kind, columns, rows, *_ = parts.nodes
    return s.Grid(parts.span, name, kind, columns.value, rows.value, _flags(parts))


@builders.of("deck")
def _deck(parts: Parts) -> s.Deck:
    name, kind, *_ = parts.nodes
    path = parts.last if "from" in parts.words else None
    return s.Deck(parts.span, name, kind, path, parts.all(s.Entry))


@builders.of("entry")
def _entry(parts: Parts) -> s.Entry:
    copies = parts.first.value if "of" in parts.words else 1
    return s.Entry(parts.span, copies, name=parts.last)


@builders.of("legal")
def _legal(parts: Parts) -> s.Legal:
    name, condition = parts.nodes
    form = Legality.DECK if "deck" in parts.words else Legality(parts.keyword)
    return s.Legal(parts.span, name, form, condition)


@builders.of("style")
def _style(parts: Parts) -> s.Style:
    return s.Style(parts.span, parts.first, parts.all(s.Setting))


@builders.of("setting", "named")
def _setting(parts: Parts) -> s.Setting:
    name, value = parts.nodes
    if isinstance(name, s.String):
        name = s.Name(name.span, name.text)
    return s.Setting(parts.span, name, value)


@builders.of("metric")
def _metric(parts: Parts) -> s.Metric:
    name, value = parts.nodes
    return s.Metric(parts.span, name, parts.clause("says"), value)


@builders.of("invariant")
def _invariant(parts: Parts) -> s.Invariant:
    name, condition = parts.nodes
    moment, pattern = parts.clause("moment", (Moment.ALWAYS, None))
    return s.Invariant(parts.span, name, parts.clause("assuming"), moment, pattern, condition)


@builders.of("moment")
def _moment(parts: Parts) -> Clause:
    return Clause(parts.span, "moment", (Moment(parts.keyword), parts.first))


@builders.of("routine", "ability", "on")
def _routine(parts: Parts) -> s.Routine:
    name, body = parts.padded(2)
    if body is None:
        body = ()
    elif isinstance(body, Body):
        body = body.statements
    parameters = parts.clause("parameters", ())
    return s.Routine(
        parts.span, Role(parts.keyword), name, parameters, parts.clause("gives"), parts.clause("says"), body
    )


@builders.of("setter")
def _setter(parts: Parts) -> s.Routine:
    routine = _routine(parts)
    return evolve(routine, name=evolve(routine.name, name=SETTER_PREFIX + routine.name.name))


@builders.of("parameters")
def _parameters(parts: Parts) -> Clause:
    return Clause(parts.span, "parameters", tuple(parts.nodes))


@builders.of("parameter")
def _parameter(parts: Parts) -> s.Parameter:
    name, type_ = parts.nodes
    return s.Parameter(parts.span, name, type_, optional="none" in parts.words)


@builders.of("type")
def _type(parts: Parts) -> s.Type:
    name, item = parts.padded(2)
    return s.Type(parts.span, name, item)


@frozen
class _Flag(s.Node):
    """A word after a comma, such as `private`. The wrapping tells it from the other names of a declaration."""

    name: s.Name


@builders.of("flag")
def _flag(parts: Parts) -> _Flag:
    match parts.all(s.Name):
        case (only,):
            name = only
        case (first, last):
            joint = "to" if "to" in parts.words else "from"
            name = s.Name(parts.span, f"{first.name} {joint} {last.name}")
        case _:
            name = s.Name(parts.span, "in play")
    return _Flag(parts.span, name)


def _flags(parts: Parts) -> tuple[s.Name, ...]:
    return tuple(flag.name for flag in parts.all(_Flag))


# ---------------------------------------------------------------- kinds and cards


def _members(parts: Parts) -> s.Members:
    return parts.all(s.Field, s.Routine, s.Hook, s.Card, s.Broken)


@builders.of("kind")
def _kind(parts: Parts) -> s.Kind:
    name, parent = parts.padded(2)
    if "is" not in parts.words:
        parent = None
    return s.Kind(parts.span, name, parent, parts.clause("says"), _members(parts))


@builders.of("card")
def _card(parts: Parts) -> s.Card:
    kind, name, *_ = parts.nodes
    return s.Card(parts.span, kind, name, parts.all(s.Each), _members(parts))


@builders.of("extend")
def _extend(parts: Parts) -> s.Extend:
    """`each player:` is short for `extend Player:`."""
    kind = s.Name(parts.span, "Player") if parts.keyword == "each" else parts.first
    return s.Extend(parts.span, kind, _members(parts))


@builders.of("printed")
def _printed(parts: Parts) -> s.Field:
    name, value = parts.padded(2)
    return s.Field(parts.span, FieldRole.PRINTED, name, parts.clause("annotation"), value)


@builders.of("field")
def _field(parts: Parts) -> s.Field:
    if parts.keyword == "zone":
        name, kind, *_ = parts.nodes
        return s.Field(parts.span, FieldRole.ZONE, name, s.Type(kind.span, kind, None), None, flags=_flags(parts))
    name, value = parts.padded(2)
    if "=" not in parts.words:
        value = None
    type_ = parts.clause("annotation")
    keys = parts.clause("keys", ())
    return s.Field(parts.span, FieldRole.VAR, name, type_, value, parts.clause("bounds"), _flags(parts), keys)


@builders.of("keys")
def _keys(parts: Parts) -> Clause:
    return Clause(parts.span, "keys", tuple(parts.nodes))


# ---------------------------------------------------------------- strategies


@builders.of("strategy")
def _strategy(parts: Parts) -> s.Strategy:
    otherwise = next(iter(parts.all(s.Otherwise)), None)
    preferences = parts.all(s.Preference)
    return s.Strategy(parts.span, parts.first, parts.all(s.Setting), parts.clause("says"), preferences, otherwise)


@builders.of("preference")
def _preference(parts: Parts) -> s.Preference:
    ranking, key = parts.clause("ranking", (Ranking.NONE, None))
    return s.Preference(
        parts.span,
        avoids=parts.keyword == "avoid",
        label=parts.first,
        place=parts.clause("written_in"),
        prompt=parts.clause("when_asked"),
        condition=parts.clause("guard"),
        ranking=ranking,
        key=key,
    )


@builders.of("otherwise")
def _otherwise(parts: Parts) -> s.Otherwise:
    name, *arguments = parts.nodes
    return s.Otherwise(parts.span, name, tuple(arguments))


# ---------------------------------------------------------------- tests


@builders.of("test")
def _test(parts: Parts) -> s.Test:
    name, *rest = parts.nodes
    lines = tuple(node for node in rest if not isinstance(node, s.Setting | s.AnySetting))
    return s.Test(parts.span, name, parts.all(s.Setting, s.AnySetting), lines)


@builders.of("step")
def _step(parts: Parts) -> s.Expect | s.Check | s.Answers:
    if parts.keyword == "check":
        return s.Check(parts.span, parts.first)
    if parts.keyword == "expect":
        return s.Expect(parts.span, parts.first)
    return s.Answers(parts.span, Responder(parts.keyword), tuple(parts.nodes))


@builders.of("any_answer")
def _any_answer(parts: Parts) -> s.AnyAnswer:
    return s.AnyAnswer(parts.span)


@builders.of("any_setting")
def _any_setting(parts: Parts) -> s.AnySetting:
    return s.AnySetting(parts.span, parts.first)


@builders.of("for_any")
def _for_any(parts: Parts) -> s.ForAny:
    return s.ForAny(parts.span, parts.all(s.Each), parts.body)


@builders.of("any_position")
def _any_position(parts: Parts) -> s.AnyPosition:
    return s.AnyPosition(parts.span, parts.clause("where"), parts.body)
