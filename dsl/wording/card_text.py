"""A whole card's text: a paragraph for each of its abilities and hooks."""

import re
from collections.abc import Iterator

from attrs import frozen

from rulebender.dsl.program import (
    BOOL,
    INT,
    VOID,
    Design,
    FieldRole,
    Hook,
    ListOf,
    Local,
    Program,
    Routine,
    Timing,
    tree as t,
)
from rulebender.dsl.settings import Settings
from rulebender.dsl.wording import (
    allowances,
    claims,
    english,
    icons,
    keywords,
    phrases,
    readability,
    statements,
    triggers,
)
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import GAP, Doubt
from rulebender.dsl.wording.outside_rules import OutsideRules, outside_rules_of
from rulebender.dsl.wording.sentence_parts import THIS, YOU, Noun
from rulebender.dsl.wording.steps import Step, is_tangled, paragraph
from rulebender.dsl.wording.written_text import written_text

_MOST_DOUBTS = 3  # of one paragraph, where later ones mostly follow from the first
# An ability's one player is the reader if it has such a name. A "bidder" or a "guest" may be somebody else.
_READERS = ("player", "p", "me", "user")


@frozen
class CardAbility:
    """An `ability` of a card's kind, and the `on` block that this card has for it."""

    declared: Routine
    code: Routine


@frozen
class Wording:
    """A card's text, and the places in its script for which that text cannot be trusted."""

    text: str
    doubts: tuple[Doubt, ...] = ()
    quoted: frozenset[Routine] = frozenset()  # those whose `says` it relies on


def rules_text(design: Design, program: Program, settings: Settings) -> str:
    """The card's written `text`, or else its script in English, with a line for each ability and hook.

    The moves and icons printed on a card are designs too, each with a text of its own.
    """
    return wording(design, program, settings).text


def wording(design: Design, program: Program, settings: Settings) -> Wording:
    card = _Card(design, program, settings)
    card.add_keywords()
    if written := written_text(design, program, settings):
        is_explained = [line for line in card.lines if line.partition(" (")[0].lower() not in written.lower()]
        return Wording("\n".join([*is_explained, written]))
    card.add_script()
    return Wording("\n".join(card.lines), tuple(dict.fromkeys(card.doubts)), frozenset(card.quoted))


class _Card:
    """One card's text, as it is put together."""

    def __init__(self, design: Design, program: Program, settings: Settings) -> None:
        self.design = design
        self.program = program
        self.settings = settings
        self.lines: list[str] = []
        self.doubts: list[Doubt] = []
        self.quoted: set[Routine] = set()
        self._reminded: set[str] = set()
        self._allowances: list[allowances.Allowance] = []

    def add_keywords(self) -> None:
        for keyword, reminder in keywords.printed(self._context(), self.design):
            self.lines.append(keywords.explained(english.capital(keyword), [reminder]))

    def add_script(self) -> None:
        outside = outside_rules_of(self.program).get(self.design) or OutsideRules()
        abilities = abilities_of(self.design)
        hooks = hooks_of(self.design) + outside.hooks
        routines = [ability.code for ability in abilities] + [hook.routine for hook in hooks]
        self._allowances = allowances.find(self._context(), routines, hooks)
        renewals = [allowance.renewal for allowance in self._allowances]

        context = self._context()
        for start in _starting_values(context, self.design):
            self._add(context, start)
        for ability in abilities:
            context = self._context(ability.code)
            self._add(context, _ability_text(context, ability), ability.code)
        for hook in hooks:
            context = self._context(hook.routine)
            never_acts = hook.routine.guard and context.never_holds(hook.routine.guard)
            if not never_acts and hook not in renewals and not keywords.explains(context, hook):
                self._add(context, triggers.hooked(context, hook), hook.routine, hook.timing is Timing.MODIFY)

        is_left_to_the_rulebook = self.program.kinds["Thing"].fields["text"] in self.design.values
        if outside.tests and not is_left_to_the_rulebook:
            why = "the rules single this card out here"
            mend = 'make this a hook on the card or a keyword, leave it to the rulebook with `text = ""`'
            self.doubts.append(Doubt(outside.tests[0].span, why, mend))
            self.lines.append(GAP)

    def _context(self, routine: Routine | None = None) -> Context:
        context = Context(self.design, self.program, self.settings)
        if routine:
            context.adopt(routine)
        for allowance in self._allowances:
            if allowance.routine is routine:
                allowances.leave_out(context, allowance)
        return context

    def _add(self, context: Context, text: str, routine: Routine | None = None, modifies: bool = False) -> None:
        sentences = [context.finish(text)]
        sentences += [allowances.limit(context, one) for one in self._allowances if one.routine is routine and text]
        if routine:
            context.ledger.audit(routine)
            readability.review(context, sentences[0], routine)
        if modifies:
            context.ledger.mend_with_a_value()
        self.doubts += list(dict.fromkeys(context.ledger.doubts))[:_MOST_DOUBTS] or context.ledger.awkward[:1]
        self.quoted |= context.ledger.quoted
        text = " ".join(map(english.sentence, filter(None, allowances.with_limit_first(sentences))))
        if context.ledger.doubts and GAP not in text:
            text = f"{text} {GAP}".lstrip()
        if "Card" not in self.design.kind.root.name:
            text = text.replace("his card's", f"his {context.called(self.design.kind)}'s")
        reminders = []
        obeyed = {reminder.text: reminder for reminder in context.reminders if reminder.is_obeyed}
        for reminder in context.reminders:
            if reminder.text not in self._reminded:
                self._reminded.add(reminder.text)
                reminders.append(obeyed.get(reminder.text, reminder))
        if text:
            text = icons.marked(context, phrases.rephrased(text, self.program.phrases))
            self.lines.append(keywords.with_reminders(text, reminders))


