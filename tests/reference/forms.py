"""The pieces that programs are written from. writing.py says how the marks in them are filled in.

Each form has a weight. Those in `RISKY` can stop the game with an error. They are kept out of queries, since a query
may stop at the item that settles its answer, and then an error in a later item is not met.
"""

PRELUDE = """\
enum Colour: red, green, blue
ending done
param bonus = 2 in 0..5
kind Card:
    cost = 1
    colour: Colour = none
    var coins = 0
    var mark: Card
    var debt[Player] = 0
    var rolls: list of int = [1] in 0..8
    zone gear of Card, in play
    ability use(you: Player, target: Card)
    ability worth(amount: int) gives int
kind Unit is Card:
    health = 3
    var wounds = 1
kind Secret:
    weight = 1
Secret "Omen"
Secret "Portent": weight = 2
Secret "Curse": weight = 5
kind Space is Cell:
    var heat = 0
    var guard[Colour]: Card
    zone figures of Card, in play
zone grave of Card
zone queue of Card, ordered
zone vault of Secret, hidden
zone shrine of Secret
var trail = 0
var fuel = 3
var total = 0
var dial = 0 in 0..bonus
var votes[Player, Colour] = 1
var code = 2 in 0..4, hidden
var flag = false
var trumps: Colour
var champion: Card
var marked: list of Card = []
each player:
    zone hand of Card
    zone field of Card, in play
    var gold = 2
    var pet: Card
effect note(number: int) gives int:
    trail = (trail * 31 + number % 1000 + 1) % 999983
    return number
"""

# The menu that cards add options to, and forbid them.
TURN_LINES = [
    '"Play {$Card}" for $Card in <hand> if <bool pure +> or total \\< 9:'
    "\n    move $Card to player.field\n    <statement +>",
    '"Aim {$Card} at {$Player}" for $Card in top 2 of player.field for $Player in players where $Player is not player:'
    "\n    <block +>",
    '"Pass" if <bool pure> or not flag:\n    <statement>',
]

HANDS = [
    (6, "player.hand"),
    (3, "player.hand where <bool pure>"),
    (1, "every Unit in player.hand"),
    (2, "($Card in player.hand where <bool pure +>)"),
    (4, "($Card in player.hand where $Card.coins != <digit>)"),
]

MENU_HOOKS = [
    (3, 'offer "Dig <serial>" in <phase> beside "Pass":\n    <block>'),
    (2, 'offer "Dig {$Card}" in <phase> beside "Pass" for $Card in <cards pure> if <bool pure +>:\n    <block +>'),
    (1, 'offer "Pass {$int}" in <phase> beside "Play" for $int in 1..2 if chooser is <Player pure>:\n    <block +>'),
    (2, 'offer "Play {$Card}" in <phase> for $Card in <cards pure>'),
    (1, 'offer "Play {<Card>}" in <phase> if <bool pure>'),
    (1, 'offer "Aim {<Card>}" in <phase>'),
    (3, 'offer "Play {<own>}" in <phase> from grave'),
    (3, 'offer "Play {<own>}" in <phase> from <Player pure>.field'),
    (1, 'offer "Rise {<own>}" in <phase> from <zone pure> beside "Pass":\n    <block>'),
    (1, 'forbid "Pass" in <phase>'),
    (2, 'forbid "Pass" in <phase> unless forced'),
    (1, 'forbid "Play" in <phase> if chooser is not <Player pure>'),
    (2, 'forbid "Play {$Card}" in <phase> if <bool pure +>'),
    (1, 'forbid "Play {Unit}" in <phase>'),
    (1, 'forbid "Aim {<Card>}" in <phase>'),
    (2, 'forbid "Aim" in <phase> unless forced'),
    (1, 'forbid "Aim {_} at {<Player pure>}" in <phase> unless forced'),
]

# Hooks that make the most of a card's leaving play. They are for cards only.
DEATHS = [
    (3, "after kill($Card: Card): note($Card.coins + 5 * $Card.might + 50 * position($Card) + 500 * you.seat)"),
    (2, "after duel($Card: Card): note($Card.might + position(self))"),
    (2, "after kill($Card: Card) if $Card in <zone pure> or $Card is champion: revive($Card)"),
    (2, "after kill(self) if coins > 0:\n    revive(self)\n    note(coins)"),
    (2, "after kill if count(every Card) \\< 10: create <design> in you.field"),
    (3, "modify might($Card: Card) if $Card.controller is you: add coins + 1"),
]

