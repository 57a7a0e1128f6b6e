"""What the lab needs to know about a script's metrics and endings: their sorts, and what to call them."""

from rulebender.dsl.program import Enum, Program, Routine
from rulebender.workbench.bots import Record

# Metrics that mean something to the lab, if a script has them.
FIRST_PLAYER = "first_player"
MARGIN = "margin"


def number_in(record: Record, metric: str) -> int | None:
    """It is None if the game failed, or has no such metric that is a number."""
    value = record.metrics.get(metric)
    return value if isinstance(value, int) else None


def members_of(metric: Routine) -> list[str]:
    """The values that a metric of an enum can have. Any other has none."""
    if isinstance(metric.result, Enum):
        return [*metric.result.members, "none"]
    return []


def metric_words(program: Program, name: str) -> str:
    """What the metric `says`, unless another says the same, or else its name."""
    said = {other: _said_by(metric) for other, metric in program.metrics.items()}
    if said[name] and list(said.values()).count(said[name]) == 1:
        return said[name]
    return name.replace("_", " ")


def member_words(enum: Enum, name: str) -> str:
    """What the member `says`, unless another says the same, or else its name."""
    said = {other: member.says for other, member in enum.members.items()}
    if said.get(name) and list(said.values()).count(said[name]) == 1:
        return said[name]
    return name.replace("_", " ")


def ending_words(program: Program, name: str) -> str:
    return member_words(program.enums["Ending"], name)


def _said_by(metric: Routine) -> str:
    return "".join(map(str, metric.says.parts)) if metric.says else ""
