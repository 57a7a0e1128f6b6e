"""From syntax nodes to a checked program: every name resolved, every type known, and every error reported.

    checker.py            the way in, and the order of the rounds
    declarations.py       all the declarations, and which may take a name
    context.py            what the whole check shares
    scope.py              the locals at one place in the code

    type_declarations.py  the names of kinds, enums and endings
    kinds.py              the members of kinds: defaults, abilities and code
    fields.py             the declaration of one field or zone
    teams.py              the `team` that `private to team` needs
    cards.py              designs, and what is printed on them
    sheet_rows.py         a spreadsheet's rows as cards
    sheet_headings.py     what each of its columns holds
    sheet_cells.py        one cell as a value or as script
    params.py             `param`
    decks.py              `deck`
    grids.py              `grid`
    styles.py             `style`
    wording_hints.py      its `reminder`, `result` and phrases
    card_hints.py         its hints for icons, art and the size of cards
    component_hints.py    its hints for boards, pieces and reference cards
    constants.py          what is worked out before a game starts
    routines.py           effects, phases and values
    game_checks.py        invariants, metrics and rules of legality

    scenarios.py            `test` blocks
    scenario_conditions.py  what a test expects, and its labels
    scenario_properties.py  what a test that says `any` draws
    scenario_lines.py       a routine for each piece of script in a test

    statements.py         blocks and statements
    showing.py            `show`, and the facts that it can tell
    hooks.py              hooks
    patterns.py           what stands in a hook's brackets
    menu_hooks.py         `offer` and `forbid`
    lasting_blocks.py     `until`, `once` and `from now on`
    expressions.py        expressions, and what fits where
    names.py              bare names and fields
    keyed_fields.py       one value of a field that has keys
    setters.py            setting a value, through its `effect set`
    calls.py              calls, abilities and designs written in place
    builtin_calls.py      calls of built-in functions
    operators.py          operators

    taken_words.py        the few names that the language's own words win over
    warnings.py           what is allowed but probably wrong

An error never stops the check. The faulty part gets the type `UNKNOWN`, which fits everywhere, so one mistake gives one
error, and an editor still has a program to look things up in.
"""
