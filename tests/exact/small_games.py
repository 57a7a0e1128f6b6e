"""Writes small games that do all that exact odds take short cuts with, and much that would make those wrong.

A mark such as `<zone>` in a form becomes one of the forms of that name. `~` begins a line, and `>>` one a step in.
"""

import random
import re

PRELUDE = """\
kind Card:
    cost = 0
    red = false
    var mark = 0
kind Beast is Card
Card "Ant":
    cost = 1
    red = true
    copies = <copies>
Beast "Bee": cost = 1
<third card>
kind Die:
    var face = 1 in 1..3
    var held = false
Die "Cube": copies = 3
zone deck of Card, hidden
zone hand of Card
zone pile of Card<pile>
zone tray of Die
zone cup of Die
var total = 0
var last_seen = 0
var favourite: Card
var noted: list of int
var kept: list of Card
ending done
value you_ = players[1]
value reds = c in hand where c.red
value worth(card: Card) = card.cost + card.mark
value like(card: Card) = count(c in hand where c is card)
value showing(face: int) = count(d in tray where d.face == face)
effect draw: move top of deck to hand
effect bury(card: Card): move card to deck
<hook>
effect throw(die: Die): die.face = roll(2)
"""

FORMS = {
    "copies": ["1", "2", "2"],
    "pile": ["", ", in play", ", hidden"],
    "third card": [
        'Card "Cat": cost = 2',
        'Card "Cat":\n    cost = 3\n    red = true',
        'Card "Cat":\n    cost = 2\n    var spare = 1',
        'Card "Cat":\n    cost = 2\n    after draw: total = total * 2 + 1',
    ],
    "hook": [
        *("", "", "", "modify worth(card) if card is top of hand: add 1"),
        "after bury(card): total += card.cost + card.mark + count(c in pile where c.red)",
        "before draw if any(c.red for c in deck): shuffle deck",
        "instead of draw: move bottom of deck to hand",
        "extend Beast:\n    after bury(self): total = total * 2 + position(self)",
    ],
    "zone": ["deck", "hand", "hand", "pile"],
    "design": ['"Ant"', '"Bee"', '"Cat"'],
    "test": [
        *("c.red", "c.cost > 1", "c is <design>", "c is Beast", 'c.name == "Bee"', "c.mark > 0", "worth(c) == 2"),
        *("c.cost == total", "like(c) == 1", "c.red and <place>", "c.cost > 1 and <place>", "c.red or <place>"),
        *("not c.red and c.cost == 1", "any(e.cost > c.cost for e in <zone>)"),
    ],
    "place": [
        *("c is favourite", "c in kept", "position(c) == 1", "c is top of <zone>", "c in top 1 of <zone>"),
        *("c.mark > 0", "c is last(hand + deck)", "c.zone is hand"),
    ],
    "cards": [
        *("<zone>", "<zone>", "<zone>", "(top 2 of <zone>)", "(hand + pile)", "(every Card)", "reds", "kept"),
        *("(bottom 2 of deck)", "reversed(hand)", "(e in <zone> with highest e.cost)", "(e in hand sorted by e.cost)"),
    ],
    "card": [
        *("(top of <zone>)", "(top of deck)", "(bottom of <zone>)", "deck[2]", "(the <design>)", "favourite"),
        *("first(c in <cards> where <test>)", "(random from <cards>)", "(you_ chooses from <cards>)"),
    ],
    "card number": [
        *("count(c in <cards> where <test>)", "count(c in <zone> where <test>)", "sum(c.cost for c in <cards>)"),
        *("max(worth(c) for c in <cards>)", "count(distinct(c.cost for c in <cards>))", "like(<design>)"),
        *("(if <card truth> then 1 else 0)", "sum(c.cost * position(c) for c in <zone>)", "count(reds)"),
        "sum(c.cost for c in top 1 of <cards>)",
    ],
    "card truth": [
        *("any(<test> for c in <cards>)", "all(<test> for c in <zone>)", "<design> in <cards>"),
        *("(top of <zone>) is <design>", "(c.cost for c in hand) == [1, 2]", "<card number> > 1"),
    ],
    "card line": [
        *("draw", "draw", "move top 2 of deck to hand", "move <card> to <zone>", "move <cards> to <zone>"),
        *("move <card> to top of <zone>", "move (c in <cards> where <test>) to <zone>", "shuffle <zone>"),
        *("move <cards> to deck~shuffle deck", "move <card> to deck~shuffle deck~draw", "destroy <card>"),
        *("total += <card number>", "favourite = <card>", "kept = <cards>", "create <card> in <zone>"),
        "let $ = <card>~if $ is not none: $.mark += 1",
        "let $ = <card>~<card line>~if $ is not none: total += $.cost + position($)",
        "let $ = <card>~<card line>~total += count(c in <zone> where c is $ or c.red)",
        "let $ = c in <cards> where <test>~move $ to deck~shuffle deck~move top count($) of deck to hand",
        "let $ = top 2 of <zone>~shuffle <zone>~total += sum(c.cost for c in $ where c in top 1 of deck)",
        *("bury(<card>)", "move top 2 of deck to pile~for c in pile: bury(c)", "show <card>"),
        *("move <card> to <zone> unseen", "at once:>>for c in <zone>: bury(c)>>shuffle deck"),
        "let $ = <card>~from now on:>>after draw: total += count(c in hand where c is $)~shuffle deck~draw",
        "let $ = <card>~if $ is not none: show $.red",
        "let $ = <card>~if $ is not none: $.owner = you_~shuffle deck~total += count(c in hand where c.owner is you_)",
        "if <card truth>:>><card line>",
        "draw~move hand to pile~if (top of pile) is <design>: total += 1",
        "draw~for c in hand: move c to top of deck~if (top of deck) is <design>: total += 1",
        "draw~kept = hand~if first(kept) is <design>: total += 1",
        "total += count(c in deck where c.red and <place>)",
        "for c in <cards>:>>if <test>: total += c.cost",
        "for c in <cards>: total = total * 2 + c.cost",
        "for c in <cards>:>>if c.cost > total: total += 1",
        "for c in <cards>:>>if <test>: move c to <zone>",
        "for c in <cards>: last_seen = c.cost",
        "for c in <cards>: c.mark = <card number>",
        "for c in <cards>:>>if c.red: break>>total += 1",
        "repeat 2:>>let $ = top of deck>>move $ to hand>>if $ is not none: total += $.cost",
        "for c in you_ chooses up to 2 from <cards>: move c to <zone>",
        'you_ chooses "What?":>>"Take {c}" for c in <cards> if <test>: move c to <zone>>>"Pass": do nothing',
        "if <card truth>: end with done, won by you_",
    ],
    "dice": ["tray", "tray", "tray", "cup", "(tray + cup)", "(every Die)", "(e in tray where e.face > 1)"],
    "die test": ["d.face > 1", "d.face != total", "not d.held", "showing(d.face) == 1", "d is not top of tray"],
    "die number": [
        *("sum(d.face for d in <dice>)", "showing(2)", "count(d in <dice> where <die test>)", "sum(noted)"),
        *("max(showing(f) for f in 1..3)", "sum(d.face for d in top 1 of <dice>)", "sum(top 1 of noted)"),
        *("sum(top 2 of (d.face for d in <dice> sorted by d.face))", "sum(d.face * position(d) for d in tray)"),
    ],
    "die line": [
        *("for d in <dice> where <die test>: d.face = roll(2)", "for d in <dice>: throw(d)", "move <dice> to cup"),
        *("total += <die number>", "last_seen = roll(3)", "noted += [roll(2)]", "noted = d.face for d in <dice>"),
        *("noted = n in noted where n > 1", "move cup to tray", "move (random from <dice>) to cup"),
        *("move top of tray to cup", "total += random from [1, 1, 2]", 'move the "Cube" to cup'),
        "for d in <dice>:>>if <die test>: d.face = roll(2)",
        "for d in <dice>:>>if <die test>: move d to cup",
        "for d in <dice>: d.held = <die test>",
        "for d in <dice>: last_seen = d.face",
        "total += showing(1)~move tray to cup~total += sum(d.face for d in top 1 of cup)",
        "noted = you_ chooses up to 2 from (d.face for d in <dice>)",
        "for d in <dice>:>>if count(cup) == 0 and d.face > 1: move d to cup",
        "for d in <dice>:>>total += 1>>if total == 2: d.held = true",
        'for d in <dice>:>>if you_ agrees to "Again?": d.face = 1',
        "for d in you_ chooses up to 2 from <dice>: throw(d)",
        "let $ = roll(3)~noted += [$]~if $ > 1: total += $",
        "var $ = [roll(2), roll(2)]~repeat 2: $ = (n in $ where n > 1) + [1]~total += count($)",
        "let $ = you_ chooses from <dice>~<die line>~if $ is not none: total += $.face",
        "if <die number> > 3: end with done, won by you_",
    ],
}

