"""Keeps the nodes of each declaration that has been parsed, so that an edit pays only for the one that it changed.

They are found by the declaration's text. Their places are kept as distances from its start, so it may move in its file.
"""

import pickle
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from rulebender.dsl.cache import installation, pickling
from rulebender.dsl.cache.memos import Memo
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.source import Source, Span

_origin: ContextVar[tuple[Source, int]] = ContextVar("origin")


def find(piece: Span, rule: str) -> tuple[s.Node, ...] | None:
    """`rule` is the one of the grammar's that the piece was parsed by."""
    content = _memo(piece.source.path, rule).find(piece.text)
    if content is None:
        return None
    _origin.set((piece.source, piece.start))
    nodes: tuple[s.Node, ...] = pickle.loads(content)
    return nodes


def keep(piece: Span, rule: str, nodes: tuple[s.Node, ...]) -> None:
    def from_the_start(span: Span) -> Any:
        return _span, (span.start - piece.start, span.end - piece.start)

    if installation.is_on() and (content := pickling.dumps(nodes, {Span: from_the_start})):
        _memo(piece.source.path, rule).keep(piece.text, content)


@lru_cache(maxsize=256)
def _memo(path: str, rule: str) -> Memo:
    return Memo("parsed", path, rule)


def _span(start: int, end: int) -> Span:
    source, offset = _origin.get()
    return Span(source, offset + start, offset + end)
