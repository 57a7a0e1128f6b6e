"""Builds the nodes of hooks, statements and expressions, with a function for each rule of grammar.lark."""

import re

from attrs import evolve, frozen

from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.passage import Malformed
from rulebender.dsl.parsing.rule_parts import Body, Builders, Clause, Parts
from rulebender.dsl.parsing.tags import Assignment, ChoiceForm, Operation, Outcome, Ranking, Sign, Timing, Until
from rulebender.dsl.source import Span

_PICK_IN_A_LOOP = re.compile(r"\bfor \w+ in [^(]*\b(from|orders?) +$")
_BETWEEN_OPERANDS_OF_A_CONDITION = (
    *(Sign.OR, Sign.AND, Sign.IS, Sign.IS_NOT, Sign.EQUAL, Sign.UNEQUAL, Sign.IN, Sign.NOT_IN),
    *(Sign.LESS, Sign.AT_MOST, Sign.GREATER, Sign.AT_LEAST, Sign.IS_IN_PLAY, Sign.IS_NOT_IN_PLAY),
)

builders = Builders()
builders.add_clauses("guard", "asking", "where", "offered_from", "beside")


# ---------------------------------------------------------------- hooks


@builders.of("hook")
def _hook(parts: Parts) -> s.Hook:
    pattern, body = parts.nodes
    if isinstance(body, Body):
        body = body.statements
    return s.Hook(parts.span, Timing(parts.keyword), pattern, body)


@builders.of("change")
def _change(parts: Parts) -> s.Change:
    return s.Change(parts.span, Operation(" ".join(parts.words)), parts.first)


@builders.of("offer")
def _offer(parts: Parts) -> s.Hook:
    _label, pattern, *_ = parts.nodes
    offer = s.Offer(parts.span, _option(parts), parts.clause("offered_from"), parts.clause("beside"))
    return s.Hook(parts.span, Timing.OFFER, pattern, offer)


@builders.of("forbid")
def _forbid(parts: Parts) -> s.Hook:
    label, pattern = parts.nodes
    return s.Hook(parts.span, Timing.FORBID, pattern, s.Forbid(parts.span, label, "unless" in parts.words))


@builders.of("pattern", "menu_pattern")
def _pattern(parts: Parts) -> s.Pattern:
    name, *arguments = parts.nodes
    return s.Pattern(parts.span, name, tuple(arguments), parts.clause("guard"))


@builders.of("lasting")
def _lasting(parts: Parts) -> s.Lasting:
    once = "once" in parts.words
    return s.Lasting(parts.span, once, parts.clause("until"), parts.all(s.Hook), parts.clause("afterwards", ()))


@builders.of("until")
def _until(parts: Parts) -> Clause:
    if "leaves" in parts.words:
        form = Until.LEAVES
    elif "start" in parts.words:
        form = Until.START  # any start that is still to come is the next
    elif "next" in parts.words:
        form = Until.END_NEXT
    else:
        form = Until.END
    return Clause(parts.span, "until", s.Until(parts.span, form, parts.first))


@builders.of("afterwards")
def _afterwards(parts: Parts) -> Clause:
    return Clause(parts.span, "afterwards", parts.body)


# ---------------------------------------------------------------- statements


@builders.of("block")
def _block(parts: Parts) -> Body:
    return Body(parts.span, tuple(parts.nodes))


@builders.of("let")
def _let(parts: Parts) -> s.Let:
    name, value = parts.nodes
    return s.Let(parts.span, name, parts.clause("annotation"), value, mutable=parts.keyword == "var")


@builders.of("assign")
def _assign(parts: Parts) -> s.Assign:
    target, value = parts.nodes
    return s.Assign(parts.span, target, Assignment(parts.keyword), value)


@builders.of("do")
def _do(parts: Parts) -> s.Do:
    return s.Do(parts.span, parts.first)


@builders.of("move")
def _move(parts: Parts) -> s.Move:
    what, where = parts.nodes
    return s.Move(parts.span, what, where, unseen="unseen" in parts.words)


@builders.of("shuffle")
def _shuffle(parts: Parts) -> s.Shuffle:
    return s.Shuffle(parts.span, parts.first)


@builders.of("show")
def _show(parts: Parts) -> s.Show:
    what, player = parts.padded(2)
    return s.Show(parts.span, what, player, whether="whether" in parts.words)


@builders.of("destroy")
def _destroy(parts: Parts) -> s.Destroy:
    return s.Destroy(parts.span, parts.first)


