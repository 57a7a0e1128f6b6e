"""From a game's files to a checked program.

Declarations may come in any order, and a card may name a card that is declared after it. So they are taken in rounds,
each of which needs only what the earlier ones have settled:

1. The types: kinds, enums and endings.
2. The names that have a type: decks, params, grids, fields, cards and routines.
3. The values that are known before play: defaults, what is printed on cards, and the cards in decks.
4. The code, now that every name is known.
5. What may use any of that, such as each `says`.
"""

from functools import partial
from pathlib import Path

from rulebender.dsl import limits
from rulebender.dsl.checking import (
    cards,
    decks,
    fields,
    game_checks,
    grids,
    hooks,
    kinds,
    menu_hooks,
    params,
    routines,
    scenarios,
    setters,
    strategies,
    styles,
    taken_words,
    teams,
)
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.declarations import Declarations
from rulebender.dsl.checking.statements import checker_for
from rulebender.dsl.checking.type_declarations import declare_types
from rulebender.dsl.diagnostics import Problems, RulesError
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.imports import Loader
from rulebender.dsl.parsing.later_cards import Renaming, renaming_for
from rulebender.dsl.parsing.later_names import with_own_names_kept
from rulebender.dsl.parsing.tags import Legality
from rulebender.dsl.program import INT, Design, Param, Program, Role, Routine
from rulebender.dsl.reading.files import Files
from rulebender.dsl.recursion_limit import building_trees

_RESERVED_NAMES = ("players", "true", "false", "none", "seed")


def check(game: str | Path | Files, *, tests: bool = True) -> Program:
    """The checked program of a bundled name, a path or some files. Raises `RulesError` with every error."""
    files = game if isinstance(game, Files) else Files.of(game)
    program, problems = examine(files, tests=tests)
    problems.raise_any()
    return program


@building_trees()
def examine(files: Files, *, tests: bool = True) -> tuple[Program, Problems]:
    """As much of a program as can be made out, and its errors. Only a program without errors can be run."""
    loader = Loader(files, Problems(), tests)
    loader.load(files.entry)
    if not loader.complete:
        return _empty_program(loader), loader.problems  # every name from the missing file would be an error

    nodes = with_own_names_kept(loader)
    context = _checked(loader, nodes, None)
    # The names of cards are known only now, as they may come from a sheet or from a `for`.
    if context.cards_declared_twice and (renaming := renaming_for(loader, context.cards_declared_twice)):
        context = _checked(loader, renaming.in_scripts(nodes), renaming)
    if context.problems.found:
        context.problems.found += context.program.doubts  # a wrong guess may be the cause
    return context.program, context.problems


def _checked(loader: Loader, nodes: list[s.Node], renaming: Renaming | None) -> Context:
    program = _empty_program(loader)
    problems = Problems()
    problems.found += loader.problems.found
    context = Context(program, problems, set(loader.lost), renaming=renaming)
    try:
        _check_in_rounds(context, Declarations(context, nodes))
    except RulesError as error:
        problems.found += error.diagnostics
    except RecursionError:
        problems.error(None, "values are defined in terms of one another too deeply", "give them types with `gives`")
    problems.found = taken_words.explained(problems.found, program)
    return context


def _empty_program(loader: Loader) -> Program:
    program = Program(loader.files)
    program.sources = list(loader.sources.values())
    program.doubts = list(loader.doubts)
    return program


def _check_in_rounds(context: Context, declarations: Declarations) -> None:
    program = context.program

    # 1. The types.
    kind_bodies = declare_types(context, declarations)

    # 2. The names that have a type.
    games = _declare_games(context, declarations)
    deck_nodes = declarations.latest(s.Deck)
    for name, deck_node in deck_nodes.items():
        program.decks[name] = decks.declare(context, deck_node)
    for name, param_node in declarations.latest(s.Param).items():
        program.params[name] = params.declare(context, param_node)
    grids.declare_all(context, declarations)
    for body in kind_bodies:
        kinds.declare_members(context, body.kind, body.members)
    fields.check_room_on_cells(context)
    _check_bare_names_differ(context)
    _postpone_check_of_players(context)
    card_declarations = cards.declare_all(context, declarations)
    routine_checks = routines.declare_all(context, declarations)

    # 3. The values that are known before play.
    for body in kind_bodies:
        kinds.set_defaults(context, body.kind, body.members)
    for card in card_declarations:
        card.fill_in_printed_fields()
    for name, deck_node in deck_nodes.items():
        decks.fill(context, program.decks[name], deck_node)

    # 4. The code.
    for check_routine in routine_checks:
        check_routine()
    for routine, game in games.items():
        routine.body = checker_for(context, routine).block(game.body)
    for body in kind_bodies:
        kinds.check_code(context, body.kind, body.members)
    for card in card_declarations:
        card.check_code()
    _check_game_hooks(context, declarations)
    _check_game_checks(context, declarations)

    # 5. What may use any of that.
    for style in declarations.all(s.Style):
        styles.style(context, style)
    for postponed in context.postponed:
        postponed()
    for part in context.parts.values():
        kinds.check_can_be_made(context, part)
    menu_hooks.check_they_match(context)
    setters.check_they_fit(context)
    teams.check_teams(context)
    strategies.check_all(context, declarations)


def _declare_games(context: Context, declarations: Declarations) -> dict[Routine, s.Game]:
    """The `game`, and those that it replaced, whose code it can still run as `original`."""
    program = context.program
    games = {}
    for node in declarations.all(s.Game):
        if not declarations.admit(node, node.title.span, "`game`", program.main):
            continue
        program.title = node.title.text
        program.seats = (node.fewest, node.most)
        program.main = Routine("game", node.span, Role.GAME, replaces=program.main)
        games[program.main] = node
        if not 1 <= node.fewest <= node.most <= limits.PLAYERS:
            context.error(node.title.span, f"a game is for 1 to {limits.PLAYERS} players")

    fewest, most = program.seats
    if program.main and fewest != most:
        program.params["player_count"] = Param("player_count", program.main.span, INT, fewest, bounds=program.seats)
    return games


def _check_bare_names_differ(context: Context) -> None:
    """Fields of the game, params, grids and decks are all named bare, so no two may be alike."""
    program = context.program
    taken = set(_RESERVED_NAMES)
    for group in (program.kinds["Game"].fields, program.params, program.grids, program.decks):
        for word, declared in group.items():
            if word in taken:
                context.problems.error(declared.span, f"`{word}` is already the name of something else")
            taken.add(word)


def _postpone_check_of_players(context: Context) -> None:
    """Players are made from no design, so each of their printed fields needs a default."""
    player = context.program.kinds["Player"]
    context.postponed.append(partial(kinds.check_all_printed, context, Design("", player.span, player)))


def _check_game_hooks(context: Context, declarations: Declarations) -> None:
    for node in declarations.all(s.Hook):
        if hook := hooks.hook(checker_for(context, hooks.hook_routine(node)), node):
            context.program.hooks.append(hook)


def _check_game_checks(context: Context, declarations: Declarations) -> None:
    program = context.program
    for name, invariant in declarations.latest(s.Invariant).items():
        program.invariants[name] = game_checks.invariant(context, invariant)
    for name, metric in declarations.latest(s.Metric).items():
        program.metrics[name] = game_checks.metric(context, metric)
    for rule in declarations.all(s.Legal):
        rules = program.unsound if rule.form is Legality.UNSOUND else program.legality
        rules.append(game_checks.legality(context, rule))
    for name, test in declarations.latest(s.Test).items():
        program.tests[name] = scenarios.test(context, test)
