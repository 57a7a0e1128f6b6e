"""Expressions as noun phrases, with a pronoun for whatever was mentioned last."""

from __future__ import annotations

from rulebender.dsl.program import BOOL, INT, Design, Kind, ListOf, Local, ZoneOf, tree as t
from rulebender.dsl.program.builtins import BUILTINS
from rulebender.dsl.wording import amounts, conditions, english, groups, says
from rulebender.dsl.wording.english import IT, THEM, YOU, Noun
from rulebender.dsl.wording.voice import Voice, is_brief


def noun(voice: Voice, value: t.Expression) -> Noun:
    value = voice.resolve(value)
    for pronoun in (YOU, IT, THEM):
        if voice.means(value, pronoun):
            return pronoun
    if known := voice.constant(value):
        return _constant(voice, known)
    if not isinstance(value.type, Kind | ListOf):
        return _described(voice, value)
    identity = voice.identity(value)
    voice.mentions.append(identity)
    if identity == voice.last_player:
        return THEM
    if identity == voice.last:
        return THEM if isinstance(value.type, ListOf) else IT
    start = len(voice.mentions)
    said = _described(voice, value)
    # What is named only on the way to this, like the deck in "the top card of your deck", is no rival for "it".
    voice.mentions[start:] = [inner for inner in voice.mentions[start:] if inner == voice.last_player]
    if voice.is_player(value.type) or said.text.endswith(("opponent", "partner")):
        voice.last_player = identity
    else:
        voice.last = identity
    return said


def recall(voice: Voice, local: Local) -> t.Expression | Noun:
    """What to say for a name. Whatever is long is said once, and is "that card" from then on."""
    meaning = voice.meanings.get(local)
    if meaning is None:
        called = voice.called(local.type)
        named = english.spaced(local.name) if local.name and local.name != "self" else called
        return Noun(f"the {called if called.lower() == named else named}", isinstance(local.type, ListOf))
    if isinstance(meaning, Noun):
        return meaning
    if not isinstance(meaning, t.Expr) or not is_brief(meaning):
        voice.meanings[local] = voice.that(local.type)
    if not voice.patient:
        return voice.that(local.type)
    return meaning if isinstance(meaning, t.Expr) else meaning()


def _constant(voice: Voice, known: t.Const) -> Noun:
    match known.value:
        case None | ():
            return Noun("nobody" if voice.is_player(known.type) else "nothing")
        case bool() as truth:
            return Noun(str(truth).lower())
        case int() as number:
            return Noun(str(number), number=number)
        case Design() as design if design.name:
            return Noun(english.indefinite(design.name))
        case tuple() as items:
            return Noun(english.listing([voice.settings.words(item) for item in items]), plural=True)
    return Noun(voice.settings.words(known.value))


def _described(voice: Voice, value: t.Expression) -> Noun:
    match value:
        case t.Get(local=local):
            if isinstance(meaning := recall(voice, local), Noun):
                return meaning
            with voice.inside():
                return noun(voice, meaning)
        case t.Choice():
            return chosen(voice, value)
        case t.Create():
            return Noun(f"{created(voice, value, 'new')} created in {noun(voice, value.zone).text}")
        case t.Call(routine=routine, arguments=arguments) if routine.role == "value" and value.type is not BOOL:
            return says.noun(voice, routine, arguments)
        case t.Call(routine=routine) | t.Perform(ability=routine) if routine.role != "value":
            return Noun(f"the result of the {english.spaced(routine.name)}")
        case _ if value.type is BOOL:
            return Noun(f"whether {conditions.condition(voice, value)}")
        case t.Read():
            return _field(voice, value)
        case t.IsKind(thing=thing):
            return _described(voice, voice.resolve(thing))
        case t.Cells(at=(column, row)):
            where = f"column {noun(voice, column).text}, row {noun(voice, row).text}"
            return Noun(f"the {voice.called(value.type)} at {where}")
        case t.Apply(name="if", arguments=(test, one, other)):
            if known := voice.constant(test):
                return noun(voice, one if known.value else other)
            usual, special = noun(voice, other), noun(voice, one).text
            return Noun(f"{usual.text} (or {special} if {conditions.condition(voice, test)})", usual.plural)
        case _ if isinstance(value.type, ListOf):
            return Noun(groups.group(voice, value).all(), plural=True)
        case t.Apply():
            return (value.type is INT and amounts.calculation(voice, value)) or _applied(voice, value)
    return voice.that(value.type)


