"""The functions that are called through tables: the parts of hooks, and the `on` blocks of abilities.

All the functions of a table take the same parameters. So a hook is not passed its effect's arguments one by one, but is
told where they lie in LISTS, and fetches those that it uses.
"""

from typing import assert_never

from rulebender.dsl.program import Hook, Routine, Timing, tree as t
from rulebender.dsl.program.menus import change_of
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import APPLIED, ARGUMENTS, HOOK, THIS, FunctionBuilder
from rulebender.interpreter.lowering.catalog import SiteRole
from rulebender.interpreter.lowering.constructs import menus
from rulebender.interpreter.lowering.constructs.lasting_blocks import enter_block, forget_stand_ins
from rulebender.interpreter.lowering.constructs.statements import lower_block
from rulebender.interpreter.lowering.functions.routines import lower_body, new_function, own_code, take_this
from rulebender.interpreter.lowering.memory import lists
from rulebender.interpreter.lowering.plan import Plan, Recipe, TableEntry
from rulebender.interpreter.lowering.symbols import AbilityTable, HookTable, Table
from rulebender.interpreter.runtime.translate import call

_PARAMETERS = {
    HookTable.GUARDS: (THIS, ARGUMENTS),
    HookTable.AMOUNTS: (THIS, ARGUMENTS),
    HookTable.BODIES: (THIS, ARGUMENTS, APPLIED),
    HookTable.AFTERWARDS: (THIS,),
    HookTable.OFFERS: (THIS, ARGUMENTS, HOOK),
    HookTable.RECIPES: (ARGUMENTS,),
}


def table_function(plan: Plan, table: Table, index: int) -> c.Function:
    entry = plan.table(table)[index]
    match table:
        case AbilityTable(ability):
            return own_code(plan, entry.routine) if entry else _no_ability(ability)
        case HookTable.RECIPES if entry and entry.recipe:
            return _recipe(plan, entry.recipe)
        case HookTable():
            return _hook_part(plan, table, entry) if entry else _no_hook_part(table)
        case _:
            assert_never(table)


def _recipe(plan: Plan, recipe: Recipe) -> c.Function:
    """Its arguments are the locals that it uses."""
    code = new_function(plan, recipe.routine)
    code.is_recipe = True
    code.takes_notes = False
    for index, local in enumerate(recipe.operands):
        code.places[local] = code.keep(lists(ARGUMENTS, index))
    lower_block(code, recipe.statements)
    code.add(c.Return(code.value(recipe.result)))
    return code.function(ARGUMENTS)


def _no_ability(ability: Routine) -> c.Function:
    unused = [f"v{index}" for index in range(len(ability.parameters))]
    return c.Function((THIS, *unused), ())


def _no_hook_part(table: HookTable) -> c.Function:
    """A hook that has no guard always applies."""
    result = 1 if table is HookTable.GUARDS else 0
    return c.Function(_PARAMETERS[table], (c.Return(result),))


def _hook_part(plan: Plan, table: HookTable, entry: TableEntry) -> c.Function:
    routine = entry.routine
    code = new_function(plan, routine)
    if entry.block:
        enter_block(code, entry.block)
        if table is HookTable.AFTERWARDS:
            forget_stand_ins(code, entry.block)
    else:
        take_this(code)
    for index, local in enumerate(routine.parameters):
        code.lazy[local] = lists(ARGUMENTS, index)

    match table:
        case HookTable.GUARDS:
            _guard(code, entry.hook)
        case HookTable.AMOUNTS:
            code.pure = True
            code.takes_notes = False
            lower_block(code, routine.body)
        case HookTable.OFFERS:
            (offer,) = routine.body
            assert entry.hook and isinstance(offer, t.Offer)
            code.pure = True
            menus.list_offer(code, offer, entry.hook.target)
        case HookTable.BODIES | HookTable.AFTERWARDS:
            code.line(routine.span, SiteRole.HOOK)
            lower_body(code)
        case HookTable.RECIPES:
            raise TypeError("a recipe is no part of a hook")
        case _:
            assert_never(table)
    return code.function(*_PARAMETERS[table], counted=True)


def _guard(code: FunctionBuilder, hook: Hook | None) -> None:
    assert hook
    if code.plan.can_be_switched_off(hook):
        has_abilities = call("may_watch" if hook.timing is Timing.AFTER else "may_act", THIS)
        code.add(c.If(c.negated(has_abilities), (c.Return(0),)))
    if isinstance(forbid := change_of(hook), t.Forbid):
        menus.check_holes(code, forbid)
    guard = code.routine.guard
    if not guard:
        code.add(c.Return(1))
        return
    code.in_guard = True
    code.line(guard.span, SiteRole.CONDITION)
    code.add(c.Return(code.value(guard)))
    code.give_lists_back()  # even if the hook's own result is a list
