"""Checks what a property draws: the `any`s of its heading, and the names of a `for any`."""

from collections.abc import Sequence

from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.scenario_lines import Lines
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import Deck, Operator, steps as st, tree as t
from rulebender.dsl.source import Span


def varied_setting(context: Context, setting: s.AnySetting, test: s.Test) -> str:
    """A param's own name wins over `params`, `decks` and `seed`."""
    word = setting.name.name
    span = setting.name.span
    params = context.program.params
    with_range = [param for param in params.values() if param.choices or param.bounds]
    groups = {
        "params": [param for param in with_range if not isinstance(param.default, Deck)],
        "decks": [param for param in with_range if isinstance(param.default, Deck)],
    }
    if any(isinstance(other, s.Setting) and other.name.name == word for other in test.settings):
        context.error(span, f"this test sets `{word}` too", "leave out one of the two")
    elif word in params:
        context.refer(span, params[word])
        if params[word] not in with_range:
            context.error(span, f"`{word}` has no range to draw from", f"give it one, as in `param {word} = 3 in 1..5`")
    elif word in groups:
        if not groups[word]:
            context.error(span, f"this game has no {word} to draw", "declare a `param` with a range, or with a deck")
    elif word != "seed":
        hint = "after `any`, write a param's name, `params`, `decks` or `seed`"
        context.unknown(span, word, f"there is no param named `{word}`", [*params, *groups, "seed"], hint)
    return word


def binder(lines: Lines, node: s.Each) -> st.Binder:
    heading, query = lines.each(node)
    match query:
        case t.Query(items=t.Apply(name=Operator.RANGE, arguments=ends), where=None, key=None):
            both_ends = t.Apply(query.span, query.type, Operator.LIST, ends)
            return st.Binder(node.span, query.local, heading.giving(both_ends), is_range=True)
    return st.Binder(node.span, query.local, heading.giving(query), is_range=False)


def span_of_block(block: Sequence[s.Node]) -> Span:
    return Span(block[0].span.source, block[0].span.start, block[-1].span.end)
