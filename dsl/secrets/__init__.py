"""Follows secrets through a program's locals, arguments and results, without running it.

A bot's guess deals the hidden cards again. That is not enough if the script has worked something out from them, and
still holds it while somebody is asked a question. Such a value is *carried*. This pass finds the carried values, so
that the engine can keep a note of how each was worked out, and work it out again in a guess. It also finds the *flaws*:
the places where that cannot be done, of which `check` warns.

    secrecy.py      what is known of one value
    findings.py     what the pass gives
    reach.py        what a routine can lead to: a question, a shuffle, the moving of its arguments
    signs.py        whether the players can tell which way a condition went
    ledger.py       what the routines tell each other: the secrecy of parameters, results and fields
    expressions.py  the secrecy of an expression
    statements.py   one routine, line by line
    tracing.py      all the routines, until nothing new is found
    sight.py        apart from those: whether a strategy reads only what its own seat knows
"""

from rulebender.dsl.secrets.expressions import acts, operands
from rulebender.dsl.secrets.findings import Findings, Flaw
from rulebender.dsl.secrets.reach import callee, may_lie_in
from rulebender.dsl.secrets.statements import is_plain, locals_from_outside
from rulebender.dsl.secrets.tracing import secrets_of

__all__ = [
    "Findings",
    "Flaw",
    "acts",
    "callee",
    "is_plain",
    "locals_from_outside",
    "may_lie_in",
    "operands",
    "secrets_of",
]