# Hooks that get in each other's way. In a crowded program, every card has some.
CROWDS = [
    (2, "modify might(_): at least <digit> + 4\nmodify might(_): at least <digit> + cost + 4"),
    (1, "modify might(_): at most cost + <digit>"),
    (2, "before turn(_):\n    note(cost)\n    kill(last(<Player>.field))"),
    (1, "instead of kill($Card: Card):\n    move <card> to grave\n    kill($Card)"),
    (1, "before turn(you): duel(<Card>, <card>)"),
    (2, "after kill if count(every Card) \\< 10: create <design> in you.field\nafter duel: note(cost)"),
]

SILENCES = [
    (3, "modify has_abilities(<Card>): set to false"),
    (2, "modify has_abilities($Card: Card) if <bool +>: set to false"),
    (2, "modify has_abilities($Card: Card) if $Card is not <Card>: set to false"),
    (1, "modify has_abilities($Card: Card) if $Card.controller is not <Player>: set to <bool +>"),
    (4, "modify has_abilities(<design>): set to false"),
    (1, "modify has_abilities(<design>): set to true"),
]

# Each is a heading, and the line at its heart. Code may use only what comes before it here, and the same goes for a
# hook and what it is on. So every program ends.
ROUTINES = [
    ("value base(card: Card) gives int", "return card.cost + card.coins"),
    ("value is_ready(card: Card) gives bool", "return <bool> or <Card>.coins > 1"),
    ("value income(player: Player) gives int", "return <int>"),
    ("value allies(player: Player) gives list of Card", "return <cards>"),
    ("value might(card: Card) gives int", "return base(card) + <int>"),
    ("value rival(player: Player) gives Card", "return <card>"),
    ("effect gain(player: Player, amount: int) gives int", "player.gold = (player.gold + amount) % 20"),
    ("effect loot(card: Card, player: Player)", "note(card.coins + might(card) + position(card))"),
    ("effect kill(card: Card)", "move card to grave"),
    ("effect revive(card: Card)", "move card to card.owner.field"),
    ("effect steal(card: Card, player: Player)", "move card to player.field"),
    ("effect hit(card: Card, amount: int)", "card.coins = (card.coins + amount) % 5"),
    ("ability worth(amount: int) gives int", ""),
    ("effect duel(card: Card, other: Card or none)", "kill(other)\nkill(card)"),
    ("effect sweep(cards: list of Card)", "for each_card in cards: kill(each_card)"),
    ("ability use(you: Player, target: Card)", ""),
    ("phase turn(player: Player)", "<main_menu>"),
]

