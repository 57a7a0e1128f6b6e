"""Random short scripts, in whose text a pronoun must stand for the thing that was named last.

Each local is of a kind of its own, from a zone of its own, and has its own verb. So the text shows which one every
instruction is about, with no help from the wording code. To read some: python tests/cards/test_pronouns.py
"""

import random
import re
import tempfile
import textwrap
from pathlib import Path

import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.settings import settle
from rulebender.dsl.wording.card_text import wording

# A kind, and the verb that is used only of that kind.
VERBS = {"Gem": "polish", "Map": "fold", "Key": "twist"}
GAME = """
enum Colour: red, blue, green, yellow
kind Card:
    ability play(you: Player)
each player:
    var gold = 0
game "Pronouns" for 2 players: do nothing
"""
KIND = """
kind {kind}:
    colour: Colour = none
zone {name}_pile of {kind}, hidden
style {name}_pile: label = "{name} pile"
effect {verb}(thing: {kind}) says "{verb} {{thing}}": do nothing
value is_{name}_rare(thing: {kind}) says "{{thing}} is {verb}able" = true
"""
SOURCES = (
    "top of {}_pile",
    "bottom of {}_pile",
    "you choose from {}_pile",
    "you may choose from {}_pile",
    "random from {}_pile",
    "first(one in {}_pile where one.colour is red)",
)
NOUN = re.compile(r"\b(Gem|Map|Key|(?:a|the chosen) colour)\b")
# A guard pays this much gold if its local is there, or is missing.
PAYMENTS = {"Gem": 11, "Map": 12, "Key": 13}


def random_lines(dice):
    waiting = dice.sample(list(VERBS), dice.randint(1, 3))
    named, lines = [], []
    has_guessed = False
    for _ in range(dice.randint(3, 6)):
        if waiting and (not named or dice.random() < 0.35):
            named.append(waiting.pop())
            name = named[-1].lower()
            lines.append(f"let {name} = {dice.choice(SOURCES).format(name)}")
            if dice.random() < 0.4:
                lines.append(f"if {name} is none: return")
        elif not has_guessed and dice.random() < 0.2:
            has_guessed = True
            lines.insert(dice.randint(0, len(lines)), "let guess = you choose from every Colour")
        else:
            lines.append(random_use(dice, dice.choice(named), has_guessed))
    return lines + [f"{VERBS[kind]}({kind.lower()})" for kind in named if dice.random() < 0.7]


def random_use(dice, kind, has_guessed):
    name = kind.lower()
    use = f"{VERBS[kind]}({name})"
    colour = "guess" if has_guessed else "blue"
    return dice.choice(
        [
            use,
            "you.gold += 1",
            f"if {name} is none: return",
            f"if {name} is none: return\nyou.gold += {PAYMENTS[kind]}",
            f"if {name} is none: you.gold += {PAYMENTS[kind]}",
            f"if {name} is not none: you.gold += {PAYMENTS[kind]}",
            f"if {name} is not none: {use}",
            f"if is_{name}_rare({name}): you.gold += 2\nelse: {use}",
            f"if {name}.colour is {colour}: {use}\nelse: you.gold += 3",
        ]
    )


def worded_scripts(folder, seed, count):
    """Each script, with its text. Those that are flagged are left out."""
    dice = random.Random(seed)
    scripts = ["\n".join(random_lines(dice)) for _ in range(count)]
    kinds = [KIND.format(kind=kind, name=kind.lower(), verb=verb) for kind, verb in VERBS.items()]
    cards = [
        f'Card "C{index}":\n    on play:\n{textwrap.indent(code, " " * 8)}\n' for index, code in enumerate(scripts)
    ]
    path = folder / "pronouns.rules"
    path.write_text("".join([GAME, *kinds, *cards]), encoding="utf-8")
    program = check(path)
    settings = settle(program, {})
    texts = [wording(program.designs[f"C{index}"], program, settings) for index in range(count)]
    return [(code, worded.text) for code, worded in zip(scripts, texts, strict=True) if not worded.doubts]


def faults(text):
    found = []
    for kind, verb in VERBS.items():
        paid = rf"there is (?:one|none)(?:, nothing more happens\.|,) gain {PAYMENTS[kind]}"
        for pronoun in re.finditer(rf"\b({verb} it|it is (not )?{verb}able|{paid})\b", text, re.IGNORECASE):
            things = [noun for noun in NOUN.findall(text[: pronoun.start()]) if noun != "the chosen colour"]
            if things[-1:] != [kind]:
                found.append(f"{pronoun[0]!r} is not about the last thing named")
        for pointer in re.finditer(rf"\b(that|such|the (chosen|picked|noted|original|\w+ed)) {kind}\b", text):
            if kind not in text[: pointer.start()]:
                found.append(f"{pointer[0]!r} points back at nothing")
    for pronoun in re.finditer(r"\b(it|its|there is (one|none))\b", text):
        if NOUN.findall(text[: pronoun.start()])[-1:] in ([], ["a colour"]):
            found.append(f"{pronoun[0]!r} follows no thing")
    return found


@pytest.mark.parametrize("count", [400, pytest.param(3000, marks=pytest.mark.slow)])
def test_a_pronoun_stands_for_the_last_thing_named(tmp_path, count):
    worded = worded_scripts(tmp_path, seed=1, count=count)
    assert len(worded) > count / 3
    assert [(code, text, faults(text)) for code, text in worded if faults(text)] == []


@pytest.mark.parametrize(
    "text",
    [
        "Choose a colour. If there is none, nothing more happens.",
        "Choose a Gem. Choose a Map. Polish it.",
        "Choose a Gem. Choose a Map. If there is one, gain 11 gold.",
        "Fold that Map.",
    ],
)
def test_a_stray_pronoun_is_noticed(text):
    assert faults(text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for script, english in worded_scripts(Path(scratch), seed=2, count=60):
            print(f"{script}\n> {english}\n")
