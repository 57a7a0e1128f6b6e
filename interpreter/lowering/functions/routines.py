"""The functions that hold a routine's own code, and the parts that all functions of a routine share."""

from rulebender.dsl.program import Invariant, Kind, Program, Role, Routine, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import THIS, FunctionBuilder
from rulebender.interpreter.lowering.catalog import Failure, SiteRole
from rulebender.interpreter.lowering.constructs import notes, probing
from rulebender.interpreter.lowering.constructs.expressions import lower_expression
from rulebender.interpreter.lowering.constructs.statements import lower_block
from rulebender.interpreter.lowering.constructs.texts import Parts, emit_text
from rulebender.interpreter.lowering.memory import register
from rulebender.interpreter.lowering.plan import Plan
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call


def new_function(plan: Plan, routine: Routine) -> FunctionBuilder:
    return FunctionBuilder(plan, routine, lower_expression)


def take_parameters(code: FunctionBuilder) -> tuple[str, ...]:
    """Gives a variable for each. An effect that is given `none` for a thing that it needs does nothing."""
    variables = []
    for local in code.routine.parameters:
        variable = code.variable()
        variables.append(variable)
        code.places[local] = variable
        if code.routine.role in (Role.EFFECT, Role.PHASE) and isinstance(local.type, Kind) and not local.optional:
            is_carrier = code.plan.is_carrier(local)
            code.add(c.If(c.negated(call("untagged", variable) if is_carrier else variable), (c.Return(0),)))
            if local.type.root.name in ("Player", "Cell") and not is_carrier:  # of which there are no designs
                code.solid.add(variable)
    return tuple(variables)


def take_this(code: FunctionBuilder) -> None:
    """Gives `self` and `you` their meaning, in the code of a card or a kind."""
    routine = code.routine
    if routine.this and routine.you:
        code.source = THIS
        code.places[routine.this] = THIS
        looks_back = code.looks_back_at(t.use_of(routine.this))
        code.lazy[routine.you] = call("controller_then" if looks_back else "controller", THIS)


def own_code(plan: Plan, routine: Routine) -> c.Function:
    code = new_function(plan, routine)
    parameters = take_parameters(code)
    if routine.built_in and routine.role is Role.EFFECT:  # which is `resolve_trigger`
        code.run("run_trigger")
        return code.function(*parameters)
    if routine.this:
        parameters = (THIS, *parameters)
    take_this(code)
    lower_body(code)
    return code.function(*parameters, counted=True)


def lower_body(code: FunctionBuilder) -> None:
    """Code that can change things is wrapped in ENTER and LEAVE, from which each event gets its cause."""
    number = code.catalog.routines[code.routine]
    if not code.pure:
        if code.routine.role is Role.PHASE and code.routine.says:
            notes.tell(code, code.routine.says.parts)
        with code.recording():
            _emit_entry(code, number)
        code.on_every_way_out(c.Recording((c.Emit((m.LEAVE,)),)))
    lower_block(code, code.routine.body)


def _emit_entry(code: FunctionBuilder, number: int) -> None:
    routine = code.routine
    if isinstance(code.source, c.Load):  # the code is that of a lasting block
        code.run("announce_hook_of_block", number, THIS)
    elif code.source:
        code.run("announce", m.ENTER, number, code.source)
    else:
        code.add(c.Emit((m.ENTER, number)))
    # A phase that has been replaced runs inside its replacement, which has given the heading already.
    if routine.role is Role.PHASE and code.plan.program.routines[routine.name] is routine:
        code.line(routine.span, SiteRole.CONDITION)
        emit_text(code, m.BEGAN, _heading(code))


def _heading(code: FunctionBuilder) -> Parts:
    """A phase's `says`, or else its name and the first thing that it is about."""
    routine = code.routine
    worded = routine.worded
    if worded.says:
        for theirs, ours in zip(worded.parameters, routine.parameters, strict=True):
            code.places[theirs] = code.places[ours]
        return worded.says.parts
    title = routine.name.replace("_", " ").capitalize()
    for local in routine.parameters:
        if isinstance(local.type, Kind):
            return title, ": ", t.Get(routine.span, local.type, local)
    return (title,)


def checking_only(program: Program, invariant: Invariant) -> int:
    """What the register CHECKING holds while no other invariant is checked."""
    return m.ONLY_INVARIANT + list(program.invariants).index(invariant.name)


def invariant_check(plan: Plan, routine: Routine) -> c.Function:
    (invariant,) = (found for found in plan.program.invariants.values() if found.routine is routine)
    (condition,) = routine.body
    assert isinstance(condition, t.Return) and condition.value
    broken = Failure(f'the invariant "{invariant.name}" is broken', condition.span, invariant)

    code = new_function(plan, routine)
    parameters = take_parameters(code)
    checking = register(m.CHECKING)
    is_another = c.unequal(checking, checking_only(plan.program, invariant))
    code.add(c.If(c.both(c.at_least(checking, m.ONLY_INVARIANT), is_another), (c.Return(0),)))
    fuel = code.keep(register(m.FUEL))  # checking must not use up the steps of the game itself
    code.line(routine.span, SiteRole.CONDITION)
    with probing.invariant(code, fuel), code.when(code.value(routine.guard) if routine.guard else 1):
        probing.line(code, code.line(condition.span, SiteRole.STATEMENT))
        code.fail_if(c.negated(code.value(condition.value)), code.failure(broken))
    code.add(c.assign(register(m.FUEL), fuel))
    return code.function(*parameters)


def cell_name(plan: Plan, namer: Routine) -> c.Function:
    code = new_function(plan, namer)
    take_this(code)
    code.line(namer.span, SiteRole.CONDITION)
    with code.recording():
        emit_text(code, m.SAID, namer.says.parts if namer.says else ())
    return code.function(THIS)
