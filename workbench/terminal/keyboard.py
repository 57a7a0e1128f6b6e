"""Reads what the players type, or what is piped in for them."""

import sys
from contextlib import suppress

from rich.console import Console

_LONGEST_ECHO = 200


class Left(Exception):
    """The people have gone, or their input has ended."""


class Keyboard:
    """It `is_live` if somebody is typing."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self.is_live = bool(sys.stdin and sys.stdin.isatty())
        if self.is_live:
            with suppress(ImportError):
                import readline  # noqa: F401  # gives `input` its arrow keys

    def read(self, prompt: str) -> str:
        """Raises `Left`. Piped input is echoed, so that the output reads as a dialogue."""
        try:
            typed = input(prompt).strip().lstrip("\ufeff")
        except UnicodeDecodeError:
            typed = "\ufffd"
        except (EOFError, RuntimeError, OSError):
            self._console.print()
            raise Left from None
        if not self.is_live:
            self._console.print(typed[:_LONGEST_ECHO], soft_wrap=True)
        return typed
