"""English from the script: what a card says, worded from what it does.

The checked code is read as a tree, and each sort of node becomes a part of speech.

    card_text.py       a whole card
    flags.py           the warnings about text that cannot be trusted
    sound_cards.py     which cards of a large set need not be worded again for those
    ledger.py          what has been said of a script, and so what has not
    readability.py     text that is true, but reads like code
    written_text.py    a `text` that the designer wrote
    lasting_blocks.py  `until`, `once` and `from now on`, on a card or by themselves
    leavers.py         the things that end such a block by leaving play
    number_check.py    the warning about a number in written text that the script lacks

    outside_rules.py   what the rest of the script says of a card by name
    allowances.py      "only once each turn"
    keywords.py        keywords, with their reminders
    icons.py           amounts shown with their icons
    phrases.py         the game's own phrases

    triggers.py        `before`, `instead of` and `after`: "When ...", "If ... would ..."
    replacements.py    what an `instead of` does: "prevent that"
    modifiers.py       `modify`: "The wearer has +1 defence"
    menu_hooks.py      `offer` and `forbid`: "... may choose ..."
    patterns.py        a hook's brackets and condition, for all of those

    statements.py      blocks, as steps
    branches.py        `if`, `else` and "you may"
    loops.py           `for`, `repeat` and `while`
    sequence.py        whether the order of events must be said: "in seat order", "after"
    options.py         menus
    results.py         what is done in the middle of a line, and what an effect gives
    calls.py           a call or a choice, as steps
    lets.py            whether a `let` is said where it stands or where it is used
    picks.py           how a pick is pointed back at
    dice.py            "roll a die"
    changes.py         `move` and the other built-in statements, as clauses
    assignments.py     changes to fields, as clauses
    stocks.py          amounts taken from what somebody has: "half your gold"
    steps.py           steps joined into sentences

    nouns.py           expressions as noun phrases
    new_nouns.py       those for what is created or chosen
    field_nouns.py     fields and zones
    holdings.py        a player's counters in a place: "your troops there"
    zones.py           where things are: "in your hand"
    lists.py           lists, as groups
    groups.py          a group, and its forms
    narrowing.py       the tests that its noun can express: "your other Heroes"
    relative_clauses.py  the others: "that you control"
    amounts.py         numbers before their units
    calculations.py    sums in full
    conditions.py      conditions as clauses
    claims.py          a single test
    comparisons.py     those that compare numbers
    positions.py       those about distances and rows on a grid
    rivalries.py       those that compare what two players have
    says_calls.py      a call, in the words of its `says`
    says_templates.py  a routine's `says`, bent to fit where it stands
    says_shapes.py     its grammar, and so what it can be turned into
    ties.py            a tie that it does not mention
    says_holes.py      the words in its braces
    agreement.py       its later verbs and pronouns, made to agree with "you"
    name_guesses.py    a `says` made of a name

    vocabulary.py      which names are the game's terms, and which lines are bookkeeping
    known_values.py    what the card and the settings fix
    rewriting.py       small pieces of code, made or compared
    context.py         what has been said so far, and what the script's names stand for
    referents.py       what "it" and "that card" would mean
    names.py           the game's words for its kinds and fields
    sentence_parts.py  nouns and clauses, with no knowledge of scripts
    english.py         the forms of words

A noun can hold a condition, and a condition a noun, so these modules call one another in circles. They therefore import
one another whole (`nouns.noun`), which Python allows, and not by name.

Wording a thing changes the `Context`: its second mention is "it". So the parts of a sentence must be worded once each,
in the order in which they are read.
"""

from rulebender.dsl.wording.card_text import deed_text, rules_text
from rulebender.dsl.wording.flags import text_warnings
from rulebender.dsl.wording.lasting_blocks import lasting_text
from rulebender.dsl.wording.number_check import stray_numbers

__all__ = ["deed_text", "lasting_text", "rules_text", "stray_numbers", "text_warnings"]
