"""The last line of the log."""

from pathlib import Path

import pytest

import rulebender
from rulebender.interpreter.history.endings import Ending

CLASSICS = Path(__file__).parents[2] / "examples" / "classics"
ENDS = """
game "Ends" for 1..3 players:
    players[1] chooses "How?":
        "Alone": end with over, won by players[1]
        "Shared": end with over, won by player in players where player.seat != 1
        "Lost":
            log "Night falls."
            end with over, lost by players
        "Drawn":
            log "Night falls."
            end with over, won by none
        "Stakes":
            for player in players: player.payoff = 5 - 5 * player.seat
        "Told":
            for player in players: player.payoff = 0
            log "Nothing is saved."
        "Off": end with over, unfinished
ending over says "It is over"
"""


@pytest.mark.parametrize(
    ("seats", "answer", "line", "to_last_seat"),
    [
        (3, "Alone", "It is over. Player 1 wins.", "You lose. Player 1 wins."),
        (3, "Shared", "It is over. Player 1 and Player 3 win.", "You and Player 1 win."),
        (3, "Lost", "It is over. The players lose.", "You lose together."),
        (3, "Drawn", "It is over. It is a draw.", "It is a draw."),
        (3, "Told", "Nothing is saved.", ""),
        (3, "Off", "It is over. The game is unfinished.", "The game is unfinished."),
        (2, "Stakes", "Player 1 wins. The payoffs are 5 for Player 1 and 0 for Player 2.", "You lose. Player 1 wins."),
        (1, "Stakes", "Player 1 wins. The payoff is 5.", "You win."),
        (1, "Lost", "It is over. The game is lost.", "You lose."),
    ],
)
def test_the_end_says_who_won(script, seats, answer, line, to_last_seat):
    game = rulebender.load(script(ENDS), {"player_count": seats}).start(1).choose(answer)
    assert rulebender.narrate(game.events)[-1].text == rulebender.narrate(game.log(0))[-1].text == line
    assert Ending.of(game.events).verdict(seats - 1) == to_last_seat


def played_out(name):
    game = rulebender.load(CLASSICS / name).start(1)
    while game.decision:
        game = game.choose(game.random_option())
    return game


def test_hearts_ends_with_the_points_and_not_the_payoffs():
    game = played_out("hearts.rules")
    *_, before, last = (line.text for line in rulebender.narrate(game.log(0)))
    assert before.endswith("takes the trick.")
    assert "payoff" not in last
    for player in game.state.players:
        assert f"{player.name} has {game.evaluate('points', player)} point" in last


def test_a_lost_game_of_beacons_is_not_called_a_draw():
    last = rulebender.narrate(played_out("beacons.rules").events)[-1]
    assert last.text == "The scaffolding collapses, and the game is lost. The players score 0 of 25."
