"""Each line that should be warned of says so, after `# warning:`. No other line may be."""

import re

from rulebender.dsl.reading.files import Files
from rulebender.workbench.editor.import_graph import ImportGraph
from rulebender.workbench.editor.review import review

SCRIPT = """
game "G" for 2 players:
    create "Guard" in first(players).field
    create starter in first(players).hand
    for card in first(players).hand: card.use(first(players))
    turn
    end with done
    turn                                    # warning: nothing gets past line 7

ending done
ending forgotten                            # warning: never ends with `forgotten`
param size = 3
param idle = 3                              # warning: `idle` is never used
var tally = 0
var spare = 0                               # warning: the var `spare`
zone attic of Card                          # warning: the zone `attic`

each player:
    zone hand of Card
    zone field of Fighter, in play

kind Card:
    ability use(you: Player)
    ability boast

kind Fighter is Card
kind Spell is Card

Fighter "Guard":
    after turn: tally += 1
    after orphan: tally += 1                # warning: nothing runs `orphan`
    before helper: tally += 1               # warning: nothing runs `helper`
    modify unread: add 1                    # warning: nothing reads `unread`
    on boast: tally += 1                    # warning: nothing calls the ability `boast`

Spell "Spark":
    after turn: tally += 1                  # warning: no zone that is `in play` holds a Spell
    after burn(self): tally += 1
    on use:
        burn(self)
        let victim = you choose from players    # warning: `victim` is never used
        let _ignored = roll(6)
        let kept = size
        once:
            after turn: tally += kept

Spell "Lost"                                # warning: "Lost" never comes into a game
deck starter of Card = 2 of "Spark"

phase turn: do nothing
effect burn(card: Card): do nothing
effect orphan: helper                       # warning: the effect `orphan` is never used
effect helper: do nothing
effect spin: spin                           # warning: the effect `spin` is never used
effect prop: do nothing
value unread = 1                            # warning: the value `unread`
value score(player: Player) = 0
value on_show(card: Card) = 0
value in_wording = 2
effect worded says "gain {in_wording}": do nothing
style on_show: shown = true
invariant "Idle" after helper: true         # warning: never checked

test "Props count as used":
    prop
    worded
"""


def warned(path):
    found = review(Files.of(path), {}, ImportGraph())
    assert not found.errors, found.diagnostics[0]
    return [(warning.span.line, warning.message) for warning in found.diagnostics]


def test_exactly_the_marked_lines_are_warned_of(tmp_path):
    (path := tmp_path / "g.rules").write_text(SCRIPT, encoding="utf-8")
    marks = (re.search("# warning: (.*)", line) for line in SCRIPT.split("\n"))
    expected = {number: mark[1] for number, mark in enumerate(marks, 1) if mark}
    found = warned(path)
    assert [line for line, _ in found] == list(expected)
    assert [message for line, message in found if expected[line] not in message] == []


def test_what_a_sister_game_uses_is_not_unused(tmp_path):
    game = 'import "base.rules"\ngame "G" for 1 player:\n    {}\n    end with finished\n'
    (tmp_path / "base.rules").write_text("".join(f"effect {x}: do nothing\n" for x in "abc"), encoding="utf-8")
    (tmp_path / "one.rules").write_text(game.format("a"), encoding="utf-8")
    (tmp_path / "two.rules").write_text(game.format("b  # not c"), encoding="utf-8")
    assert warned(tmp_path / "one.rules") == [(3, "the effect `c` is never used")]


def test_an_expansion_is_warned_only_of_its_own_lines(tmp_path):
    text = 'import "cardbending"\nreplace phase battle: do nothing\nAttack "Dud":\n    after round: draw(you, 1)\n'
    (path := tmp_path / "set.rules").write_text(text, encoding="utf-8")
    assert warned(path) == [(4, "this hook can never fire: no zone that is `in play` holds an Attack")]
