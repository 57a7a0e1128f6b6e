"""Runs Typst on the job in the working folder, and reports in JSON. `typesetting` starts this as a script."""

import json
import sys
from pathlib import Path

_NO_SUCH_LETTER = "\u0378"


def typeset(root: Path, layout: str) -> dict[str, object]:
    import typst

    own = root / ".rulebender"
    nowhere = str(own / "packages")
    fonts = typst.Fonts(font_paths=[str(root)])

    def compiler(name: str) -> typst.Compiler:
        return typst.Compiler(str(own / name), str(root), fonts, package_path=nowhere, package_cache_path=nowhere)

    try:
        if layout == "cards":
            drawing = compiler("sides.typ")
            _, warnings = drawing.compile_with_warnings(output=str(own / "sides.pdf"), pdf_tags=False)
            whole = compiler("pages.typ")
        else:
            drawing = whole = compiler("components.typ")
            warnings = []
        whole.compile(output=str(own / "out.pdf"), pdf_tags=False)
        shrunk = json.loads(drawing.query("<shrunk>", field="value"))
        (pages,) = json.loads(whole.query("<pages>", field="value"))
    except typst.TypstError as error:
        return {"error": error.message, "diagnostic": error.diagnostic}
    # Typst draws a box for a letter that no font has, and says nothing. So each is drawn beside one that cannot exist.
    letters = json.loads((own / "job.json").read_text(encoding="utf-8"))["letters"]
    missing = []
    if letters:
        asked = {"letters": json.dumps([_NO_SUCH_LETTER, *letters])}
        drawn = compiler("letters.typ").compile(format="svg", sys_inputs=asked)
        assert isinstance(drawn, list)
        missing = [letter for letter, picture in zip(letters, drawn[1:], strict=True) if picture == drawn[0]]
    messages = list(dict.fromkeys(one.message for one in warnings))
    return {"pages": pages, "shrunk": shrunk, "missing": missing, "warnings": messages}


if __name__ == "__main__":
    print(json.dumps(typeset(Path.cwd(), sys.argv[1])))
