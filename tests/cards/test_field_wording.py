"""The English for fields with keys, for lists in fields, and for `unseen`."""

import textwrap

import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.settings import settle
from rulebender.dsl.wording import rules_text
from rulebender.workbench.cards.script_writer import ScriptWriter

GAME = """
enum Element: fire, water
param most = 5
kind Site is Cell:
    var holds[Player] = 0
    var scouted[Player] = false
grid land of Site, 2 by 2
kind Card:
    var charges[Element] = 0
    var mood[Player]: Element
    var allies: list of Card = []
    ability use(you: Player, site: Site)
zone table of Card
zone pile of Card, hidden
each player:
    var mana[Element] = 0
    zone hand of Card, private
    zone field of Card, in play
value foe(you: Player) says "{you}'s opponent" = you.next
Card "Probe":
"""

CASES = {
    "you.mana[fire] += 2": "Gain 2 fire mana.",
    "if charges[water] > 1: charges[fire] -= 1": "If this has more than 1 water charge, remove a fire charge from it.",
    "for space in land: space.holds[foe] = 0": "Your opponent loses all their holds at each Site.",
    "for space in land: space.scouted[you] = true": "Mark each Site as scouted for you.",
    "you.mana[fire] += sum(space.holds[foe] for space in land)": (
        "Gain fire mana equal to the number of holds your opponent has at all Sites."
    ),
    "destroy card in you.field where card.mood[foe] is fire": (
        "Remove the cards on your field whose mood for your opponent is fire from the game."
    ),
    "allies += you.field": "Add the cards on your field to this card's allies.",
    "allies -= you.hand": "Take the cards in your hand out of this card's allies.",
    "allies = []": "Empty this card's allies.",
    "let before = allies\nallies = []\nmove before to you.hand": (
        "Note this card's allies. Empty this card's allies. Put the noted cards into your hand."
    ),
    "move top of pile to you.hand unseen": "Put the top card of the pile into your hand unseen.",
    "move self to table unseen": "Put this onto the table face down.",
    'create "Probe" in table unseen': "Create a Probe on the table face down.",
    "move self to pile unseen": "Put this on the bottom of the pile.",
}


@pytest.mark.parametrize(("code", "text"), CASES.items(), ids=range(len(CASES)))
def test_wording(script, code, text):
    program = check(script(f"{GAME}    on use:\n{textwrap.indent(code, ' ' * 8)}\n"))
    assert rules_text(program.designs["Probe"], program, settle(program, {})) == text


def test_an_export_keeps_the_keys_and_the_range_of_a_cards_own_field(script):
    line = "var picks[Player, Element]: list of int = [1, 2] in 0..most, private"
    program = check(script(f"{GAME}    {line}\n"))
    assert ScriptWriter(program, settle(program, {})).script(program.designs["Probe"]) == line
