"""The English for a sum binds as the script does, or else the card is flagged."""

import re
from itertools import product

import pytest

from rulebender.dsl.wording.card_text import wording

EFFECTS = """
value limit says "the limit" = 1
value worth(hero: Hero) says "{hero}'s points per quest" = 1
effect weaken(hero: Hero, amount: int) says "{hero} gets -{amount} might": do nothing
effect haggle(player: Player, amount: int) says "{player} pays {amount} less": do nothing
effect loot(player: Player, amount: int) says "{player} draws {amount} card(s) and discards a card": do nothing
"""
# In these, N counts your Heroes and G is your gold.
TEXTS = {
    "modify might(self): subtract N + 1": "This has -1 might, and -1 for each Hero.",
    "modify might(self): subtract 3 - 2 * N": "This has -3 might, and +2 for each Hero.",
    "modify might(self): subtract if asleep then 2 else 1": "This has -1 might, or -2 if it is asleep.",
    "modify might(self): subtract max(N, 1)": "This has -X might, where X is the number of Heroes (at least 1).",
    "modify worth(self): add 1": "This has +1 point per quest.",
    "modify price(self): subtract N + 1": "This costs 1 less, and 1 less for each Hero.",
    "modify price(self): subtract -2": "This costs 2 more.",
    "modify price(self): subtract min(N, 3)": "This costs 1 less for each Hero, up to 3 less in all.",
    "modify limit: subtract max(G, 1)": "The limit is reduced by your gold (at least 1).",
    "modify limit: add 2 * G + 1": "The limit is increased by twice your gold, plus 1.",
    "on use: you.gold -= max(N, 1)": "Lose 1 gold for each Hero, but at least 1 in all.",
    "on use: you.gold -= 3 - N": "Lose 3 gold, but 1 less for each Hero.",
    "on use: weaken(self, N + 1)": "This gets -1 might, and -1 for each Hero.",
    "on use: weaken(self, -2)": "This gets +2 might.",
    "on use: haggle(you, N + 2)": "Pay 2 less, and 1 less for each Hero.",
    "on use: loot(you, N)": "Draw X cards and discard a card, where X is the number of Heroes.",
    "modify limit if G >= N - 1: add 1": (
        "The limit is increased by 1 while your gold is at least the number of Heroes minus 1."
    ),
}
USES = (
    "modify might(self): subtract {}",
    "modify price(self): add {}",
    "on use: you.gold -= {}",
    "on use: hurt(self, {})",
)
SHAPES = (
    "{} + 1",
    "{} - 1",
    "5 - {}",
    "-{}",
    "2 * {}",
    "{} / 3",
    "min({}, 3)",
    "max({}, 3)",
    "min(G, {})",
    "abs(G - {})",
)


def worded(load, scripts):
    cards = ""
    for number, script in enumerate(scripts):
        code = re.sub(r"\bG\b", "you.gold", re.sub(r"\bN\b", "count(you.party)", script))
        cards += f'Hero "{number}":\n    hit_points = 1\n    {code}\n'
    program, settings = load(EFFECTS + cards)
    return {
        script: wording(design, program, settings)
        for script, design in zip(scripts, program.designs.values(), strict=True)
    }


def test_each_number_of_an_amount_goes_the_right_way(load):
    found = worded(load, list(TEXTS))
    assert {script: one.text.replace(" in your party", "") for script, one in found.items()} == TEXTS
    assert not any(one.doubts for one in found.values())


@pytest.mark.parametrize("use", USES)
def test_sums_that_differ_do_not_read_alike(load, use):
    sums = [outer.format(f"({inner.format('N')})") for outer, inner in product(SHAPES, SHAPES)]
    values = {}
    for written, one in zip(sums, worded(load, [use.format(written) for written in sums]).values(), strict=True):
        table = [eval(written.replace("/", "//"), {"N": n, "G": g}) for n, g in product(range(12), (0, 4, 9))]
        if not one.doubts:
            assert values.setdefault(one.text, table) == table, one.text
    assert len(values) > 20
