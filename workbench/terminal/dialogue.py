"""Plays a session to its end: tells the story, shows the table, and asks the people at the keyboard.

Several people may share the keyboard. Each has a story of their own, and the screen only ever shows the secrets of one,
the *viewer*. Before another is asked, it is cleared and handed over.
"""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path, PurePath

from attrs import frozen
from rich.console import Group
from rich.text import Text

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.errors import GameError, IllegalAnswer
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.narration import Style
from rulebender.interpreter.output import looks_like_a_save
from rulebender.workbench.session.seating import has_private_things
from rulebender.workbench.session.session import Session
from rulebender.workbench.session.story import Story
from rulebender.workbench.terminal.console import SafeConsole
from rulebender.workbench.terminal.keyboard import Keyboard, Left
from rulebender.workbench.terminal.layout import draw_table
from rulebender.workbench.terminal.log_printer import LogPrinter, print_title
from rulebender.workbench.terminal.look import cards, look
from rulebender.workbench.terminal.menu import Menu
from rulebender.workbench.terminal.sight import Sight, sight_of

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
_LINES_OF_A_RECAP = 15
_MOST_LINES_WITHOUT_AN_ANSWER = 1000
_CLEAR_SCROLLBACK = "\x1b[3J"


@frozen
class _Drawn:
    """The table as it was last drawn."""

    heading: str
    sight: Sight