EXPRESSIONS = {
    "int": [
        (6, "<digit>"),
        (6, "<local int>"),
        (6, "<Card>.coins"),
        (1, "<Card>.cost"),
        (1, "<Card>.debt[<Player>]"),
        (1, "votes[<Player>, blue]"),
        (2, "<Player>.gold"),
        (2, "total"),
        (1, "bonus"),
        (1, "<Space>.heat"),
        (1, "<Space>.column"),
        (1, "<Player>.seat"),
        (1, "(-<int>)"),
        (3, "(<int> + <int>)"),
        (2, "(<int> - <int>)"),
        (2, "(<int> % 9 * <digit>)"),
        (1, "(<int> / <divisor>)"),
        (1, "(<int> % <divisor>)"),
        (2, "(if <bool> then <int> else <int>)"),
        (3, "count(<cards>)"),
        (1, "count(<ints>)"),
        (2, "sum(<ints>)"),
        (1, "min(<ints>)"),
        (1, "max(<ints>)"),
        (1, "min(<int>, <int>)"),
        (1, "max(<int>, <int>, <int>)"),
        (1, "abs(<int> - 3)"),
        (1, "first(<ints> + [7])"),
        (1, "last([7] + <ints>)"),
        (1, "(<ints> + [7, 8])[2]"),
        (2, "position(<card>)"),
        (1, "distance(<Space>, <Space>)"),
        (1, "count(neighbours(<Space>))"),
        (1, "count(every printed Card)"),
        (1, "sum($Card.wounds + $Card.health for $Card in every Unit)"),
        (4, "base(<Card>)"),
        (4, "<Card>.might"),
        (4, "income(<Player>)"),
        (3, "gain(<Player>, <int>)"),
        (2, "note(<int>)"),
        (2, "<Card>.worth(<int>)"),
        (1, "roll(<digit>)"),
        (1, "(random from <ints pure>)"),
        (1, "(<Player> chooses from <ints pure>)"),
    ],
    "bool": [
        (2, "flag"),
        (1, "true"),
        (2, "(<int> \\< <int>)"),
        (1, "(<int> \\<= <int>)"),
        (2, "(<int> > <int>)"),
        (1, "(<int> >= <int>)"),
        (1, "(<int> == <int>)"),
        (2, "(<int> != <int>)"),
        (1, "(<colour> \\< <colour>)"),
        (1, "(<colour> is <colour>)"),
        (2, "(<bool> and <bool>)"),
        (2, "(<bool> or <bool>)"),
        (2, "(not <bool>)"),
        (2, "(<card> is not <card>)"),
        (1, "(<card> is champion)"),
        (1, "(<card> is none)"),
        (1, "(<card> is <design>)"),
        (1, "((<card> as Card) is Unit)"),
        (3, "(<Card>.controller is <Player>)"),
        (1, "(<Card>.holder is <Player>)"),
        (1, "(<Card>.zone is <zone>)"),
        (2, "(<card> is in play)"),
        (2, "(<card> in <cards>)"),
        (2, "(<Card> in <zone>)"),
        (1, "(<design> in <cards>)"),
        (1, "(<int> not in <ints>)"),
        (1, "(<cards> is empty)"),
        (1, "(<ints> == <ints>)"),
        (1, "([<card>] == [<design>])"),
        (1, "any(<cards>)"),
        (1, "any(<bool pure +> for $Card in <cards>)"),
        (1, "all(<bool pure +> for $Card in <cards>)"),
        (1, "adjacent(<Space>, <Space>)"),
        (1, "(during <effect>)"),
        (3, "is_ready(<Card>)"),
        (1, "has_abilities(<Card>)"),
        (1, '(<Player> agrees to "Well?")'),
    ],
    "colour": [
        (1, "trumps"),
        (1, "green"),
        (1, "<Card>.colour"),
        (1, "(random from every Colour)"),
        (1, "(<Player> may choose from every Colour)"),
    ],
    # A capital marks a sort that is never `none`.
    "Card": [(1, "<local Card>")],
    "card": [
        (10, "<local Card>"),
        (3, "<local card>"),
        (2, "champion"),
        (3, "first(<Player>.field)"),
        (2, "(bottom of <zone>)"),
        (1, "last(<cards>)"),
        (2, "first(<cards>)"),
        (1, "<cards>[<digit> + 0]"),
        (1, "<Card>.mark"),
        (1, "<Player>.pet"),
        (1, "<Space>.guard[red]"),
        (1, "(<Card>.holder as Card)"),
        (1, "((the <design>) as Card)"),
        (1, "(if <bool> then <card> else <card>)"),
        (2, "rival(<Player>)"),
        (1, "(random from <cards pure>)"),
        (2, "(<Player> chooses from <cards pure>)"),
        (1, "(<Player> may choose from <cards pure>)"),
        (1, "(<Player> may quietly choose from <cards pure>)"),
        (1, "((create <design> in <zone> owned by <Player>) as Card)"),
    ],
    "Player": [
        (8, "<local Player>"),
        (2, "players[1]"),
        (1, "players[2]"),
        (2, "<Player>.next"),
        (3, "<Card>.controller"),
        (1, "<Card>.owner"),
    ],
    "Space": [(2, "<local Space>"), (1, "yard[1, 1]"), (1, "yard[2, 2]"), (1, "yard[<int> % 3 + 1, <int> % 2 + 1]")],
    "zone": [
        (8, "<Player>.field"),
        (3, "grave"),
        (2, "<Player>.hand"),
        (1, "queue"),
        (1, "<Space>.figures"),
    ],
    "cards": [
        (6, "<zone>"),
        (3, "<local cards>"),
        (2, "(every Card)"),
        (1, "(every Unit)"),
        (1, "(every Unit in <cards>)"),
        (1, "<Card>.gear"),
        (2, "marked"),
        (1, "[<Card>, <Card>]"),
        (2, "(<cards> + <cards>)"),
        (1, "(<cards> - <cards>)"),
        (1, "(<cards> - [<design>])"),
        (1, "(top (<int>) of <cards>)"),
        (1, "(bottom (<int>) of <cards>)"),
        (1, "reversed(<cards>)"),
        (1, "distinct(<cards> + <cards>)"),
        (3, "($Card in <cards> where <bool pure +>)"),
        (1, "($Card in <cards> with lowest <int pure +>)"),
        (1, "($Card in <cards> where <bool pure +> with highest <int pure +>)"),
        (1, "($Card in <cards> sorted by <int pure +>)"),
        (1, "($Card in <cards> sorted by $Card.colour)"),
        (1, "($Card for $Player in players for $Card in $Player.field)"),
        (2, "allies(<Player>)"),
        (1, "(<Player> chooses (<int> % 4) from <cards pure>)"),
        (1, "(<Player> chooses up to (<int> % 4) from <cards pure>)"),
        (1, "(<Player> orders top 3 of <cards pure>)"),
    ],
    "ints": [
        (2, "(1..<digit>)"),
        (2, "<local ints>"),
        (2, "<Card>.rolls"),
        (1, "((<int> % 3)..(<int> % 5))"),
        (3, "[<int>, <int>, <int>]"),
        (3, "(<int pure +> for $Card in <cards>)"),
        (1, "(<int pure +> for $Player in players for $int in 1..2)"),
        (1, "($int in <ints> where <bool pure +>)"),
        (1, "($int in <ints> sorted by -$int)"),
        (1, "($int in <ints> with lowest $int % 2)"),
        (1, "(<ints> + <ints>)"),
        (1, "(<ints> - <ints>)"),
        (1, "([note(<int>), <int>] - [note(<int>)])"),
        (1, "reversed(<ints>)"),
        (1, "distinct(<ints>)"),
        (1, "(top (<int>) of <ints>)"),
        (1, "(bottom 2 of <ints>)"),
        (1, "(<Player> orders top 3 of <ints pure>)"),
    ],
}

