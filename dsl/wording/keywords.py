"""Keywords: names that a `style` explains with a `reminder`, which cards then print in brackets."""

from __future__ import annotations

import re

from rulebender.dsl.program import BOOL, INT, Design, Field, FieldRole, Hook, Member, Routine, tree as t
from rulebender.dsl.wording import english
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.names import Reminder, headed
from rulebender.dsl.wording.written_text import with_plurals

_BETWEEN_SENTENCES = re.compile(r"(?<=\.)(?<!\b[DMS][rst]\.)(?<!\bMrs\.) (?![a-z])")
_TRIGGER = re.compile(r"^(If|When|After) [^,:]*[,:]")
_STEM = 4  # the letters that "investigates" and "investigated" are taken to share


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


def remind_of_call(context: Context, routine: Routine, is_obeyed: bool = False, is_hooked: bool = False) -> None:
    """Notes the reminder of an effect or value, if it has one. Use it where the routine's parameters have meanings."""
    reminder = context.hint(routine.name, "reminder")
    if not reminder:
        return
    numbers = {}
    for local in routine.parameters:
        meaning = context.definition(local)
        known = context.peek(meaning) if meaning and local.type is INT else None
        if known:
            numbers[local.name] = str(known.value)
    keyword = context.in_words(routine.name)
    cue = " ".join(part for part in routine.says.parts if isinstance(part, str)) if routine.says else keyword
    context.reminders.append(Reminder(keyword, _filled(reminder, numbers), cue, is_obeyed, is_hooked))


def _filled(reminder: str, numbers: dict[str, str]) -> str:
    """A number that the card does not fix is "that many"."""
    text = with_plurals(re.sub(r"\{(\w+)\}", lambda hole: numbers.get(hole[1], "that many"), reminder))
    text = re.sub(r"\bthe (top|bottom) that many (\S+) of\b", r"that many \2 from the \1 of", text)
    return re.sub(r"\b(the (?:top|bottom)) 1 ", r"\1 ", english.agreeing(text, is_one=False))


def with_reminders(paragraph: str, reminders: list[Reminder]) -> str:
    """Each comes straight after the first sentence that uses its keyword, or else at the end."""
    sentences = _BETWEEN_SENTENCES.split(paragraph)
    texts: list[list[str]] = [[] for _ in sentences]
    for reminder in reminders:
        stems = {word[:_STEM] for word in re.findall(r"\w{3,}", reminder.cue.lower())}
        searched = [_TRIGGER.sub("", one) if reminder.is_obeyed else one for one in sentences]
        scores = [sum(bool(re.search(rf"\b{stem}", one.lower())) for stem in stems) for one in searched]
        index = scores.index(max(scores)) if any(scores) else -1
        last_step = sentences[index].lower().rpartition(" then ")[2]
        follows_its_order = reminder.is_obeyed and any(stem in last_step for stem in stems) and not texts[index]
        texts[index].append(reminder.text if follows_its_order else _headed(reminder))
    return " ".join(map(explained, sentences, texts))


def _headed(reminder: Reminder) -> str:
    """By itself, a reminder that gives an order, or tells of what is only hooked, would read as the card's own."""
    first_word = reminder.text.partition(" ")[0]
    is_an_order = english.can_start_an_order(first_word) or first_word == "You"
    return headed(reminder.keyword, reminder.text) if is_an_order or reminder.is_hooked else reminder.text


def explained(text: str, reminders: list[str]) -> str:
    words = " ".join(english.sentence(_filled(reminder, {})) for reminder in reminders)
    return f"{text} ({words})" if words else text
