"""What `check` says of a game. It is kept in the cache, so unchanged scripts are not checked again."""

import os
import pickle
from collections.abc import Mapping
from typing import Any, NamedTuple

from rulebender.dsl.cache.games import GameEntry
from rulebender.dsl.diagnostics import Diagnostic
from rulebender.dsl.reading.files import Files
from rulebender.workbench.editor.import_graph import ImportGraph


class Report(NamedTuple):
    """A `Review` without its program. `params` is None if there are no settings to list."""

    diagnostics: tuple[Diagnostic, ...]
    errors: int
    warnings: int
    summary: str
    params: list[str] | None
    as_json: dict[str, Any]


def report_on(files: Files, params: Mapping[str, str], graph: ImportGraph) -> Report:
    """Raises `SettingError` if `params` are at fault. A report is kept only without them, as one may name a file."""
    # A message may give a path from the working folder.
    entry = GameEntry(files, "report", os.getcwd())
    if not params and (kept := entry.peek()):
        scripts, words_elsewhere, report = pickle.loads(kept.result)
        if graph.words_elsewhere(files.entry, scripts) == words_elsewhere:
            entry.accept(kept)
            return Report(*report)

    from rulebender.workbench.editor.review import review  # slow to import

    found = review(files, params, graph)
    report = found.report()
    if not params and not found.errors:
        scripts = {source.path for source in found.program.sources}
        entry.keep(pickle.dumps((scripts, graph.words_elsewhere(files.entry, scripts), report)))
    return report
