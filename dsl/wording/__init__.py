"""English from the script."""

from rulebender.dsl.program import Design, Program
from rulebender.dsl.settings import Settings


def rules_text(design: Design, program: Program, settings: Settings) -> str:
    """What the card says, a paragraph to a line."""
    return str(settings.value(design, program.kinds["Thing"].fields["text"]) or "")
