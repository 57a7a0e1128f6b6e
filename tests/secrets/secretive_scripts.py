"""A Hypothesis strategy for small games that read their secrets in every way, and hold them while they ask questions.

In a form, `<int>`, `<card>` and so on stand for an expression of that sort, `<block>` for some statements, and `$int`
for a new local. All that a game works out ends up in `trail`, so that a difference anywhere shows at its end.
"""

import re
from itertools import count
from random import Random
from textwrap import indent

from hypothesis import strategies as st

_PRELUDE = """
kind Card:
    rank: int
Card "Card {rank}" for rank in 1..8
Card "Snare":
    rank = 0
    modify toll: add 2
    after pay(player, amount): trail += amount
zone deck of Card, hidden
zone out of Card
var dial = 1 in 1..3, hidden
var trail = 0
var marked: Card
each player:
    zone hand of Card, private
    zone traps of Card, private, in play
    var bid = 1 in 1..3, private
    var gold = 0

value toll = 0
value rank_of(card: Card) = if card is none then 0 else card.rank
value strength(player: Player) = sum(card.rank for card in player.hand)
value score(player: Player) = player.gold - player.next.gold + trail % 3
style strength: shown = true

effect note(number: int): trail = (trail * 7 + number) % 1009
effect pay(player: Player, amount: int): player.gold += player chooses from 0..1
effect wager(player: Player, amount: int):
    if (player chooses from 1..3) == amount: player.gold += 1
    note(amount)
effect hunt(player: Player, prize: Card):
    if (player chooses from deck) is prize: player.gold += 1
    note(position(prize))
effect peek gives int: return rank_of(first(deck))
after pay(player, amount): wager(player, amount)

game "Secretive" for 2 players:
    create every printed Card in deck
    shuffle deck
    for player in players: move top 2 of deck to player.hand
"""

_EXPRESSIONS = {
    "player": ["players[1]", "players[2]"],
    "int": [
        "<local int>",
        "<local int>",
        "rank_of(<card>)",
        "rank_of(<card>)",
        "dial",
        "<player>.bid",
        "strength(<player>)",
        "count(<cards>)",
        "toll",
        "(<int> + <int>)",
        "(if <bool> then 1 else 2)",
    ],
    "drawn": ["<int>", "<int>", "roll(3)", "(<player> secretly chooses from 1..3)", "peek", "(<int> + roll(2))"],
    "bool": ["<int> > 2", "<int> % 2 == 0", '"Card 1" in <player>.hand', "<card> is <card>"],
    "card": ["<local card>", "<local card>", "first(deck)", "last(<player>.hand)", "first(<cards>)", 'the "Card 2"'],
    "cards": ["<local cards>", "(top 2 of deck)", "(card in <zone> where card.rank > 4)", "(top 3 of <player>.hand)"],
    "zone": ["deck", "<player>.hand", "<player>.hand"],
}

_STATEMENTS = [
    "var $int = <drawn>",
    "var $int = <drawn>",
    "<local int> += <drawn>",
    "let $card = <card>",
    "let $card = <player> chooses from <zone>",
    "let $card = random from <zone>",
    "let $cards = <cards>",
    "let $cards = <player> chooses 2 from <zone>",
    "dial = roll(3)",
    "<player>.bid = roll(3)",
    "shuffle deck",
    "move top of deck to <player>.hand",
    "move top of deck to <player>.traps",
    "move top of deck to out",
    "move <local card> to <zone>",
    "show <local card> to <player>",
    "destroy top of deck",
    "marked = first(deck)",
    'log "It is {<local int>}."',
    "wager(<player>, <drawn>)",
    "wager(<player>, <drawn>)",
    "pay(<player>, <drawn>)",
    "hunt(<player>, <card>)",
    "<player>.gold += <player> chooses from 0..1",
    "<player>.gold += <player> chooses from 0..1",
    "note(<drawn> + (<player> chooses from 0..1))",
    "if <bool>: <local int> += 1",
    "if <bool>:\n<block>",
    "for $card in <cards>:\n<block>",
    "repeat <int> % 3:\n<block>",
    "at once:\n<block>",
    "from now on:\n    modify toll: add <local int>",
    "once:\n    after wager: note(<local int>)",
]

_AT_THE_END = {"int": "note({})", "card": "note(position({}))", "cards": "for card in {}: note(position(card))"}
_MARK = re.compile(r"<(\w[\w ]*)>|\$(\w+)")


class _DoesNotFit(Exception):
    """The form needs a local that there is not, or nests too deep."""


class _Writer:
    def __init__(self, luck: Random):
        self._luck = luck
        self._serials = count(1)

    def block(self, outer, room, size):
        own = list(outer)
        lines = [self._any(_STATEMENTS, own, room) for _ in range(size)]
        if not outer:
            lines += ["for player in players: pay(player, toll)", "note(position(marked))"]
        lines += [_AT_THE_END[sort].format(name) for sort, name in own[len(outer) :]]
        return indent("\n".join(lines), "    ")

    def _any(self, forms, locals_, room):
        while True:
            try:
                return self._filled(self._luck.choice(forms), locals_, room)
            except _DoesNotFit:
                continue

    def _filled(self, form, locals_, room):
        new = []

        def fill(mark):
            sort, declared = mark.groups()
            if declared:
                new.append((declared, f"{declared}_{next(self._serials)}"))
                return new[-1][1]
            if sort.startswith("local "):
                names = [name for own, name in locals_ if own == sort.removeprefix("local ")]
                if not names:
                    raise _DoesNotFit
                return self._luck.choice(names)
            if sort == "block" and room > 2:
                return self.block([*locals_, *new, ("nothing", "")], room - 1, self._luck.randint(1, 3))
            if sort == "block" or (not room and sort not in ("player", "zone")):
                raise _DoesNotFit
            return self._any(_EXPRESSIONS[sort], locals_, max(room - 1, 0))

        line = _MARK.sub(fill, form)
        if "<block>" not in form:
            locals_ += new
        return line


def script_with(lines: str) -> str:
    """`lines` follow the deal."""
    return _PRELUDE + lines + "\n"


def script_for(number: int) -> str:
    luck = Random(number)
    return script_with(_Writer(luck).block([], 4, luck.randint(3, 7)))


scripts = st.integers(0, 2**32).map(script_for)