@builders.of("log")
def _log(parts: Parts) -> s.Log | s.Fail:
    if parts.keyword == "fail":
        return s.Fail(parts.span, parts.first)
    return s.Log(parts.span, parts.first)


@builders.of("end")
def _end(parts: Parts) -> s.End:
    ending, players = parts.padded(2)
    outcome = next((outcome for outcome in Outcome if outcome in parts.words), Outcome.NONE)
    return s.End(parts.span, ending, outcome, players)


@builders.of("jump")
def _jump(parts: Parts) -> s.Statement:
    match parts.keyword:
        case "break":
            return s.Break(parts.span)
        case "return":
            (value,) = parts.padded(1)
            return s.Return(parts.span, value)
        case "expire":
            return s.Expire(parts.span)
    return s.DoNothing(parts.span)


@builders.of("if_")
def _if(parts: Parts) -> s.If:
    """Tests and blocks alternate. A block that is left over is the `else`."""
    tests = parts.all(s.Expr)
    blocks = [body.statements for body in parts.all(Body)]
    otherwise = blocks.pop() if len(blocks) > len(tests) else ()
    return s.If(parts.span, tuple(zip(tests, blocks, strict=True)), otherwise)


@builders.of("loop")
def _loop(parts: Parts) -> s.Statement:
    if isinstance(parts.first, s.Each):
        return s.For(parts.span, parts.first, parts.body)
    if parts.keyword == "repeat":
        return s.Repeat(parts.span, parts.first, parts.body)
    condition = parts.first if parts.keyword == "while" else None
    return s.While(parts.span, condition, parts.body)


@builders.of("at_once")
def _at_once(parts: Parts) -> s.AtOnce:
    return s.AtOnce(parts.span, parts.body)


@builders.of("menu")
def _menu(parts: Parts) -> s.Menu:
    player, prompt = parts.padded(2)
    if not isinstance(prompt, s.String):
        prompt = None
    return s.Menu(parts.span, player, prompt, parts.all(s.Option))


@frozen
class _Proviso(s.Node):
    """An `if` in the heading of an option."""

    condition: s.Expression


@builders.of("proviso")
def _proviso(parts: Parts) -> _Proviso:
    return _Proviso(parts.span, parts.first)


@builders.of("option")
def _option(parts: Parts) -> s.Option:
    """An `if` at the end is the option's guard. One between two `for`s thins out the items of the first."""
    heading = list(parts.all(s.Each, _Proviso))
    guard = heading.pop().condition if heading and isinstance(heading[-1], _Proviso) else None
    each: list[s.Each] = []
    for part in heading:
        if isinstance(part, s.Each):
            each.append(part)
        elif each:
            each[-1] = _thinned(each[-1], part.condition)
        else:
            hint = f"write `{parts.first.span.text} {heading[1].span.text} {part.span.text}`"
            raise Malformed(part.span, "an option's `if` comes after its first `for`", hint)
    body = parts.body if isinstance(parts.last, Body) else ()  # an `offer` may have none
    return s.Option(parts.span, parts.first, tuple(each), guard, body)


def _thinned(each: s.Each, condition: s.Expression) -> s.Each:
    """The condition applies to what the `for`'s own clauses have left."""
    has_clauses = each.where or each.key
    items = s.Query(each.span, None, (each,)) if has_clauses else each.items
    return s.Each(each.span, each.name, items, condition, Ranking.NONE, None)


@builders.of("broken")
def _broken(parts: Parts) -> s.Broken:
    return s.Broken(parts.span)


# ---------------------------------------------------------------- expressions


@builders.of("choice")
def _choice(parts: Parts) -> s.Choice:
    if "agree" in parts.words or "agrees" in parts.words:
        player, proposal = parts.nodes
        return s.Choice(parts.span, ChoiceForm.AGREE, player, amount=None, items=None, prompt=proposal, secret=False)

    player, *amounts, items = parts.nodes
    _check_reach(parts.span, items)
    amount = amounts[0] if amounts else None
    if "may" in parts.words:
        form = ChoiceForm.MAY
    elif "order" in parts.words or "orders" in parts.words:
        form = ChoiceForm.ORDER
    elif "up" in parts.words:
        form = ChoiceForm.UP_TO
    elif amount:
        form = ChoiceForm.EXACTLY
    else:
        form = ChoiceForm.ONE
    secret = "secretly" in parts.words
    quiet = "quietly" in parts.words
    return s.Choice(parts.span, form, player, amount, items, parts.clause("asking"), secret, quiet)


@builders.of("random")
def _random(parts: Parts) -> s.Operator:
    _check_reach(parts.span, parts.first)
    return s.Operator(parts.span, Sign.RANDOM, (parts.first,))


