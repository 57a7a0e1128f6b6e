"""A fault's story as plain lines, for a report that needs nothing else of it."""

from rulebender.workbench.testing.faults import Fault
from rulebender.workbench.testing.stories.telling import story_of


def summary_of(fault: Fault) -> list[str]:
    """A table and the few decisions from there. The lines do not say that anything is wrong."""
    return story_of(fault).lines
