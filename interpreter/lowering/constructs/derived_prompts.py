"""Lowers the question of a decision that its script does not word. ../prompts.py finds the words."""

from attrs import frozen

from rulebender.dsl.program import Kind, Local, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering import prompts
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs.texts import Parts, push_text
from rulebender.interpreter.runtime.translate import call


@frozen
class DerivedPrompt:
    """The `full` question is for a player who knows the faces of all the `things`. Any other gets the `plain` one."""

    full: Parts
    plain: Parts
    things: tuple[c.Expr, ...]


def derived_prompt(code: FunctionBuilder, node: t.Choice | t.Menu) -> Parts | DerivedPrompt:
    program = code.plan.program
    plain = prompts.plain_question(program, node)
    wording = prompts.question(program, code.plan.surroundings, code.routine, node)
    if not wording:
        return plain
    parts = wording.parts
    things = [code.value(t.use_of(local)) for local in wording.things]
    if code.source:
        things.append(code.source)
        if _is_on_a_card(code):
            card = Local("", node.span, code.plan.thing)
            code.places[card] = code.source
            parts = (t.use_of(card), ": ", *parts)
    return DerivedPrompt(parts, plain, tuple(things)) if things else parts


def _is_on_a_card(code: FunctionBuilder) -> bool:
    this = code.routine.this
    return bool(code.routine.card) or (this is not None and isinstance(this.type, Kind) and this.type.has_designs)


def push_prompt(code: FunctionBuilder, prompt: Parts | DerivedPrompt, seat: c.Expr) -> None:
    if not isinstance(prompt, DerivedPrompt):
        push_text(code, prompt)
        return
    knows_all: c.Expr = 1
    for thing in prompt.things:
        knows_all = c.both(knows_all, code.keep(call("is_known_to", thing, seat)))
    with code.when(knows_all):
        push_text(code, prompt.full)
    with code.otherwise():
        push_text(code, prompt.plain)