STATEMENTS = [
    (8, "note(<int>)"),
    (2, "note(if <bool> then 1 else 2)"),
    (2, "for $int in <ints>: note($int)"),
    (2, "for $Card in <cards>: note($Card.cost + position($Card))"),
    (2, "let $int = <int>"),
    (2, "var $counter = <int>"),
    (2, "let $card: Card = <card>"),
    (1, "let $cards: list of Card = <cards>"),
    (1, "let $ints = <ints>"),
    (3, "<local counter> += <int> % 9"),
    (1, "<local counter> = <int> % 9"),
    (1, "total = <int> % 50"),
    (1, "total += <int> % 9"),
    (1, "<Player>.gold -= <int> % 3"),
    (4, "<Card>.coins += <int> % 3 + 1"),
    (1, "<Card>.mark = <card>"),
    (1, "<Card>.owner = <Player>"),
    (1, "<Player>.pet = <card>"),
    (1, "<Space>.heat += 1"),
    (1, "<Space>.guard[red] = <card>"),
    (1, "<Card>.debt[<Player>] += <int> % 3"),
    (1, "votes[<Player>, if <bool> then blue else red] = <int> % 9"),
    (2, "champion = <card>"),
    (1, "marked = top 3 of <cards>"),
    (1, "marked += [<Card>]"),
    (1, "marked -= <cards>"),
    (2, "<Card>.rolls += [<int> % 9]"),
    (1, "<Card>.rolls -= <ints>"),
    (1, "gain(amount = note(<int>), player = players[note(<int>) % 2 + 1])"),
    (1, "hit(amount = <int>, card = <card>)"),
    (1, "flag = <bool>"),
    (1, "trumps = <colour>"),
    (3, "move <card> to <zone>"),
    (1, "move <cards> to <zone>"),
    (1, "move <cards> to top of <zone>"),
    (1, "move <card> to <zone>[<int>]"),
    (1, "move <cards> to <zone>[<digit>]"),
    (1, "move (top of <Player>.hand) to <Card>.gear"),
    (1, "create <design> in <Player>.field"),
    (1, "create (<int> % 3) of [<design>, <design>] in <zone> owned by <Player>"),
    (1, "destroy <card>"),
    (1, "shuffle <zone>"),
    (1, "show vault[<digit> + 0] to <Player>"),
    (1, "show top 1 of vault + shrine"),
    (1, "for secret in vault: show whether secret.weight > <digit> to <Player>"),
    (1, "show code % 3\ncode = total % 5\nshow whether code > 1"),
    (1, 'move (create "Omen" in shrine unseen) to top of shrine unseen'),
    (1, "move top of vault to shrine"),
    (2, 'log "Said {total} of {<Card>}"'),
    (5, "gain(<Player>, <int>)"),
    (3, "loot(<card>, <Player>)"),
    (7, "kill(<card>)"),
    (4, "revive(<card>)"),
    (2, "steal(<card>, <Player>)"),
    (5, "hit(<card>, <int>)"),
    (2, "duel(<card>, <card>)"),
    (2, "sweep(<cards>)"),
    (3, "<Card>.use(<Player>, <Card>)"),
    (1, "if fuel > 0:\n    fuel -= 1\n    <statement unbounded>"),
    (3, "if <bool>:\n    <block>"),
    (2, "for $Card in <zone>: move $Card to <zone>"),
    (1, "if <bool>:\n    <block>\nelse if <bool>:\n    <block>\nelse:\n    <block>"),
    (3, "for $Card in top 3 of <cards>:\n    <block loop +>"),
    (1, "for $Card in <cards> where <bool pure +> with highest <int pure +>:\n    <block loop +>"),
    (1, "for $Player in players:\n    <block loop +>"),
    (1, "for $Space in neighbours(<Space>):\n    <block loop +>"),
    (1, "repeat <int> % 3:\n    <block loop>"),
    (1, "var $int = 0\nwhile $int \\< 2 and <bool>:\n    $int += 1\n    <block loop +>"),
    (1, "var $int = 0\nforever:\n    $int += 1\n    if $int > 2: break\n    <block loop +>"),
    (4, "if <bool>: <break>"),
    (3, "if <bool>: <return>\nnote(<digit>)"),
    (5, "if <bool>: <expire>"),
    (4, "at once:\n    <block held>\n    <block held>"),
    (2, "at once:\n    for $Card in <cards>:\n        kill($Card)\n        <statement held +>"),
    (1, "<menu>"),
    (9, "<lasting>"),
]