def _check_reach(pick: Span, items: s.Expression) -> None:
    """A pick takes all that follows as its list. If that is a condition, its author meant the list to end sooner."""
    meant = items
    while isinstance(meant, s.Operator) and meant.sign in _BETWEEN_OPERANDS_OF_A_CONDITION:
        meant = meant.operands[0]
    if meant is not items:
        bracketed = Span(pick.source, pick.start, meant.span.end)
        hint = f"put the pick in brackets: `({bracketed.text})`"
        raise Malformed(items.span, "all of this is read as the list to pick from", hint)


@builders.of("create")
def _create(parts: Parts) -> s.Create:
    unseen = "unseen" in parts.words
    if "of" in parts.words:
        amount, design, zone, owner = parts.padded(4)
        return s.Create(parts.span, amount, design, zone, owner, unseen)
    design, zone, owner = parts.padded(3)
    return s.Create(parts.span, None, design, zone, owner, unseen)


@builders.of("mapping")
def _mapping(parts: Parts) -> s.Query:
    result, *each = parts.nodes
    return s.Query(parts.span, result, tuple(each))


@builders.of("selection")
def _selection(parts: Parts) -> s.Query:
    """In `card in hand where ...`, the parser has already read `card in hand` as a comparison."""
    match parts.first:
        case s.Operator(sign=Sign.IN, operands=(s.Name() as name, items)):
            return s.Query(parts.span, None, (_each_with_clauses(parts, name, items),))
    span = parts.first.span
    hint = "as in `card in hand where ...`"
    if _PICK_IN_A_LOOP.search(span.source.text, span.source.text.rfind("\n", 0, span.start) + 1, span.start):
        hint += "; for the clause to apply to the loop, put the whole pick in brackets"
    raise Malformed(span, "a query starts by naming each item", hint)


@builders.of("each")
def _each(parts: Parts) -> s.Each:
    name, items = parts.nodes
    return _each_with_clauses(parts, name, items)


def _each_with_clauses(parts: Parts, name: s.Name, items: s.Expression) -> s.Each:
    ranking, key = parts.clause("ranking", (Ranking.NONE, None))
    return s.Each(parts.span, name, items, parts.clause("where"), ranking, key)


@builders.of("ranking")
def _ranking(parts: Parts) -> Clause:
    ranking = next(ranking for ranking in Ranking if ranking in parts.words)
    return Clause(parts.span, "ranking", (ranking, parts.first))


@builders.of("binary", "unary", "in_play", "cast")
def _operator(parts: Parts) -> s.Operator:
    """An operator that is known by all of its words."""
    return s.Operator(parts.span, Sign(" ".join(parts.words)), tuple(parts.nodes))


@builders.of("conditional", "end_of", "during", "the", "only")
def _prefixed(parts: Parts) -> s.Operator:
    """An operator that is known by its first word."""
    return s.Operator(parts.span, Sign(parts.keyword), tuple(parts.nodes))


@builders.of("group")
def _group(parts: Parts) -> s.Operator:
    return s.Operator(parts.span, Sign.BRACKETS, (parts.first,))


@builders.of("every")
def _every(parts: Parts) -> s.Every:
    return s.Every(parts.span, parts.first, printed="printed" in parts.words)


@builders.of("every_in")
def _every_in(parts: Parts) -> s.Every:
    every: s.Every = parts.first
    return evolve(every, span=parts.span, within=parts.last)


@builders.of("attribute")
def _attribute(parts: Parts) -> s.Attribute:
    thing, name = parts.nodes
    return s.Attribute(parts.span, thing, name)


@builders.of("method")
def _method(parts: Parts) -> s.Call:
    receiver, name = parts.nodes
    return s.Call(parts.span, receiver, name, parts.clause("arguments"))


@builders.of("call")
def _call(parts: Parts) -> s.Call:
    return s.Call(parts.span, None, parts.first, parts.clause("arguments"))


@builders.of("arguments")
def _arguments(parts: Parts) -> Clause:
    return Clause(parts.span, "arguments", tuple(parts.nodes))


@builders.of("index")
def _index(parts: Parts) -> s.Index:
    items, *indexes = parts.nodes
    return s.Index(parts.span, items, tuple(indexes))


@builders.of("list_")
def _list(parts: Parts) -> s.ListOf:
    return s.ListOf(parts.span, tuple(parts.nodes))


@builders.of("number", "string", "name", "hole")
def _only_node(parts: Parts) -> s.Node:
    node: s.Node = parts.first
    return node
