"""Lays trained players out in the arrays of runtime/learning/learning_map.py."""

from array import array
from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.reader import Reader
from rulebender.interpreter.runtime.learning import learning_map as p
from rulebender.interpreter.trained.features import Vocabulary, key_of
from rulebender.interpreter.trained.outline import Outline
from rulebender.interpreter.trained.player import Sort, TrainedPlayer

_SLOTS_FOR_A_KEY = 3
_LINE = 8  # rows start on a multiple of this many words, where the processor reads them quickest

_indexes: WeakKeyDictionary[TrainedPlayer, tuple[Reader, "array[int]"]] = WeakKeyDictionary()


def arrays_for(reader: Reader, players: Sequence[TrainedPlayer | None]) -> dict[Array, Sequence[int]]:
    """There is a player or None for each seat. If all are None, no array is needed."""
    if not any(players):
        return {}
    outline = Outline(reader.plan)
    learnt = array("q", outline.words)
    addresses: dict[TrainedPlayer, int] = {}
    for seat, player in enumerate(players):
        if player:
            if player not in addresses:
                index = _index_for(player, reader, outline)
                addresses[player] = add_player(learnt, index, player.weights, player.payoff_scale)
            learnt[p.PLAYER_OF_SEAT + seat] = addresses[player]
    return {Array.LEARNT: learnt, Array.THOUGHTS: zeros(p.APPRAISALS)}


def zeros(count: int) -> "array[int]":
    return array("q", [0]) * count


def add_player(learnt: "array[int]", index: "array[int]", weights: "array[int]", payoff_scale: int) -> int:
    """Gives the player's address."""
    index_at = len(learnt)
    learnt += index
    learnt.extend([0] * (-len(learnt) % _LINE))
    weights_at = len(learnt)
    learnt += weights
    learnt.extend([index_at, len(index) // 2 - 1, weights_at, payoff_scale])  # INDEX to PAYOFF_SCALE
    return len(learnt) - p.PLAYER_SIZE


def index_of(rows: Mapping[int, int]) -> "array[int]":
    """The hash table that `notice` reads, from the row of each key."""
    slots = 1 << (_SLOTS_FOR_A_KEY * len(rows)).bit_length()
    index = zeros(2 * slots)
    for key, row in rows.items():
        slot = (key >> 1) % slots
        while index[2 * slot]:
            slot = (slot + 1) % slots
        index[2 * slot] = key
        index[2 * slot + 1] = row
    return index


def _index_for(player: TrainedPlayer, reader: Reader, outline: Outline) -> "array[int]":
    """The last one is kept, since a player at a table is loaded again for each move."""
    kept = _indexes.get(player)
    if kept and kept[0].plan is reader.plan:
        return kept[1]
    vocabulary = Vocabulary(reader, outline)
    rows = {}
    for row, feature in enumerate(player.features, p.FIRST_FEATURE_ROW):
        rows.update(dict.fromkeys(map(key_of, vocabulary.numbers(feature)), row))
    _check_game(player, reader, set(rows.values()))
    index = index_of(rows)
    _indexes[player] = reader, index
    return index


def _check_game(player: TrainedPlayer, reader: Reader, rows_in_use: set[int]) -> None:
    """A player of another game would play at random, and nobody would be told."""
    lines = {row for row, feature in enumerate(player.features, p.FIRST_FEATURE_ROW) if feature.sort is Sort.LINE}
    title = reader.program.title
    if title != player.game and 2 * len(lines & rows_in_use) <= len(lines):
        known = "few" if lines & rows_in_use else "none"
        raise RulesError(f'this player was trained on "{player.game}", and knows {known} of the options of "{title}"')
