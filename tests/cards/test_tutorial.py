import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
PRINTED = {"cards.md": {"monday", "tuesday"}, "printing.md": {"home", "shop", "plain", "components"}}


@pytest.mark.parametrize("page_name", PRINTED)
def test_every_step_of_the_page_works(run, page_name):
    """A block is a session, or the text of the file named just before it: the whole of it, or else its end."""
    page = (DOCS / page_name).read_text(encoding="utf-8")
    blocks = re.findall(r"(?:([^\n]*):\n\n)?```(\w+)\n(.*?)```", page, re.DOTALL)
    for lead, language, block in blocks:
        if language != "console":
            (name,) = re.findall(r"`(\S+)`$", lead)
            with Path(name).open("a" if "end of" in lead else "w", encoding="utf-8") as file:
                file.write(block)
            continue
        for step in block.split("$ rulebender ")[1:]:
            command, _, shown = step.partition("\n")
            status, out, errors = run(*shlex.split(command))
            assert status == 0 and "warning:" not in errors, f"{command}\n{out}{errors}"
            assert out.startswith(shown), command
    assert len(blocks) == page.count("```") / 2
    assert {path.stem for path in Path().glob("*.pdf")} == PRINTED[page_name]
