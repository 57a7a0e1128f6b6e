"""Keywords: names that a `style` explains with a `reminder`, which cards then print in brackets."""

from __future__ import annotations

import re

from rulebender.dsl.program import BOOL, INT, Design, Field, FieldRole, Hook, Member, Routine, tree as t
from rulebender.dsl.wording import english
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.written_text import with_plurals


def printed(context: Context, design: Design) -> list[tuple[str, str]]:
    """The keywords among a card's printed fields, each with its reminder: ("Armour 2", "It takes 2 less damage.")."""
    found = []
    for field in design.kind.all_fields():
        if field.role is not FieldRole.PRINTED or not field.kind.parent:
            continue
        value = context.settings.value(design, field)
        reminder = context.hint(field.name, "reminder")
        if reminder and value and field.type in (BOOL, INT):
            number = f" {value}" if field.type is INT else ""
            found.append((context.in_words(field.name) + number, _filled(reminder, {field.name: str(value)})))
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, Member) and (reminder := context.hint(item.name, "reminder")):
                found.append((context.settings.words(item), reminder))
    return found


def explains(context: Context, hook: Hook) -> bool:
    """Whether a hook of the card's kind is only the working of a keyword, for which the reminder speaks."""
    if hook.routine.card:
        return False
    for node in t.walk(hook.routine.guard):
        match node:
            case t.Read(thing=thing, field=field) if hook.routine.this and t.is_use_of(hook.routine.this, thing):
                if _is_keyword(context, field):
                    return True
            case t.Apply(arguments=(t.Const(value=Member() as member), t.Read(thing=thing, field=field))):
                is_own = hook.routine.this and t.is_use_of(hook.routine.this, thing)
                if is_own and field.role is FieldRole.PRINTED and context.hint(member.name, "reminder"):
                    return True
    return False


def _is_keyword(context: Context, field: Field) -> bool:
    return field.role is FieldRole.PRINTED and bool(context.hint(field.name, "reminder"))


def reminder_of_call(context: Context, routine: Routine) -> list[str]:
    """The reminder of an effect or value, if it has one. Use it where the routine's parameters have meanings."""
    reminder = context.hint(routine.name, "reminder")
    if not reminder:
        return []
    numbers = {}
    for local in routine.parameters:
        meaning = context.definition(local)
        known = context.peek(meaning) if meaning and local.type is INT else None
        if known:
            numbers[local.name] = str(known.value)
    return [_filled(reminder, numbers)]


def _filled(reminder: str, numbers: dict[str, str]) -> str:
    """A number that the card does not fix is "that many"."""
    text = with_plurals(re.sub(r"\{(\w+)\}", lambda hole: numbers.get(hole[1], "that many"), reminder))
    return english.agreeing(text, is_one=False)


def with_reminders(text: str, reminders: list[str]) -> str:
    explained = " ".join(english.sentence(_filled(reminder, {})) for reminder in reminders)
    return f"{text} ({explained})" if explained else text
