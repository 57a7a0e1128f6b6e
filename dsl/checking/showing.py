"""Checks `show`, which shows things or tells a fact. program/facts.py says what a fact is about."""

from rulebender.dsl import limits
from rulebender.dsl.checking.expressions import ExpressionChecker
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import BOOL, INT, TEXT, UNKNOWN, Enum, Field, FieldRole, Kind, ListOf, tree as t
from rulebender.dsl.program.facts import identity, most_values, secret_field, subjects_in
from rulebender.dsl.source import Span


def show(code: ExpressionChecker, node: s.Show) -> t.Show | t.Tell | None:
    code.changes_game(node.span, "use `show`")
    what = code.expect(node.what, BOOL) if node.whether else code.listed(code.check(node.what, code.thing))
    players = code.things(node.player, code.player) if node.player else None
    if what.type is UNKNOWN:
        return None
    if what.type in (BOOL, INT, TEXT) or isinstance(what.type, Enum):
        return t.Tell(node.span, what, players) if _is_a_fact(code, what) else None
    wanted = ListOf(code.thing) if isinstance(what.type, ListOf) else code.thing
    return t.Show(node.span, code.fit(what, wanted), players)


def _is_a_fact(code: ExpressionChecker, fact: t.Expression) -> bool:
    if any(isinstance(node, t.Expr) and node.type is UNKNOWN for node in t.walk(fact)):
        return False  # which has been reported
    fault = _fault_in(fact)
    if fault:
        code.error(*fault)
    return not fault


_Fault = tuple[Span, str, str]


def _fault_in(fact: t.Expression) -> _Fault | None:
    """Why it cannot be told, with the place and a hint."""
    if t.has_effects(fact):
        return fact.span, "a fact cannot ask, roll or change anything", "name that part with `let` first"
    subjects = subjects_in(fact)
    if not subjects:
        hint = "as in `show card.rank`, or `show whether player.role is spy`; a `log` line can tell anything else"
        return fact.span, "a fact must be about the face of one thing, or about one secret field", hint

    subject = subjects[0]
    inner = {node.local for node in t.walk(fact) if isinstance(node, t.Query)}
    for place in subjects:
        own = {node.local for node in t.walk(place) if isinstance(node, t.Query)}
        if any(isinstance(node, t.Get) and node.local in inner - own for node in t.walk(place)):
            hint = "tell it of each, as in `for card in hand: show whether card.suit is hearts`"
            return place.span, "a fact cannot be about several things at once", hint
        if identity(place) != identity(subject):
            message = f"this fact is about both `{subject.span.text}` and `{place.span.text}`"
            return place.span, message, "work out the part that the players know first, with `let`"
    if field := secret_field(subject):
        return _fault_with_field(subject.span, field)
    return _fault_with_thing(fact, subject)


def _fault_with_field(span: Span, field: Field) -> _Fault | None:
    root = field.kind.root
    if isinstance(field.type, ListOf):
        return span, "a fact cannot be about a list", "keep the secrets in cards, or in a field with keys"
    if root.has_designs and field.kind is not root:
        message = f"a fact about `{field.name}` would give away which kind of {root.name} has it"
        return span, message, f"declare it in `kind {root.name}`"
    count = most_values(field)
    if count is None or count > limits.POSSIBILITIES:
        message = f"a fact about `{field.name}` needs it to have at most {limits.POSSIBILITIES:,} values"
        return span, message, "narrow its range, and give a range to any param in that"
    return None


def _fault_with_thing(fact: t.Expression, subject: t.Expression) -> _Fault | None:
    assert isinstance(subject.type, Kind)
    if subject.type.parent is None:
        return subject.span, "a fact needs to know the kind of this", "write `as Card`, for example"
    for node in t.walk(fact):
        if isinstance(node, t.Read) and identity(node.thing) == identity(subject) and _goes_with_the_face(node.field):
            message = f"`{node.field.name}` is neither printed nor secret, so a fact cannot be about it"
            return node.span, message, "`show` the thing itself"
    return None


def _goes_with_the_face(field: Field) -> bool:
    """Whether it is hidden on a face-down thing, although it can change."""
    return field.role is FieldRole.VAR and field.kind is not field.kind.root
