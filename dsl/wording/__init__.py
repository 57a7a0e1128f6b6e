"""English from the script: what a card says, worded from what it does.

The checked code is read as a tree. `actions` words statements, `triggers` and `modifiers` hooks, and `nouns`, `groups`,
`amounts` and `conditions` expressions; `says` bends the game's own wordings to fit, and a `Voice` remembers what has
been said, for pronouns. They call one another as freely as the parts of a sentence nest.
"""

from rulebender.dsl.wording.text import rules_text, stray_numbers

__all__ = ["rules_text", "stray_numbers"]
