"""Players for any game, and runs of many games between them."""

from rulebender.interpreter.records import Record
from rulebender.workbench.bots.players import Player, player_named
from rulebender.workbench.bots.runs import play_game, play_games, prepare

__all__ = ["Player", "Record", "play_game", "play_games", "player_named", "prepare"]
