"""What a game is held to: its own invariants, and the laws that every game gets free."""

from collections.abc import Collection, Mapping
from enum import StrEnum


class Law(StrEnum):
    """The values are the words of `--skip`, of JSON reports and of saved failures."""

    INVARIANT = "invariant"  # the script's own invariants hold
    ERROR = "error"  # the script runs without an error
    CONSERVATION = "conservation"
    EVENTS = "events"
    OPTIONS = "options"
    ENDING = "ending"
    SECRETS = "secrets"


# The laws that no script has to state, each with what it says. Only these can be skipped.
FREE_LAWS: Mapping[Law, str] = {
    Law.CONSERVATION: "things are conserved",
    Law.EVENTS: "the events add up to the table",
    Law.OPTIONS: "a decision has an option",
    Law.ENDING: "the game ends",
    Law.SECRETS: "no seat learns from what it cannot see",
}


def free_laws_except(skipped: Collection[str]) -> list[Law]:
    return [law for law in FREE_LAWS if law not in skipped]
