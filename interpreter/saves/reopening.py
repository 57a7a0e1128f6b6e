"""Decides which scripts a saved game goes on under, for the commands that resume one, and what to say about it."""

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.bundled import bundled_games, released_game
from rulebender.dsl.settings import SettingError
from rulebender.interpreter.history import events as e
from rulebender.interpreter.rules import Rules, load
from rulebender.interpreter.saves.saved_game import RulesChanged, SavedGame

_CHANGED = "The scripts have changed since this game was saved"
_UNDER_ITS_OWN = "It goes on under the scripts that it was saved with."
_OLD_TIMING = "This game keeps the timing of release 1: triggers do not look back, and durations end one by one."


@frozen
class Reopened:
    """`rules` have the saved params, and give the saved game. The user must be shown the `notice`, if there is one."""

    rules: Rules
    notice: str = ""


def reopen(saved: SavedGame, named: Rules | None = None) -> Reopened:
    """`named` is the game that the user gave with the save, if any. Raises `RulesError`."""
    reopened = _choose_scripts(saved, named)
    if reopened.rules.settings.has_old_timing:
        return Reopened(reopened.rules, f"{reopened.notice} {_OLD_TIMING}".strip())
    return reopened


def _choose_scripts(saved: SavedGame, named: Rules | None) -> Reopened:
    today = named or _bundled_today(saved)
    if not today:
        return Reopened(saved.own_rules())
    if saved.was_saved_under(today):
        return Reopened(saved.settle(today))
    if saved.is_of_bundled(today):
        # Nobody at the table asked for this change, so a game in progress is spared it even if it fits so far.
        return Reopened(saved.own_rules(), f"{today.title} has changed since this game was saved. {_UNDER_ITS_OWN}")
    return _after_an_edit(saved, today)


def _bundled_today(saved: SavedGame) -> Rules | None:
    if saved.game in bundled_games() or released_game(saved.game):
        return load(saved.game)
    return None


def _after_an_edit(saved: SavedGame, today: Rules) -> Reopened:
    refusal: RulesError
    try:
        settled = saved.settle(today)
        difference = saved.difference_under(settled)
    except RulesError as error:
        difference = error.diagnostics[0].message
        refusal = error
        if isinstance(error, SettingError):
            refusal = RulesError(f"this game was saved from {saved.game}, and does not fit {today.title}: {difference}")
    else:
        if not difference:
            return Reopened(settled, f"{_CHANGED}, but give the same game so far. It goes on under the new ones.")
        refusal = RulesChanged(difference)
    own = _own_rules(saved, today)
    if not own:
        raise refusal
    return Reopened(own, f"{_CHANGED}: {difference}. {_UNDER_ITS_OWN}")


def _own_rules(saved: SavedGame, today: Rules) -> Rules | None:
    """None if they are lost, or if the user has named another game altogether, which is more likely a slip."""
    started = saved.events[0]
    assert isinstance(started, e.Started)
    if started.box.title != today.title and not saved.is_named_like(today):
        return None
    if saved.own_scripts():
        return saved.own_rules()
    return saved.over_its_bundled_games(today)