# Each program has one theme: more hooks of some sorts, on some effects, and more of some statements.
THEMES = [
    ([], [], []),
    (
        ["after"] * 5 + ["death"] * 10,
        ["kill"] * 4 + ["duel", "sweep"],
        [
            (25, "kill(<Card>)"),
            (25, "revive(<Card>)"),
            (8, "move <Card> to <Player>.field"),
            (10, "duel(<Card>, <card>)"),
            (10, "loot(<Card>, <Player>)"),
            (4, "destroy <Card>"),
            (10, "<Card>.coins += 1"),
            (20, "note(<Card>.coins + 5 * <Card>.might + 50 * position(<Card>) + 500 * <Card>.controller.seat)"),
            (6, "if <Card> is champion or <Card>.zone is <zone>: note(3)"),
            (6, "note(if is_ready(<Card>) then sum(<Card>.rolls) else 4)"),
            (15, "at once:\n    kill(<Card>)\n    <block held>"),
            (10, "at once:\n    sweep(<cards>)\n    <block held>"),
            (10, "<lasting>"),
        ],
    ),
    (
        ["after", "before", "instead of"],
        ["hit", "gain"],
        [
            (40, "<lasting>"),
            (20, "hit(<Card>, <int>)"),
            (15, "gain(<Player>, <int>)"),
            (20, "<expire>"),
            (15, "<local counter> += 1"),
            (10, "note(count(<local cards>))"),
            (8, "var $counter = <digit>\n<lasting +>"),
            (8, "let $cards: list of Card = <cards>\n<lasting +>"),
            (
                8,
                "let $cards: list of Card = <cards>\nfrom now on:"
                "\n    before <phase>: note(position(last(reversed($cards))))",
            ),
            (8, "at once:\n    kill(<Card>)\n    <block held>"),
        ],
    ),
    (["silence"] * 4, [], [(15, "<lasting>"), (15, "<Card>.use(<Player>, <Card>)"), (15, "kill(<Card>)")]),
    (["offer"] * 7 + ["forbid"] * 4, ["turn"], [(20, "<lasting>"), (15, "kill(<card>)")]),
    (
        ["modify"] * 8,
        [],
        [
            (8, "<menu>"),
            (6, "for $int in (<Player> chooses (<int> % 4) from <ints pure>): note($int)"),
            (6, "for $int in (<Player> chooses up to 2 from <ints pure>): note($int)"),
            (6, "move (<Player> orders top 3 of <cards pure>) to <zone>"),
            (6, 'if <Player> agrees to "Well?": note(1)'),
            (10, "for $Card in <cards>: note(position($Card))"),
            (10, "note(if <bool> then 1 else 2)"),
        ],
    ),
]

