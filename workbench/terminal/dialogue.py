"""Plays a sitting to its end: tells the story, shows the table, and asks the people at the keyboard."""

import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path, PurePath

from rich.console import Group
from rich.text import Text

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.errors import GameError, IllegalAnswer
from rulebender.interpreter.saves import read_save
from rulebender.workbench.terminal.console import SafeConsole
from rulebender.workbench.terminal.faces import Sight
from rulebender.workbench.terminal.looking import cards, look, sight_of
from rulebender.workbench.terminal.menu import Menu
from rulebender.workbench.terminal.sitting import Sitting
from rulebender.workbench.terminal.story import Story
from rulebender.workbench.terminal.table import draw_table

HELP = """\
Type an option's number, or enough of its words. Or:
  look NAME   what a card does; also a zone (look discards) or an option (look 2)
  look        your own cards in full
  hint        what the computer would do
  undo        take back your last answer
  table       show the table again
  log         the story so far
  save FILE   save now, and after every move from here on
  quit        leave"""
_SHORT = {"l": "look", "h": "hint", "u": "undo", "t": "table", "s": "save", "q": "quit", "exit": "quit", "?": "help"}
_RECAP = 15
_PATIENCE = 1000


class Left(Exception):
    """The people have gone, or their input has ended."""


def title(console: SafeConsole, name: str, seed: int | None, reader: str = "") -> None:
    console.print(Text.assemble((name, "bold"), reader or f", seed {seed}" * (seed is not None)), soft_wrap=True)


