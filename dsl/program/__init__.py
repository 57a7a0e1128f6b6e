"""A checked program: what the checker makes, and all that the interpreter and the tools know of a script.

    program.py       the whole, and the one list of its routines
    declarations.py  kinds, fields, designs, routines, hooks and the rest, and the types
    tree.py          the statements and expressions inside routines
    log_lines.py     which statements a `log` line speaks for
    menus.py         which menus and lines an `offer` or a `forbid` is about
    strategies.py    a script's strategies, and the options that they can speak of
    facts.py         what a fact that `show` tells is about
    components.py    how cards look, and what is to be printed besides them
    card_sizes.py    the size of a card
    icon_marks.py    icons within text
    steps.py         the steps of a test, and its conditions
    tags.py          the enums that tell one role or operator from another
    type_rules.py    which type fits which, and how each is written
    constants.py     a constant as it is typed
    builtins.py      the table of built-in functions

Routines hold code and code names routines, so declarations.py and tree.py refer to each other in their annotations.
"""

from rulebender.dsl.parsing.tags import (
    Assignment,
    ChoiceForm,
    FieldRole,
    Moment,
    Operation,
    Outcome,
    Ranking,
    Role,
    Timing,
    Until,
)
from rulebender.dsl.program.constants import quoted, show
from rulebender.dsl.program.declarations import (
    BOOL,
    INT,
    NONE,
    TEXT,
    UNKNOWN,
    VOID,
    Constant,
    Deck,
    Declared,
    Design,
    Enum,
    Field,
    Grid,
    Hook,
    Invariant,
    Kind,
    ListOf,
    Local,
    Member,
    Param,
    Routine,
    Simple,
    Template,
    Type,
    ZoneOf,
)
from rulebender.dsl.program.program import Program
from rulebender.dsl.program.tags import OPERATIONS, TEAM, CallMode, Operator, Primitive, SeenBy
from rulebender.dsl.program.type_rules import common, describe, fits, item_of, spell, spell_keys

__all__ = [
    "BOOL",
    "INT",
    "NONE",
    "OPERATIONS",
    "TEAM",
    "TEXT",
    "UNKNOWN",
    "VOID",
    "Assignment",
    "CallMode",
    "ChoiceForm",
    "Constant",
    "Deck",
    "Declared",
    "Design",
    "Enum",
    "Field",
    "FieldRole",
    "Grid",
    "Hook",
    "Invariant",
    "Kind",
    "ListOf",
    "Local",
    "Member",
    "Moment",
    "Operation",
    "Operator",
    "Outcome",
    "Param",
    "Primitive",
    "Program",
    "Ranking",
    "Role",
    "Routine",
    "SeenBy",
    "Simple",
    "Template",
    "Timing",
    "Type",
    "Until",
    "ZoneOf",
    "common",
    "describe",
    "fits",
    "item_of",
    "quoted",
    "show",
    "spell",
    "spell_keys",
]
