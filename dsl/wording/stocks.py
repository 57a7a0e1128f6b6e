"""Amounts that are taken out of what somebody has: "half your gold", "all but 1", "pay 2 gold", "take 2 coins from".

A stock is a number in a field. These turns of phrase leave its size unsaid, so each first makes sure that the script
takes from that very stock.
"""

from __future__ import annotations

from attrs import frozen

from rulebender.dsl.program import INT, Assignment, ChoiceForm, Operator, Primitive, Routine, tree as t
from rulebender.dsl.wording import (
    assignments,
    calculations,
    english,
    field_nouns,
    holdings,
    nouns,
    rewriting,
    says_calls,
    says_templates,
)
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.sentence_parts import YOU, Clause, Noun
from rulebender.dsl.wording.steps import Step, step


@frozen
class Portion:
    """`words` go before the unit, and `aside` at the end. A share, such as "half", is followed by whose it is."""

    words: str
    aside: str = ""
    is_a_share: bool = True


def portion(context: Context, value: t.Expression, stock: t.Read) -> Portion | None:
    def is_stock(part: t.Expression) -> bool:
        return context.identity(context.defined(part)) == context.identity(stock)

    is_countable = english.is_plural(context.in_words(stock.field.name))
    value = context.defined(value)
    if is_stock(value):
        return Portion("all")
    match value:
        case t.Apply(name=Operator.DIVIDE, arguments=(whole, parts)) if _known(context, parts) == 2:
            if is_stock(whole):
                return Portion("half", ", rounded down")
            if (rounded := calculations.rounded_up(context, value)) and is_stock(rounded):
                return Portion("half", ", rounded up")
        case t.Apply(name=Operator.SUBTRACT, arguments=(whole, kept)) if is_stock(whole) and _known(context, kept):
            return Portion(f"all but {_known(context, kept)} of")
        case t.Apply(name=Primitive.MIN) if limited := calculations.limit_on(context, value):
            if is_stock(limited[1]) and (limit := _known(context, limited[0])):
                aside = f" (or as {'many' if is_countable else 'much'} as possible)"
                return Portion(str(limit), aside, is_a_share=False)
        case t.Choice() if most := picked_up_to(context, value):
            limit_of = portion(context, most, stock)
            if limit_of == Portion("all"):
                return Portion(f"any {'number' if is_countable else 'amount'} of")
            if limit_of and not limit_of.is_a_share:
                return Portion(f"up to {limit_of.words}", is_a_share=False)
    return None


def say(context: Context, part: Portion, value: t.Expression, stock: t.Read, has_owner: bool = False) -> str:
    """The words to go before the unit. Where the sentence `has_owner`, they are followed by "of your ..."."""
    context.ledger.cover(value, context.resolve(value), context.defined(value))
    if part.aside:
        context.asides.append(lambda: part.aside)
    if has_owner or not part.is_a_share:
        return part.words.removesuffix(" of")
    held = holdings.holding(context, stock)
    owner = held.player if held else stock.thing
    if owner and context.is_player(owner.type):
        return f"{part.words} {'your' if context.means(owner, YOU) else 'their'}"
    return f"{part.words} the"


def picked_up_to(context: Context, choice: t.Choice) -> t.Expression | None:
    """The limit, if this is an open pick of one number from 0."""
    match choice:
        case t.Choice(form=ChoiceForm.ONE, amount=None, secret=False, items=t.Apply(name=Operator.RANGE) as numbers):
            low, high = numbers.arguments
            return high if _known(context, low) == 0 else None
    return None


def spent_by(context: Context, routine: Routine) -> t.Read | None:
    """The one stock that an effect takes its one number from, if its `says` names that stock."""
    if [local.type for local in routine.parameters].count(INT) != 1 or not routine.says:
        return None
    taken = [node.target for node in t.walk(routine) if _is_taking(node) and isinstance(node, t.Assign)]
    if len(taken) != 1 or not isinstance(taken[0], t.Read):
        return None
    words = " ".join(part for part in routine.says.parts if isinstance(part, str))
    return taken[0] if english.singular(context.in_words(taken[0].field.name)) in words else None


def is_picked_in_place(context: Context, choice: t.Choice, call: t.Call) -> bool:
    """Whether whoever makes a call picks this number for it, so that it can read "up to 3"."""
    most = picked_up_to(context, choice)
    routine = call.routine.worded
    if not most or not routine.says or not says_calls.is_done_by(context, call, choice.player):
        return False
    stock = _spent_in(context, call)
    return bool(_known(context, most) or (stock and portion(context, choice, stock)))


def _spent_in(context: Context, call: t.Call) -> t.Read | None:
    routine = call.routine.worded
    stock = spent_by(context, routine)
    passed = dict(zip(routine.parameters, call.arguments, strict=False))
    return rewriting.substituted(stock, passed) if stock else None


