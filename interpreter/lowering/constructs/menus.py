"""Lowers menus, and the hooks that add to them and forbid their options.

A menu lists its own lines. After each, it asks the `offer` hooks for further items, and puts those through the line's
own tests. A new option's label and tests belong to its hook, so the hook lists that itself, in a function of the table
`offers`. Whoever lists an option asks the `forbid` hooks about it first.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext

from attrs import evolve, frozen

from rulebender.dsl.program import Kind, Local, Routine, Timing, menus, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import ARGUMENTS, HOOK, THIS, FunctionBuilder
from rulebender.interpreter.lowering.catalog import SiteRole
from rulebender.interpreter.lowering.constructs import asking, notes, probing, sequences, things
from rulebender.interpreter.lowering.constructs.asking import Question
from rulebender.interpreter.lowering.memory import lists, table
from rulebender.interpreter.lowering.menu_changes import TRAILING_WORDS, Extension, MenuChanges, Spot
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call

LowerBlock = Callable[[FunctionBuilder, t.Block], None]


@frozen
class _Listing:
    """What it takes to list the options of one menu.

    If hooks are about it, `arguments` are what they are told: the effect's own, the chooser, and whether it is forced.
    """

    question: Question
    effect: Routine | None = None
    arguments: tuple[c.Expr, ...] = ()


@frozen
class _Line:
    """One line as it is listed. `given` are items that a hook supplied, and `added_by` that hook and its `this`."""

    option: t.Option
    branch: int
    given: Mapping[Local, c.Expr] = {}
    added_by: tuple[c.Expr, ...] = ()
    card: c.Expr | None = None


# ---------------------------------------------------------------- the menu


def menu(code: FunctionBuilder, node: t.Menu, lower_block: LowerBlock) -> None:
    changes = code.layout.menus.changes.get(node)
    argument_count = changes.argument_count(node) if changes else max(len(option.each) for option in node.options)
    name = asking.next_name(code)
    chooser = code.fixed(code.value(node.player)) if changes else code.atom_of(node.player)
    question = Question(name, asking.seat_of(code, chooser), asking.prompt_of(code, node), argument_count)
    listing = _Listing(question)
    if changes:
        forced = code.keep(0)
        arguments = [notes.for_the_runtime(code, parameter) for parameter in code.routine.parameters]
        listing = _Listing(question, changes.effect, (*arguments, chooser, forced))
    branches = _branches(code, question, node.options, changes)

    with asking.asking(code, question) as answer:
        with _again_if_forced(code, forced) if changes and changes.has_a_way_out else nullcontext():
            for option, branch in branches.items():
                code.line(option.label.span, SiteRole.CONDITION)
                _list_line(code, listing, _Line(option, branch), option.each)
                _list_extensions(code, listing, _Line(option, branch), changes)
            if changes and changes.added:
                _ask_offers(code, listing, node)
        code.line(node.span, SiteRole.CONDITION)

    taken = code.keep(asking.answered_or_zero(answer, m.BRANCH))
    if changes and changes.is_added_to:
        answer = _run_offer(code, listing, answer)
    for option, branch in branches.items():
        with code.when(c.equal(taken, branch)):
            probing.line(code, code.line(option.label.span, SiteRole.OPTION))
            for offset, query in enumerate(option.each, m.ARGUMENTS):
                code.places[query.local] = code.keep(asking.answered(answer, offset))
                if query in code.layout.secrets.face_down and isinstance(query.local.type, Kind):
                    code.run("hold_untagged", code.places[query.local])
            notes.tell(code, option.label.parts)
            lower_block(code, option.body)


def _branches(
    code: FunctionBuilder, question: Question, options: Sequence[t.Option], changes: MenuChanges | None
) -> dict[t.Option, int]:
    """A line's branch is named by its label as written, with a `+` for each earlier line that has the same."""
    extended = {extension.line for extension in changes.extensions} if changes else set()
    branches = {}
    earlier: list[str] = []
    for option in options:
        label = option.label.span.text
        name = f"{question.name} {label}{'+' * earlier.count(label)}"
        branches[option] = asking.new_branch(code, name, option.each, option, is_open=option in extended)
        earlier.append(label)
    return branches


