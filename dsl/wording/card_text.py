"""A whole card's text: a paragraph for each of its abilities and hooks."""

from attrs import frozen

from rulebender.dsl.program import Design, Hook, Program, Routine, tree as t
from rulebender.dsl.settings import Settings
from rulebender.dsl.wording import english, statements, triggers
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.steps import paragraph
from rulebender.dsl.wording.written_text import written_text


@frozen
class CardAbility:
    """An `ability` of a card's kind, and the `on` block that this card has for it."""

    declared: Routine
    code: Routine


def rules_text(design: Design, program: Program, settings: Settings) -> str:
    """The card's written `text`, or else its script in English, with a line for each ability and hook.

    The moves and icons printed on a card are designs too, each with a text of its own.
    """
    if written := written_text(design, program, settings):
        return written

    paragraphs = []
    for index, ability in enumerate(abilities_of(design)):
        context = Context(design, program, settings)
        text = _ability_text(context, ability.code)
        # The first ability is simply what the card does, so it has a heading only if the script words one.
        if text and (index > 0 or ability.declared.says):
            text = f"{triggers.heading(context, ability.declared)}: {english.capital(text)}"
        paragraphs.append(text)
    for hook in hooks_of(design):
        paragraphs.append(triggers.hooked(Context(design, program, settings), hook))
    return "\n".join(english.sentence(text) for text in paragraphs if text)


def deed_text(hook: Hook, program: Program, settings: Settings) -> str:
    """What a hook does, without its trigger: "draw a card". It is empty if that cannot be worded exactly."""
    if not hook.routine.this:
        return ""  # a lasting block's hook speaks of locals that only the block can name
    context = Context(None, program, settings)
    context.adopt(hook.routine)
    for local in hook.routine.parameters:
        context.meanings[local] = context.that(local.type)
    text = context.finish(paragraph(statements.block(context, hook.routine.body)))
    return "" if context.vague else text


def abilities_of(design: Design) -> list[CardAbility]:
    """The abilities that a card has code for, less any whose code only hands over to another of them."""
    abilities = []
    for kind in design.kind.ancestry():
        for declared in kind.abilities.values():
            if code := design.kind.implementation(declared):
                abilities.append(CardAbility(declared, code))
    own = {ability.declared for ability in abilities}
    return [ability for ability in abilities if not _hands_over(ability.code, own)]


def _hands_over(code: Routine, own: set[Routine]) -> bool:
    """Whether this is a kind's code that performs another ability of the same card, which has its own paragraph."""
    if code.card:
        return False
    for node in t.walk(code):
        match node:
            case t.Perform(thing=t.Get(local=local), ability=ability) if local is code.this and ability in own:
                return True
    return False


def hooks_of(design: Design) -> list[Hook]:
    """A card's hooks, starting with those of its topmost kind."""
    hooks = []
    for kind in design.kind.ancestry():
        hooks += kind.hooks
    return hooks


def _ability_text(context: Context, code: Routine) -> str:
    context.adopt(code)
    players = [local for local in code.parameters if context.is_player(local.type)]
    for local in players:
        if local.name == "you" or len(players) == 1:
            context.meanings[local] = english.YOU
    return paragraph(statements.block(context, code.body))
