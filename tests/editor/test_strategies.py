"""What the editor's tools make of a strategy."""

from rulebender.dsl.checking.checker import check
from rulebender.workbench.editor.completion import suggest
from rulebender.workbench.editor.descriptions import signature
from rulebender.workbench.editor.lookup import named_at

GAME = """game "G" for 2 players:
    for player in players: turn(player)

kind Card:
    cost = 0
zone market of Card

effect turn(player: Player):
    player chooses:
        "Buy {card}" for card in market: do nothing

strategy thrifty(most = 2):
    prefer "Buy {card}" in turn if card.cost <= most

strategy lavish:
    otherwise play as thrifty(9)
"""


def words_after(program, text):
    _, suggestions = suggest(program, program.files.entry, GAME[: GAME.index(text) + len(text)])
    return [suggestion.word for suggestion in suggestions]


def test_completion(script):
    program = check(script(GAME))
    assert words_after(program, "play as ") == ["thrifty", "lavish", "random", "greedy", "mcts"]
    assert "turn" in words_after(program, '"Buy {card}" in ')
    assert words_after(program, "if card.")[0] == "cost"
    assert {"you", "most", "card"} <= set(words_after(program, "card.cost <= "))


def test_a_use_leads_to_the_declaration(script):
    program = check(script(GAME))
    naming = named_at(program, program.files.entry, GAME.index("thrifty(9)"))
    assert signature(naming.declared) == "strategy thrifty(you: Player, most: int)"