OPENINGS = {
    "card": ["create every printed Card in deck", "shuffle deck"],
    "die": ["create every printed Die in tray", "for d in tray: d.face = roll(3)"],
}


def small_game(seed):
    """Its script has the strategy `plan` if it has a choice that one can speak of."""
    luck = random.Random(seed)
    names = (f"local{number}" for number in range(1000))

    def filled(form):
        form = form.replace("$", next(names)) if "$" in form else form
        lines = []
        for line in form.replace(">>>", "> >>").replace(">>", "~    ").split("~"):
            indent = line[: len(line) - len(line.lstrip())]
            line = re.sub(r"<([a-z][a-z ]*)>", lambda mark: filled(luck.choice(FORMS[mark[1]])), line)
            lines.append(line.rstrip().replace("\n", "\n" + indent))
        return "\n".join(lines)

    sort = luck.choice(["card", "card", "die"])
    opening = OPENINGS[sort]
    if sort == "card":
        opening = [*opening, luck.choice(["draw", "move top 2 of deck to hand"])]
    body = "\n".join([*opening, *(filled(f"<{sort} line>") for _ in range(luck.randint(1, 4)))])
    script = [filled(PRELUDE), 'game "Small" for 1 players:', *("    " + line for line in body.split("\n"))]
    script += ["metric kept_total = total", "metric seen = last_seen"]
    script += (f"metric number{index} = " + filled(f"<{sort} number>") for index in range(luck.randint(1, 2)))
    if preferences := _preferences(sort, body):
        script += ["strategy plan:", "    " + luck.choice(preferences)]
    return "\n".join(script) + "\n"


def _preferences(sort, body):
    if "Again?" in body:
        return ['prefer "Yes" if showing(1) < 2', 'prefer "No" if sum(d.face for d in tray) < 6']
    if not re.search("chooses (from|up)", body):
        return []
    if "from (d.face" in body:
        return ['prefer "Done" if showing(1) > 1']
    if sort == "card":
        return ['prefer "{c}" if c.red', 'prefer "{c}" with highest c.cost + count(reds)']
    return ['prefer "{d}" if d.face < 3', 'prefer "{d}" with lowest showing(d.face)']