RISKY = [
    (1, "note(<int> / (<int> % 3))"),
    (1, "note(<int> % (<int> % 3))"),
    (1, "note(<card>.coins)"),
    (1, "<card>.coins = 1"),
    (1, "note([<int>, <int>][<int> % 4])"),
    (1, "note(first($int in 1..3 where $int > total))"),
    (1, "note(999999998 + <int>)"),
    (1, "note(-999999998 - <int>)"),
    (1, "note(500000000 * <int>)"),
    (1, "note(sum([999999998, abs(<int>)]))"),
    (1, "dial += <int>"),
    (1, "<Card>.rolls = <ints>"),
    (1, "votes[<Player>, <colour>] = 2"),
    (1, "note((<card>.holder as Player) chooses from 1..2)"),
    (1, "move <Card> to <Card>.gear"),
    (1, "note(distance(yard[<int>, 1], <Space>))"),
    (1, 'if <bool>: fail "Stuck at {total}"'),
    (1, "if <bool>: <ending>"),
]

ENDINGS = [
    (2, "do nothing"),
    (1, "end with done, won by <Player>"),
    (1, "end with done, won by ($Player in players where <bool pure +>)"),
    (1, "end with done, lost by <Player>"),
    (1, "end with done, unfinished"),
    (1, "<Player>.payoff = <int>\nend with done"),
]

MENU_LINES = [
    (2, '"Act <serial>":\n    <block>'),
    (2, '"Try <serial>" if <bool pure>:\n    <block>'),
    (3, '"Take <serial> {$Card}" for $Card in <cards pure> if <bool pure +>:\n    <block +>'),
    (1, '"Pay <serial> {$int} to {$Player}" for $int in <ints pure> for $Player in players:\n    <block +>'),
    (1, '"Best <serial> {$Card}" for $Card in <cards pure> with highest <int pure +>:\n    <block +>'),
]

DURATIONS = [
    (3, "until end of turn"),
    (2, "until end of <moment>"),
    (2, "until end of next <moment>"),
    (1, "until end of next turn"),
    (2, "until start of <moment>"),
    (2, "until <card pure> leaves play"),
    (2, "from now on"),
    (3, "once"),
    (1, "once until end of turn"),
]

OPERATIONS = [
    (1, "set to <int>"),
    (2, "add <int>"),
    (1, "multiply by <digit>"),
    (1, "subtract <int>"),
    (1, "at least <int>"),
    (1, "at most <int>"),
]

# Each changes the order of hooks for the whole game.
ORDERINGS = [
    "replace value trigger_rank(source: Thing) = if source is Card then source.cost + source.coins else 2",
    "replace value trigger_chooser(source: Thing) = source.controller",
    "replace value replacement_chooser(subject: Thing) = subject.controller",
    "modify trigger_rank(source) if source is <design> or flag: subtract 1",
    "modify trigger_chooser(source) if source is Card: set to <Player>",
    "modify replacement_chooser: set to <Player>",
    "instead of resolve_trigger(source) if source is <design> and <bool>: note(<digit>)",
    "instead of resolve_trigger(source) if source is Unit:\n    resolve_trigger(source)\n    note(<digit>)",
    "before resolve_trigger(source): note(position(source))",
    "after resolve_trigger(source) if source is <design>: note(<digit>)",
]
