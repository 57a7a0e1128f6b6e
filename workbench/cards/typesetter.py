"""Runs Typst on the job in the working folder, and reports in JSON. `typesetting` starts this as a script."""

import json
import re
import sys
from pathlib import Path

import typst

_NO_SUCH_LETTER = "\u0378"


class Typesetter:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._own = root / ".rulebender"
        self._fonts = typst.Fonts(font_paths=[str(root)])
        self._job = json.loads((self._own / "job.json").read_text(encoding="utf-8"))

    def _compiler(self, name: str) -> typst.Compiler:
        nowhere = str(self._own / "packages")
        main = str(self._own / name)
        return typst.Compiler(main, str(self._root), self._fonts, package_path=nowhere, package_cache_path=nowhere)

    def report(self, layout: str) -> dict[str, object]:
        try:
            report = self._cards() if layout == "cards" else self._components()
        except typst.TypstError as error:
            is_about_a_picture = re.search("image|SVG|PNG|JPE?G", error.message)
            damaged = [path for path in self._job["pictures"] if is_about_a_picture and self._is_damaged(path)]
            return {"error": error.message, "diagnostic": error.diagnostic, "damaged": damaged}
        return report | {"missing": self._missing_letters()}

    def _cards(self) -> dict[str, object]:
        sides = self._compiler("sides.typ")
        _, warnings = sides.compile_with_warnings(output=str(self._own / "sides.pdf"), pdf_tags=False)
        pages = self._compiler("pages.typ")
        if self._job["dpi"]:
            pages.compile(output=str(self._own / "page-{p}.png"), format="png", ppi=self._job["dpi"])
        else:
            pages.compile(output=str(self._own / "out.pdf"), pdf_tags=False)
        messages = list(dict.fromkeys(one.message for one in warnings))
        noted = {"shrunk": _noted(sides, "shrunk"), "spilt": _noted(sides, "spilt") if self._job["template"] else []}
        return {"pages": len(self._job["pages"]), **noted, "warnings": messages}

    def _components(self) -> dict[str, object]:
        whole = self._compiler("components.typ")
        whole.compile(output=str(self._own / "out.pdf"), pdf_tags=False)
        return {"pages": _noted(whole, "pages")[0], "shrunk": _noted(whole, "shrunk"), "spilt": [], "warnings": []}

    def _is_damaged(self, path: str) -> bool:
        """Typst does not always say which picture it could not read."""
        try:
            self._compiler("picture.typ").compile(sys_inputs={"path": path}, pdf_tags=False)
        except typst.TypstError:
            return True
        return False

    def _missing_letters(self) -> list[str]:
        """Typst draws a box for a letter that no font has, and says nothing. So each is compared with such a box."""
        letters = self._job["letters"]
        if not letters:
            return []
        asked = {"letters": json.dumps([_NO_SUCH_LETTER, *letters])}
        drawn = self._compiler("letters.typ").compile(format="svg", sys_inputs=asked)
        assert isinstance(drawn, list)
        return [letter for letter, picture in zip(letters, drawn[1:], strict=True) if picture == drawn[0]]


def _noted(compiler: typst.Compiler, label: str) -> list[object]:
    return list(json.loads(compiler.query(f"<{label}>", field="value")))


if __name__ == "__main__":
    print(json.dumps(Typesetter(Path.cwd()).report(sys.argv[1])))
