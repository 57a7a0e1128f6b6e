"""What happens at a table by itself, on a thread of its own: the bots move, and edited scripts are loaded again."""

import threading
import time

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.workbench.table.host import Host, Refused

_SECONDS_BETWEEN_LOOKS = 0.2  # at the scripts


class Background:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._closing = threading.Event()

    def run(self) -> None:
        """Until `close`."""
        host = self._host
        looked_at = time.monotonic()
        while not self._closing.is_set():
            host.changed.clear()
            if time.monotonic() - looked_at >= _SECONDS_BETWEEN_LOOKS:
                looked_at = time.monotonic()
                if host.scripts.has_seen_a_change():
                    host.reload()
            rest = host.moved_at + host.pace - time.monotonic()
            if rest > 0:
                host.changed.wait(min(rest, _SECONDS_BETWEEN_LOOKS))
            elif not self._move_bot():
                host.changed.wait(_SECONDS_BETWEEN_LOOKS)

    def close(self) -> None:
        self._closing.set()
        self._host.changed.set()

    def _move_bot(self) -> bool:
        """Whether a bot had a decision. It thinks without the lock, and is ignored if the table has moved on."""
        host = self._host
        moment = host.moment
        game = moment.timeline.game
        if host.session.bot_asked(game) is None or moment.holds_bots:
            return False
        try:
            if game.decisions >= limits.DECISIONS:
                raise RulesError(f"the game has reached the limit of {limits.DECISIONS:,} decisions")
            host.answer_for_bot(moment.turn, host.session.automatic_answer(game))
        except Refused:
            pass
        except Exception as error:  # a bot may be anybody's code, and the table must outlive it
            host.stop_bots(error)
        return True