def _starting_values(context: Context, design: Design) -> Iterator[str]:
    """What the card's own `var` fields hold at first, unless that is nothing."""
    for field, written in design.kind.defaults.items() if design.kind.card else ():
        value = context.settings.resolve(written)
        if field.role is not FieldRole.VAR or (not value and field.kind is design.kind):
            continue
        name = context.label(field.name)
        each = "".join(f" for each {context.called(key)}" for key in field.keys)
        if field.type is INT:
            yield f"this starts with {value} {english.singular(name) if value == 1 else name}{each}"
        elif field.type is BOOL:
            state = claims.flag(THIS, name)
            start = {"is": "this starts", "has": "this starts with"}.get(state.verb) if value else None
            yield (start + state.rest if start else f"at first, {state.negated(not value).statement()}") + each
        else:
            yield f"at first, {THIS.owning(name)} is {context.settings.words(value)}{each}"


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


def _ability_text(context: Context, ability: CardAbility) -> str:
    assert context.design
    code = ability.code
    players = [local for local in code.parameters if context.is_player(local.type)]
    for declared, local in zip(ability.declared.parameters, code.parameters, strict=True):
        is_reader = local.name == "you" or (players == [local] and local.name in _READERS)
        words = YOU if is_reader else _what_was_given(context, local, code)
        context.meanings[local] = context.meanings[declared] = words
        context.subjects.append(words)
    if code.result is not VOID:
        context.find_answers(code.body)
        context.unit = context.hint(ability.declared.name, "result")
    heading = triggers.heading(context, ability.declared, context.design.kind)
    steps = statements.block(context, code.body)
    text = paragraph(steps)
    if code.result is INT and not context.unit and not english.is_plural(heading):
        mend = f'say it as in `style {ability.declared.name}: result = "point(s)"`'
        context.awkward(ability.declared.span, "nothing says what its number counts", mend)
    if heading.endswith("If you do") and text:
        return _after_an_offer(heading, steps)
    return f"{heading}: {english.capital(text)}" if heading and text else text


def _after_an_offer(heading: str, steps: list[Step]) -> str:
    """Steps after a heading that ends "If you do"."""
    text = paragraph(steps)
    if not text.startswith("if "):
        return paragraph(steps, f"{heading}, ")
    if len(steps) == 1 and not is_tangled(steps) and " or " not in text.partition(",")[0]:
        return f"{heading} and {text.removeprefix('if ')}"
    if offer := re.fullmatch(r"(.*\bmay [^.,]+)\. If you do", heading):
        return f"{offer[1]} to do the following. {english.capital(text)}"
    return f"{heading}, do the following. {english.capital(text)}"


def _what_was_given(context: Context, local: Local, code: Routine) -> Noun:
    """An ability's parameters are terms of the game, as "the target" is. A mere letter gives way to its kind."""
    name = english.spaced(local.name)
    is_only_one = [other.type for other in code.parameters].count(local.type) == 1
    if local.type is INT and len(name) == 1:
        return Noun(context.letter(local.span))
    if name == context.called(local.type).lower() or (len(name) < 3 and is_only_one):
        name = context.called(local.type)
    return Noun(f"the {name}", plural=isinstance(local.type, ListOf))