def without_price(context: Context, tests: list[t.Expression], body: t.Block) -> list[t.Expression]:
    """The tests of something optional, less one that there is enough to pay with: "you may pay 2 gold" says that."""
    match body:
        case (t.Assign(target=t.Read(thing=payer) as stock, operator=Assignment.SUBTRACT, value=price), *_) if payer:
            if not context.is_player(payer.type):
                return tests
        case (t.Do(call=t.Call() as call), *_) if spent := _spent_in(context, call):
            if says_templates.SaysTemplate(context, call.routine.worded).verb() not in ("pay", "spend"):
                return tests
            stock = spent
            price = next(argument for argument in call.arguments if argument.type is INT)
        case _:
            return tests
    for test in tests:
        if _least_required(context, test, stock) == _known(context, price) is not None:
            context.ledger.cover(test)
            context.payments.add(body[0])
            return [other for other in tests if other is not test]
    return tests


def _least_required(context: Context, test: t.Expression, stock: t.Read) -> int | None:
    match test:
        case t.Apply(name=Operator.AT_LEAST | Operator.GREATER as sign, arguments=(tested, limit)):
            least = _known(context, limit)
            if least is not None and context.identity(tested) == context.identity(stock):
                return least + 1 if sign is Operator.GREATER else least
    return None


def transfer(context: Context, lines: list[t.Statement]) -> tuple[Step, int] | None:
    """One player's loss and another's gain as one step, and how many of the lines that says."""
    naming = lines[0] if isinstance(lines[0], t.Let) else None
    count = 3 if naming else 2
    pair = sorted(lines[count - 2 : count], key=_is_taking)
    match pair:
        case [
            t.Assign(target=t.Read(thing=taker) as gained, operator=Assignment.ADD) as gain,
            t.Assign(target=t.Read(thing=giver) as lost, operator=Assignment.SUBTRACT) as loss,
        ] if taker and giver and context.is_player(giver.type) and gained.field is lost.field and lost.type is INT:
            value = loss.value
        case _:
            return None
    if not rewriting.is_same((gain.value, gained.keys), (value, lost.keys)) or any(map(t.has_effects, lines[:count])):
        return None
    if naming:
        if not t.is_use_of(naming.local, value) or rewriting.count_uses(naming.local, tuple(lines)) != 2:
            return None
        value = naming.value
    elif any(_may_depend_on(lost, node) for node in t.walk(value)):
        return None

    if (_known(context, value) or 0) < 0:
        return None
    context.ledger.note(gain, loss, gained, lost)
    context.ledger.cover(gain.value, *gained.keys)
    taking = t.Assign(loss.span, lost, Assignment.SUBTRACT, value)
    if context.means(taker, YOU):
        taken = assignments.quantity(context, taking)
        clause = Clause(YOU, "takes", f" {taken} from {nouns.words(context, giver)}")
    else:
        subject = nouns.noun(context, giver)
        clause = Clause(subject, "gives", f" {assignments.quantity(context, taking)} to {nouns.words(context, taker)}")
    return step(context, clause), count


def spending(context: Context, pick: t.Let, rest: list[t.Statement]) -> list[Step]:
    """A player picks a number up to what there is, and that much is taken away. It takes that line from `rest`."""
    match pick.value, rest:
        case t.Choice() as choice, [t.Assign(target=t.Read(thing=holder) as stock) as line, *_] if holder:
            part = portion(context, choice, stock)
        case _:
            return []
    is_their_own = context.identity(holder) == context.identity(choice.player)
    is_on_a_card = not stock.keys and not context.is_player(holder.type)
    if not (part and _is_taking(line) and t.is_use_of(pick.local, line.value) and (is_their_own or is_on_a_card)):
        return []

    context.ledger.cover(pick, rest.pop(0))
    spender = nouns.noun(context, choice.player)
    if field_nouns.is_stock(context, stock):
        unit = field_nouns.stock_unit(context, stock)
    else:
        unit = field_nouns.keyed(context, stock, context.label(stock.field.name))
    is_counted = english.is_plural(unit)
    spent = f"{part.words if is_counted else part.words.replace('number', 'amount')} {unit}".replace("of of", "of")
    done = "spent" if is_their_own else "removed"
    if spender != YOU:
        done = f"they {done}"
    context.meanings[pick.local] = Noun(f"the number of {unit} {done}" if is_counted else f"the amount {done}")
    if is_their_own:
        return [step(context, Clause(spender, "spends", f" {spent}"))]
    return [step(context, Clause(spender, "removes", f" {spent} from {nouns.words(context, holder)}"))]


def _may_depend_on(stock: t.Read, node: t.Node) -> bool:
    return isinstance(node, t.Call) or (isinstance(node, t.Read) and node.field is stock.field)


def _is_taking(node: t.Node) -> bool:
    return isinstance(node, t.Assign) and node.operator is Assignment.SUBTRACT and node.target.type is INT


def _known(context: Context, value: t.Expression) -> int | None:
    known = context.peek(context.resolve(value))
    return known.value if known and isinstance(known.value, int) else None