class Dialogue:
    """`viewer` is the person whose secrets are on the screen, or None when only the computer plays."""

    def __init__(self, sitting: Sitting, console: SafeConsole) -> None:
        self.sitting, self.console = sitting, console
        self.viewer = next(iter(sitting.humans), None)
        self.stories = self._new_stories()
        self.drawn: tuple[str, Sight] | None = None
        self.greeted = False
        self.typing = bool(sys.stdin and sys.stdin.isatty())
        if self.typing:
            with suppress(ImportError):
                import readline  # noqa: F401  # gives `input` its arrow keys

    def _new_stories(self) -> Mapping[int | None, Story]:
        return {seat: Story(seat) for seat in self.sitting.humans} or {None: Story()}

    def run(self) -> None:
        """Raises `Left`, `KeyboardInterrupt` or `GameError` if the game does not reach its end."""
        sitting = self.sitting
        title(self.console, sitting.game.rules.title, sitting.game.seed)
        if sitting.game.answers and sitting.humans:
            self._recap()
        try:
            while not sitting.is_over:
                if (seat := sitting.asked) is not None:
                    self._ask(seat)
                    continue
                if len(sitting.humans) < 2:
                    self._tell(more_to_come=True)
                slow = sitting.game.decision and sitting.game.decision.player in sitting.bots and sitting.humans
                with self._thinking() if slow else nullcontext():
                    sitting.step()
        except GameError as error:
            if error.game:
                story = self.stories[self.viewer].follow(error.game.events)
                story.tell(self.console, story.news())
            raise
        self._finish()

    def _thinking(self) -> AbstractContextManager[object]:
        if not self.console.is_terminal:
            return nullcontext()
        return self.console.status("Thinking. The first move under new rules takes some seconds.", spinner="line")

    def _finish(self) -> None:
        game, story = self.sitting.game, self.stories[self.viewer].follow(self.sitting.game.events)
        news = story.news()
        story.tell(self.console, [line for line in news if line.style != "end"])
        if self.viewer is not None:
            self._draw(sight_of(game, self.viewer), whole=True)
        story.tell(self.console, [line for line in news if line.style == "end"])
        if game.decision:
            self.console.print(f"The game is stopped, unfinished, at the limit of {game.decisions:,} decisions.")

    def _tell(self, *, more_to_come: bool = False) -> None:
        story = self.stories[self.viewer].follow(self.sitting.game.events)
        story.tell(self.console, story.news(more_to_come=more_to_come))

    def _recap(self, lines: int = _RECAP) -> None:
        """Start the stories afresh, with all but their last lines counted as told."""
        self.stories, self.drawn = self._new_stories(), None
        for story in self.stories.values():
            story.follow(self.sitting.game.events).skip(but=lines)

    def _hand_over(self, seat: int) -> None:
        game, viewer = self.sitting.game, self.viewer or 0
        private = any(slot.seen_by == "owner" for face in game.state.box.faces for slot in face.slots.values())
        if private or game.view(seat) != game.view(viewer):
            if self.console.is_terminal:
                self.console.clear()
                self.console.file.write("\x1b[3J")  # and what has scrolled out of sight
            self.console.print(Text(f"\nPass the keyboard to Player {seat + 1}.", "bold"))
            if self.typing and self._read("Press Enter when nobody else is looking. ") in ("q", "quit"):
                raise Left
            self.drawn = None
        else:
            self._tell()
            self.stories[seat].follow(game.events).skip()
        self.viewer = seat

    def _draw(self, sight: Sight, *, whole: bool = False) -> None:
        """Within a phase, only what has changed is drawn again, so that the story stays on the screen."""
        heading = " > ".join(self.sitting.game.phases(self.viewer)) if self.sitting.game.decision else ""
        since = self.drawn[1] if self.drawn and self.drawn[0] == heading and not whole else None
        self.console.print(draw_table(sight, self.console.width, self.viewer, self.sitting.players, heading, since))
        self.drawn = heading, sight

    def _ask(self, seat: int) -> None:
        sitting, game = self.sitting, self.sitting.game
        assert game.decision
        if seat != self.viewer:
            self._hand_over(seat)
        self._tell()
        if self.typing:  # a terminal can be closed without warning; piped input ends in good order
            sitting.save()
        menu = Menu(game.decision, sight_of(game, seat))
        self._draw(menu.sight)
        self.console.print(menu)
        if not self.greeted:
            self.console.print(Text("Type a number; or look, hint, undo, save, quit; or ? for help.", "dim"))
            self.greeted = True
        for _ in range(_PATIENCE):
            try:
                self._obey(self._read("> "), menu, seat)
            except IllegalAnswer as refusal:
                self.console.print(str(refusal))
            if sitting.game is not game:
                return
        raise RulesError(f"{_PATIENCE} lines of input in a row gave no answer to the question")

    def _obey(self, typed: str, menu: Menu, seat: int) -> None:
        sitting, show = self.sitting, self.console.print
        word, _, rest = typed.partition(" ")
        rest = rest.strip()
        match "" if menu.named(typed) else _SHORT.get(word.lower(), word.lower()), rest:
            case "help", _:
                show(HELP)
            case "look", _:
                faces = menu.faces(option) if (option := menu.named(rest)) else []
                things = tuple(menu.sight.view.things.values())
                show(Group(*(cards(menu.sight, faces, things) if faces else look(menu.sight, seat, rest))))
            case "hint", "":
                with self._thinking():
                    advice = menu.show(sitting.hint())
                show(f"The computer would choose {advice}.")
            case "undo", "":
                if not sitting.undo():
                    raise IllegalAnswer("There is nothing to undo.")
                show(Text("Your last answer is taken back.", "bold"))
                self._recap(0)
            case "table", "":
                self._draw(menu.sight, whole=True)
                show(menu)
            case "log", "":
                self.stories[seat].tell(self.console, self.stories[seat].narrator.lines)
                show(menu)
            case "save", _:
                self._save(rest)
            case "quit", "":
                while self.typing and not sitting.save_to and sitting.earlier:
                    name = self._read("Save first? Type yes or a file name, or Enter to leave: ")
                    if name.lower() in ("", "n", "no"):
                        break
                    self._save("" if name.lower() in ("y", "yes") else name)
                raise Left
            case _ if not typed:
                show(menu)
            case _:
                sitting.choose(menu.meant(typed).index)

    def _save(self, name: str) -> None:
        """Only an earlier save of this same game is ever written over."""
        game = self.sitting.game
        usual = self.sitting.save_to or self.sitting.resumed_from
        usual = usual or Path(f"{PurePath(game.rules.name).stem}-{game.seed}.jsonl")
        try:
            path = Path(name.strip("\"'")).expanduser() if name else usual
            if path != self.sitting.save_to and path.is_file() and not _is_save_of(path, game.seed):
                raise RulesError(f"`{path}` exists already: choose another name")
            self.sitting.save(path)
            self.console.print(f"Saved to {path}.", soft_wrap=True)
        except (RulesError, OSError, RuntimeError) as error:
            self.console.print(f"Not saved: {str(error).removeprefix('error: ')}", soft_wrap=True)

    def _read(self, prompt: str) -> str:
        try:
            typed = input(prompt).strip().lstrip("\ufeff")
        except UnicodeDecodeError:
            typed = "\ufffd"
        except (EOFError, RuntimeError, OSError):
            self.console.print()
            raise Left from None
        if not self.typing:
            self.console.print(typed[:200], soft_wrap=True)
        return typed


def _is_save_of(path: Path, seed: int | None) -> bool:
    try:
        return read_save(path).seed == seed
    except RulesError:
        return False