class Dialogue:
    """`resumed_from` is the file that the game came from, which a bare `save` brings up to date."""

    def __init__(self, session: Session, console: SafeConsole, resumed_from: Path | None = None) -> None:
        self._session = session
        self._console = console
        self._keyboard = Keyboard(console)
        self._resumed_from = resumed_from
        self._humans = session.seating.humans(session.game)
        self._viewer = self._humans[0] if self._humans else None
        self._logs = self._new_logs()
        self._drawn: _Drawn | None = None
        self._greeted = False

    def run(self) -> None:
        """Raises `Left`, `KeyboardInterrupt` or `GameError` if the game does not reach its end."""
        game = self._session.game
        print_title(self._console, game.rules.title, f"seed {game.seed}")
        if game.answers and self._humans:
            self._recap(_LINES_OF_A_RECAP)
        try:
            while not self._session.is_over:
                self._take_decision()
        except GameError as error:
            if error.game:
                self._tell(error.game)
            raise
        self._finish()

    def _take_decision(self) -> None:
        session = self._session
        game = session.game
        seat = session.person_asked(game)
        if seat is not None:
            self._ask(seat)
            return
        if len(self._humans) < 2:  # or the next to read the screen may be somebody else
            log = self._log(game)
            log.print(log.settled_news())
        somebody_waits = self._humans and session.bot_asked(game) is not None
        with self._thinking() if somebody_waits else nullcontext():
            session.choose(session.automatic_answer(game))

    def _thinking(self) -> AbstractContextManager[object]:
        if not self._console.is_terminal:
            return nullcontext()
        return self._console.status("Thinking. The first move under new rules takes some seconds.", spinner="line")

    def _finish(self) -> None:
        """The last table comes before the result, so that the result is what stays in sight."""
        game = self._session.game
        log = self._log(game)
        news = log.news()
        log.print([line for line in news if line.style is not Style.END])
        if self._viewer is not None:
            self._drawn = None
            self._draw(sight_of(game, self._viewer))
        log.print([line for line in news if line.style is Style.END])
        if game.decision:
            self._console.print(f"The game is stopped, unfinished, at the limit of {game.decisions:,} decisions.")

    # ------------------------------------------------------------ the screen

    def _new_logs(self) -> dict[int | None, LogPrinter]:
        """When only the computer plays, the log is the referee's."""
        readers: list[int | None] = [*self._humans] or [None]
        return {seat: LogPrinter(Story(seat), self._console) for seat in readers}

    def _log(self, game: Game) -> LogPrinter:
        """The viewer's, brought up to date."""
        log = self._logs[self._viewer]
        log.story.follow_game(game)
        return log

    def _tell(self, game: Game) -> None:
        log = self._log(game)
        log.print(log.news())

    def _recap(self, lines: int) -> None:
        """Starts the stories afresh, with all but their last lines counted as told."""
        self._logs = self._new_logs()
        self._drawn = None
        for log in self._logs.values():
            log.story.follow_game(self._session.game)
            log.skip(but=lines)

    def _draw(self, sight: Sight) -> None:
        """Within a phase, only what has changed is drawn again, so that the story stays on the screen."""
        game = self._session.game
        heading = " > ".join(game.phases(self._viewer)) if game.decision else ""
        since = self._drawn.sight if self._drawn and self._drawn.heading == heading else None
        who = self._session.seating.names
        self._console.print(draw_table(sight, self._console.width, self._viewer, who, heading, since))
        self._drawn = _Drawn(heading, sight)

    def _hand_over(self, seat: int) -> None:
        game = self._session.game
        if not has_private_things(game.rules.box) and game.view(seat) == game.view(self._viewer or 0):
            self._tell(game)
            self._viewer = seat
            self._log(game).skip()
            return
        if self._console.is_terminal:
            self._console.clear()
            self._console.file.write(_CLEAR_SCROLLBACK)
        self._console.print(Text(f"\nPass the keyboard to Player {seat + 1}.", "bold"))
        if self._keyboard.is_live and self._keyboard.read("Press Enter when nobody else is looking. ") in ("q", "quit"):
            raise Left
        self._drawn = None
        self._viewer = seat

    # ------------------------------------------------------------ asking

    def _ask(self, seat: int) -> None:
        game = self._session.game
        assert game.decision
        if seat != self._viewer:
            self._hand_over(seat)
        self._tell(game)
        if self._keyboard.is_live:  # a terminal can be closed without warning; piped input ends in good order
            self._session.save()
        menu = Menu(game.decision, sight_of(game, seat))
        self._draw(menu.sight)
        self._console.print(menu)
        if not self._greeted:
            self._console.print(Text("Type a number; or look, hint, undo, save, quit; or ? for help.", "dim"))
            self._greeted = True
        for _ in range(_MOST_LINES_WITHOUT_AN_ANSWER):
            try:
                self._obey(self._keyboard.read("> "), menu, seat)
            except IllegalAnswer as refusal:
                self._console.print(str(refusal))
            if self._session.game is not game:
                return
        raise RulesError(f"{_MOST_LINES_WITHOUT_AN_ANSWER} lines of input in a row gave no answer to the question")

    def _obey(self, typed: str, menu: Menu, seat: int) -> None:
        if option := menu.named(typed):  # even one that is labelled like a command
            self._session.choose(option.index)
            return
        word, _, rest = typed.partition(" ")
        command = _SHORT.get(word.lower(), word.lower())
        match command, rest.strip():
            case "help", _:
                self._console.print(HELP)
            case "look", name:
                self._look(name, menu, seat)
            case "hint", "":
                with self._thinking():
                    advice = menu.entry(self._session.hint())
                self._console.print(f"The computer would choose {advice}.")
            case "undo", "":
                self._undo()
            case "table", "":
                self._drawn = None
                self._draw(menu.sight)
                self._console.print(menu)
            case "log", "":
                log = self._logs[seat]
                log.print(log.story.lines)
                self._console.print(menu)
            case "save", name:
                self._save(name)
            case "quit", "":
                self._offer_to_save()
                raise Left
            case "", "":
                self._console.print(menu)
            case _:
                self._session.choose(menu.meant(typed).index)

    def _look(self, name: str, menu: Menu, seat: int) -> None:
        option = menu.named(name)
        faces = menu.faces(option) if option else []
        if faces:
            self._console.print(Group(*cards(menu.sight, faces, menu.sight.view.things.values())))
        else:
            self._console.print(Group(*look(menu.sight, seat, name)))

    def _undo(self) -> None:
        if not self._session.undo():
            raise IllegalAnswer("There is nothing to undo.")
        self._console.print(Text("Your last answer is taken back.", "bold"))
        self._recap(0)

    # ------------------------------------------------------------ saving

    def _offer_to_save(self) -> None:
        if not self._keyboard.is_live or self._session.last_real_choice() is None:
            return
        while not self._session.save_path:
            name = self._keyboard.read("Save first? Type yes or a file name, or Enter to leave: ")
            if name.lower() in ("", "n", "no"):
                return
            self._save("" if name.lower() in ("y", "yes") else name)

    def _save(self, name: str) -> None:
        """A name that is typed in passing replaces nothing but an earlier save of this game."""
        try:
            path = Path(name.strip("\"'")).expanduser() if name else self._usual_path()
            if path.is_file() and not looks_like_a_save(path):
                raise RulesError(f"`{path}` exists already: choose another name")
            self._session.save_as(path)
        except (RulesError, OSError, RuntimeError) as error:
            self._console.print(f"Not saved: {str(error).removeprefix('error: ')}", soft_wrap=True)
        else:
            self._console.print(f"Saved to {path}.", soft_wrap=True)

    def _usual_path(self) -> Path:
        game = self._session.game
        fresh = Path(f"{PurePath(game.rules.name).stem}-{game.seed}.jsonl")
        return self._session.save_path or self._resumed_from or fresh