@contextmanager
def _again_if_forced(code: FunctionBuilder, forced: str) -> Iterator[None]:
    """If the options that are listed inside come to none, they are listed again without the `unless forced` hooks."""
    code.add(c.Set(forced, 0))
    with code.loop(1):
        yield
        code.break_if(c.either(c.Size(Array.OPTIONS), forced))
        code.add(c.Set(forced, 1))


def _run_offer(code: FunctionBuilder, listing: _Listing, answer: str) -> str:
    """Runs the hook that added the option which was taken, if one did.

    That may ask a question of its own, so the option is put back afterwards. This gives where it then lies.
    """
    width = listing.question.width
    hook = asking.answered_or_zero(answer, width - TRAILING_WORDS)
    with code.when(hook):
        record = code.keep(c.Size(Array.LISTS))
        code.add(c.Copy(Array.LISTS, Array.OPTIONS, answer, width))
        arguments = _push(code, listing.arguments)
        code.add(c.Copy(Array.LISTS, Array.OPTIONS, c.add(answer, m.ARGUMENTS), listing.question.argument_count))
        code.run("fire", lists(record, width - TRAILING_WORDS), lists(record, width - 1), arguments, 0)
        code.add(c.Truncate(Array.OPTIONS, 0), c.Copy(Array.OPTIONS, Array.LISTS, record, width), c.Set(answer, 0))
        code.add(c.Truncate(Array.LISTS, record))
    return answer


# ---------------------------------------------------------------- listing one line


def _list_line(code: FunctionBuilder, listing: _Listing, line: _Line, loops: Sequence[t.Query]) -> None:
    """Offers a line for each item of each of its `for`s, of which `loops` are still to be written."""
    if not loops:
        guard = line.option.guard
        with code.when(code.value(guard) if guard else 1):
            _list_option(code, listing, line)
        return
    query, *inner = loops

    def list_for(item: c.Expr) -> None:
        code.places[query.local] = item
        _list_line(code, listing, line, inner)

    if query.local not in line.given:
        sequences.each(code, query, list_for)
        return
    item = line.given[query.local]
    with ExitStack() as tests:
        for selection in _selections(query):
            code.places[selection.local] = item
            kind = selection.local.type
            tests.enter_context(code.when(things.is_kind(code, item, kind) if isinstance(kind, Kind) else 1))
            tests.enter_context(code.when(code.value(selection.where) if selection.where else 1))
        list_for(item)


def _selections(query: t.Query) -> list[t.Query]:
    """A `for`, after the queries that thin out its list, as `every Spell in hand` does."""
    if isinstance(query.items, t.Query) and not query.items.result:
        return [*_selections(query.items), query]
    return [query]


def _list_option(code: FunctionBuilder, listing: _Listing, line: _Line) -> None:
    arguments = [code.places[query.local] for query in line.option.each]
    if line.card:
        arguments.append(line.card)
    is_allowed: c.Expr = 1
    if line.option in code.layout.menus.forbidden:
        is_allowed = c.negated(_is_forbidden(code, listing, line.option))
    if line.given:
        is_repeat = call("is_on_offer", line.branch, _push(code, arguments), listing.question.width)
        is_allowed = c.both(is_allowed, c.negated(code.keep(is_repeat)))
    with code.when(is_allowed) if is_allowed != 1 else nullcontext():
        label = asking.offer(code, listing.question, line.branch, arguments, line.option.label.parts, line.added_by)
    if all(map(_only_leaves, line.option.body)):
        code.catalog.idle_labels.add(label)


def _only_leaves(statement: t.Statement) -> bool:
    return isinstance(statement, t.Break) or (isinstance(statement, t.Return) and not statement.value)


def _is_forbidden(code: FunctionBuilder, listing: _Listing, option: t.Option) -> str:
    layout = code.layout
    assert listing.effect
    point = layout.points[listing.effect, Timing.FORBID]
    forbidden = code.keep(0)
    with code.when(1 if layout.about[point] else table(m.LIVE + point)):
        values = code.values(menus.holes(option.label)[: layout.menus.forbidden[option]])
        arguments = _push(code, [*listing.arguments, *values])
        *_, forced = listing.arguments
        spot = layout.menus.spots[option]
        code.add(c.Set(forbidden, call("is_forbidden", point, arguments, layout.about[point], spot, forced)))
    return forbidden


