"""What the files that `test` and `find` keep between runs have in common."""

import re
from pathlib import Path, PurePosixPath

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.output import write_output
from rulebender.interpreter.rules import Rules

# All that reading a file can raise, if that may hold any JSON or none.
UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


def make_folder(folder: Path) -> None:
    try:
        if not folder.exists():
            folder.mkdir(parents=True)
            write_output(folder / ".gitignore", "*\n")
    except OSError as error:
        raise RulesError(f"`{folder}` cannot be made: {error.strerror}") from None


def game_slug(rules: Rules) -> str:
    return slug(PurePosixPath(rules.name).stem)


def slug(text: str) -> str:
    words = re.findall("[a-z0-9]+", text.lower())
    return "-".join(words[:5])[:40] or "game"
