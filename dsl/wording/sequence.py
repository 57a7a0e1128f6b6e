"""Finds where a card must say in what order things happen: "In seat order, each player ...", "After this attacks"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from rulebender.dsl.program import Operator, Ranking, Role, Routine, tree as t
from rulebender.dsl.wording import groups
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.rewriting import count_uses, definition_of, substituted
from rulebender.dsl.wording.sentence_parts import YOU, Clause

_DEEPEST = 3
_MOST_NODES = 2000
# These name an outcome, so nobody takes "when" for the moment at which they begin.
_OUTCOME = re.compile(
    r"(draws|enters|leaves|becomes|gains|loses|dies|resolves|reveals|declares|discards|passes)\b"
    r"|is (dealt|healed|defeated|destroyed|killed|discarded|trashed|removed|drawn|gained|revealed)\b"
)
_CHANGES = (t.Move, t.Assign, t.Create, t.Destroy)


def takes_time(context: Context, effect: Routine, event: Clause) -> bool:
    """Whether "when" could be read as before or during the effect, as in "when this attacks"."""
    if _OUTCOME.match(event.verb + event.rest):
        return False
    nodes = list(t.walk(effect.body))
    calls = [node.routine for node in nodes if isinstance(node, t.Call)]
    leads_on = any(one.role is not Role.VALUE for one in calls) or any(isinstance(node, t.Perform) for node in nodes)
    has_steps = sum(isinstance(node, _CHANGES) for node in nodes) > 1
    return leads_on or has_steps or effect.name in context.vocabulary.preceded


def of_players(context: Context, loop: t.For) -> str:
    """The words before a loop in which what one player does can change what a later one finds."""
    if not context.is_player(loop.each.local.type) or loop.each.ranking is Ranking.SORTED:
        return ""
    sources = _sources(context, loop.each)
    if not _is_shared(context, loop, sources):
        return ""
    is_seated = isinstance(sources[-1], t.Apply) and sources[-1].name is Operator.PLAYERS
    is_sorted = any(isinstance(one, t.Query) and (one.ranking is Ranking.SORTED or one.result) for one in sources)
    return "in seat order, " if is_seated and not is_sorted else "one at a time, "


def _is_shared(context: Context, loop: t.For, sources: list[t.Expression]) -> bool:
    """Whether one round of the loop changes a zone or field that another reads or picks from."""
    player = loop.each.local
    nodes = list(islice(_with_calls(loop.body), _MOST_NODES))
    are_others = any(isinstance(node, t.Get) and context.means(node, YOU) for node in t.walk(tuple(sources)))

    def is_own(read: t.Read) -> bool:
        """A card that goes to its owner's zone is taken for one of their own."""
        return bool(read.thing and (t.is_use_of(player, read.thing) or groups.owned(read.thing)))

    def can_meet(one: t.Read, other: t.Read) -> bool:
        foreign = [read.thing for read in (one, other) if read.thing and not is_own(read)]
        is_yours_and_theirs = are_others and len(foreign) == 1 and context.means(foreign[0], YOU)
        return one.field is other.field and bool(foreign) and not is_yours_and_theirs

    targets = {node.zone for node in nodes if isinstance(node, t.Move | t.Create)}
    targets |= {node.target for node in nodes if isinstance(node, t.Assign)}
    fields = {node for node in nodes if isinstance(node, t.Read) and node.thing and context.is_player(node.thing.type)}
    if any(can_meet(changed, seen) for changed in fields if changed in targets for seen in fields - targets):
        return True

    picks = [node for node in nodes if isinstance(node, t.Choice) and t.is_use_of(player, node.player)]
    offered = [pick.items for pick in picks if pick.items and not count_uses(player, pick.items)]
    is_contested = any(t.zone_listed(_sources(context, items)[-1]) for items in offered)
    return is_contested and any(isinstance(node, t.Move | t.Destroy) for node in nodes)


def _with_calls(code: t.Block, depth: int = 0) -> Iterator[t.Node]:
    """The nodes of some code and of what it calls, with arguments in the places of parameters."""
    for node in t.walk(code):
        yield node
        if isinstance(node, t.Call) and depth < _DEEPEST and not node.routine.built_in:
            arguments = dict(zip(node.routine.parameters, node.arguments, strict=False))
            yield from _with_calls(substituted(node.routine.body, arguments), depth + 1)


def _sources(context: Context, items: t.Expression | None, depth: int = 0) -> list[t.Expression]:
    """A list, then the list that it is taken from, and so on."""
    if not items or depth > 2 * _DEEPEST:
        return []
    match items := context.defined(items):
        case t.Query(items=inner) | t.Apply(name=Operator.WITHOUT, arguments=(inner, _)):
            return [items, *_sources(context, inner, depth + 1)]
    return [items, *_sources(context, definition_of(items), depth + 1)]