def _field(voice: Voice, value: t.Read) -> Noun:
    name = voice.label(value.field.name)
    if isinstance(value.type, ZoneOf):
        if value.thing and value.field.kind.is_a(voice.program.kinds["Cell"]):
            return noun(voice, value.thing)
        name = zone_name(voice, value)
    elif value.type is INT and english.is_plural(name):
        if value.thing is None:
            return Noun(f"the number of {name}")
        owner = noun(voice, value.thing)
        has = english.Clause(owner, "has").statement() if voice.is_player(value.thing.type) else f"on {owner.text}"
        return Noun(f"the number of {name} {has}")
    many = isinstance(value.type, ListOf)
    if value.thing:
        return Noun(noun(voice, value.thing).owning(name), many)
    return Noun(name if "'s " in name else f"the {name}", many)


def zone_name(voice: Voice, zone: t.Read) -> str:
    """A label that names the zone's contents, such as "Spent coins", says more than the zone's own name."""
    label = str(voice.settings.styles.get(zone.field.name, {}).get("label", ""))
    kind = voice.called(zone.type)
    if all(word in label.lower().replace("-", "") for word in zone.field.name.split("_")):
        if label.startswith(kind) or "'s " in label:
            return label
        if kind in label:
            return label[0].lower() + label[1:]
    return english.spaced(zone.field.name)


def _applied(voice: Voice, value: t.Apply) -> Noun:
    match value.name, value.arguments:
        case "first" | "last" as end, (t.Apply(name="contents", arguments=(zone,)),) if not (
            isinstance(zone, t.Read) and zone.field.in_play
        ):
            side = "top" if end == "first" else "bottom"
            return Noun(f"the {side} {voice.called(value.type)} of {noun(voice, zone).text}")
        case "first" | "last" as end, (items,):
            return Noun(groups.group(voice, items).one(f"the {end}"))
        case "at", (items, index):
            return Noun(f"{groups.group(voice, items).one('the')} in position {noun(voice, index).text}")
        case "random", (t.Apply(name="range", arguments=(low, high)),):
            if voice.number(low) == 1 and voice.number(high):
                return Noun(f"a roll of {english.indefinite(f'{voice.number(high)}-sided die')}")
            return Noun(f"a random number from {noun(voice, low).text} to {noun(voice, high).text}")
        case "random", (items,):
            return Noun(groups.group(voice, items).picked().one("a random"))
        case "the", (t.Const(value=Design() as design),):
            return Noun(f"the {voice.settings.name(design)}")
        case "holder" | "controller" | "position" | "zone" as name, (thing,):
            return Noun(noun(voice, thing).owning(name))
        case name, arguments if name in BUILTINS:
            return Noun(BUILTINS[name].says.format(*(noun(voice, argument).text for argument in arguments)))
        case _, (inner,):
            return noun(voice, inner)
    return voice.that(value.type)


def created(voice: Voice, value: t.Create, adjective: str = "") -> str:
    design = voice.constant(value.design)
    if design and isinstance(design.value, Design):
        name = f"{adjective} {voice.settings.name(design.value)}".lstrip()
        return amounts.counted(voice, value.amount, name, english.plural(name))
    original = noun(voice, value.design)
    return f"{amounts.counted(voice, value.amount, 'copy', 'copies')} of {'each of ' * original.plural}{original.text}"


def picks(voice: Voice, choice: t.Choice, verb_says_may: bool = False) -> Noun:
    """What is to be picked, whoever picks it."""
    assert choice.items
    items = groups.group(voice, choice.items).picked()
    if choice.form == "order":
        return Noun(f"{items.all()} in any order", plural=True)
    if choice.amount:
        amount = amounts.amount(voice, choice.amount, countable=True)
        return Noun(items.some(f"{'up to ' * (choice.form == 'up to')}{amount.text}", amount.number == 1), plural=True)
    return Noun(items.some("up to one", True) if choice.form == "may" and not verb_says_may else items.one())


def chosen(voice: Voice, choice: t.Choice) -> Noun:
    if choice.form == "agree":
        return Noun(f"whether {conditions.condition(voice, choice)}")
    picked = picks(voice, choice)
    if voice.means(choice.player, YOU):
        return picked
    return Noun(f"{picked.text} of {noun(voice, choice.player).possessive} choice", picked.plural)
