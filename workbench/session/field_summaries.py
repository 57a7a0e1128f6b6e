"""Short words for a field that has many values, which both tables need to fit it beside a card."""

from rulebender.interpreter.history.state import HIDDEN, Key, Keyed, State, key_parts
from rulebender.interpreter.history.words import PLAIN, Spelling, in_words
from rulebender.workbench.session.script_values import Shown

_MOST_ITEMS = 12


def briefly(value: Shown, state: State, spelling: Spelling = PLAIN) -> str:
    """As `in_words`, but a long list has only its latest items, and one that is all secret only its length."""
    if isinstance(value, tuple) and len(value) > 1 and set(value) == {HIDDEN}:
        return f"{len(value)} secret items"
    if isinstance(value, tuple) and len(value) > _MOST_ITEMS:
        return f"{len(value) - _MOST_ITEMS} earlier, then {in_words(value[-_MOST_ITEMS:], state, spelling)}"
    return in_words(value, state, spelling)


def value_of_each(values: Keyed) -> Shown:
    """The one value that all the keys have, or None if they differ. Two secrets count as alike."""
    distinct = set(values.values())
    return distinct.pop() if len(distinct) == 1 and len(values) > 1 else None


def tag(key: Key, state: State) -> str:
    """Such as "P1", or "P1 fire"."""
    return " ".join(f"P{part + 1}" if isinstance(part, int) else state.box.label(part) for part in key_parts(key))
