"""What the routines of a program tell each other while secrets are traced."""

from collections import defaultdict

from rulebender.dsl.program import Field, Local, Routine
from rulebender.dsl.secrets.findings import Findings, Holder
from rulebender.dsl.secrets.reach import Reach
from rulebender.dsl.secrets.secrecy import PUBLIC, Secrecy
from rulebender.dsl.secrets.signs import Signs

# What outlives the routine that gives it a value: a parameter, a local that a lasting block keeps, a result, a field.
Entry = Local | Routine | Field


class Ledger:
    """`stale` has the routines that must be gone through, again if an entry that they read has changed."""

    def __init__(self, reach: Reach) -> None:
        self.reach = reach
        self.signs = Signs()
        self.findings = Findings()
        self.stale = dict.fromkeys(reach.routines)
        # The holders that have a secret while somebody is asked, and use it afterwards.
        self.carried: set[Holder] = set()
        # For each holder, the others that must have notes if it does.
        self.needs: dict[Holder, set[Holder]] = defaultdict(set)
        self._entries: dict[Entry, Secrecy] = {}
        self._readers: dict[Entry, dict[Routine, None]] = defaultdict(dict)

    def read(self, entry: Entry, reader: Routine) -> Secrecy:
        self._readers[entry][reader] = None
        return self._entries.get(entry, PUBLIC)

    def add(self, entry: Entry, secrecy: Secrecy) -> None:
        before = self._entries.get(entry, PUBLIC)
        after = before | secrecy
        if after != before:
            self._entries[entry] = after
            self.stale |= self._readers[entry]

    def link(self, one: Holder, other: Holder) -> None:
        """They have the very same value. They share its note, so that telling the one tells the other."""
        self.needs[one].add(other)
        self.needs[other].add(one)
