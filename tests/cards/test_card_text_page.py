import re
import shlex
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "card-text.md"


def test_the_page_shows_what_the_commands_print(run):
    """Its scripts are one file, which grows."""
    blocks = re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    for language, block in blocks:
        if language == "rules":
            with Path("market.rules").open("a", encoding="utf-8") as file:
                file.write(block + "\n")
            continue
        command, _, shown = block.removeprefix("$ rulebender ").partition("\n")
        status, out, errors = run(*shlex.split(command))
        assert status == 0 and (out + errors).startswith(shown), out + errors
        assert ("warning" in errors) == ("warning" in shown)
    assert len(blocks) > 10
