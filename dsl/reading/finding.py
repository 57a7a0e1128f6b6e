"""From what a user calls a game to its entry file."""

from pathlib import Path

from rulebender.dsl.diagnostics import Diagnostic, RulesError, did_you_mean, either
from rulebender.dsl.reading.bundled import bundled_games, declares_game, released_game
from rulebender.dsl.reading.disk import read_file, reason_of


def find_game(game: str | Path) -> Path:
    """The entry file of a bundled name, a script's path or a game's folder."""
    if isinstance(game, str):
        bundled = bundled_games().get(game) or released_game(game)
        if bundled:
            return Path(bundled)
    path = Path(game)
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        hint = f'write a .rules file with the lines `import "GAME"` and `cards from "{path.name}"`, and name that'
        raise RulesError([Diagnostic(None, f"`{game}` is a spreadsheet, not a game", hint)])
    if path.suffix.lower() == ".jsonl":
        hint = "open it with `replay`, or `play --resume`"
        raise RulesError([Diagnostic(None, f"`{game}` is a saved game", hint)])
    try:
        if path.is_dir():
            return _entry_of(path).resolve()
        if path.exists() or path.suffix or len(path.parts) > 1:
            return path.resolve()
    except (OSError, ValueError, RuntimeError) as error:
        raise RulesError(f"`{game}` cannot be read: {reason_of(error)}") from None
    hint = did_you_mean(str(game), bundled_games()) or f"the bundled games are {either(bundled_games(), 'and')}"
    raise RulesError([Diagnostic(None, f"there is no game or file named `{game}`", hint)])


def _entry_of(folder: Path) -> Path:
    """The script that is named after the folder, or else the one that declares a game, or else the only one."""
    scripts = sorted(folder.glob("*.rules"))
    if not scripts:
        raise RulesError(f"the folder `{folder}` has no .rules file")
    for script in scripts:
        if script.stem == folder.resolve().name:
            return script
    games = [script for script in scripts if declares_game(read_file(script))] or scripts
    if len(games) > 1:
        raise RulesError(f"the folder `{folder}` has several games: name {either(game.name for game in games)}")
    return games[0]