def _push(code: FunctionBuilder, values: Sequence[c.Expr]) -> str:
    """Puts values on LISTS, and gives where."""
    values = [code.atom(value) for value in values]
    start = code.keep(c.Size(Array.LISTS))
    code.add(c.Push(Array.LISTS, tuple(values)))
    return start


# ---------------------------------------------------------------- asking the `offer` hooks


def _ask_offers(code: FunctionBuilder, listing: _Listing, spot: Spot) -> None:
    layout = code.layout
    assert listing.effect
    point = layout.points[listing.effect, Timing.OFFER]
    families = code.plan.listed(layout.roaming_families(point))
    with code.when(1 if layout.about[point] or families else table(m.LIVE + point)):
        arguments = _push(code, listing.arguments)
        code.run("list_offers", point, arguments, layout.about[point], layout.menus.spots[spot], families)


def _list_extensions(code: FunctionBuilder, listing: _Listing, line: _Line, changes: MenuChanges | None) -> None:
    for extension in changes.extensions if changes else ():
        if extension.line is line.option:
            _list_extension(code, listing, line, extension)


def _list_extension(code: FunctionBuilder, listing: _Listing, line: _Line, extension: Extension) -> None:
    """The hooks make one list of records: the hook, its `this`, and the values in its label."""
    start = sequences.start_building(code)
    _ask_offers(code, listing, extension)
    records = code.keep(call("built", start))
    record = code.keep(c.add(records, 1))
    end = code.keep(c.add(record, lists(records)))
    with code.loop(c.less(record, end)):
        names = menus.names_given(line.option, extension.hole_count)
        given = {local: code.keep(lists(record, TRAILING_WORDS + index)) for local, index in names.items()}
        added_by = (lists(record), lists(record, 1))
        _list_line(code, listing, evolve(line, given=given, added_by=added_by), line.option.each)
        code.increase(record, TRAILING_WORDS + extension.hole_count)


# ---------------------------------------------------------------- the hooks' own code


def list_offer(code: FunctionBuilder, offer: t.Offer, effect: Routine) -> None:
    """The whole of a function of the table `offers`."""
    option = offer.option
    code.line(option.label.span, SiteRole.CONDITION)
    if not offer.is_new:
        _supply_items(code, option, option.each)
        return
    joined = code.layout.menus.menu_of[option]
    name = asking.next_name(code)
    question = Question(name, 0, (), code.layout.menus.changes[joined].argument_count(joined))
    listing = _Listing(question, effect, tuple(map(code.place, code.routine.parameters)))

    # Two copies of a card offer two options, which differ only in the card.
    this = code.routine.this
    card = this.type if this and things.may_be_design(this.type) else None
    branch = asking.new_branch(code, f"{name} {option.label.span.text}", option.each, option, card=card, is_added=True)
    line = _Line(option, branch, added_by=(HOOK, THIS), card=THIS if card else None)
    _list_line(code, listing, line, option.each)


def _supply_items(code: FunctionBuilder, option: t.Option, loops: Sequence[t.Query]) -> None:
    if not loops:
        with code.when(code.value(option.guard) if option.guard else 1):
            values = code.atoms_of(menus.holes(option.label))
            code.add(c.Push(Array.BUILDING, (HOOK, THIS, *values)))
        return
    query, *inner = loops

    def supply_for(item: c.Expr) -> None:
        code.places[query.local] = item
        _supply_items(code, option, inner)

    sequences.each(code, query, supply_for)


def take_offer(code: FunctionBuilder, offer: t.Offer, lower_block: LowerBlock) -> None:
    """What an `offer` does when its option is taken. The option's arguments follow the hook's own."""
    option = offer.option
    probing.line(code, code.line(option.label.span, SiteRole.OPTION))
    if offer.is_new:
        for index, query in enumerate(option.each, len(code.routine.parameters)):
            code.places[query.local] = code.keep(lists(ARGUMENTS, index))
        lower_block(code, option.body)


def check_holes(code: FunctionBuilder, forbid: t.Forbid) -> None:
    """Begins the guard of a `forbid`. A line may have a wider kind in its braces than the hook has."""
    for hole in menus.holes(forbid.label):
        if isinstance(hole.type, Kind):
            is_of_the_kind = things.is_kind(code, code.atom_of(hole), hole.type)
            code.add(c.If(c.negated(is_of_the_kind), (c.Return(0),)))
