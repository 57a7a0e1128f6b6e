"""Cuts a script down to a few lines that still show a difference.

Hypothesis shrinks the bytes that a script was written from, and knows nothing of its lines. Cutting the text itself
takes a small part of the time, and leaves less.
"""

import re
from collections.abc import Callable, Iterator

_STAND_INS = ("1", "true", "champion", "players[1]", "grave", "[1]")


def shrunk(script: str, still_differs: Callable[[str], bool]) -> str:
    """`still_differs` must be false of a script that does not pass `check`."""
    while True:
        before = script
        for cuts in (_without_a_block, _without_a_heading, _without_a_condition, _without_a_bracket):
            script = _cut_all(script, cuts, still_differs)
        if script == before:
            return script


def _cut_all(script: str, cuts: Callable[[list[str], int], Iterator[list[str]]], is_kept: Callable[[str], bool]) -> str:
    """It works upwards, since later lines mostly depend on earlier ones."""
    lines = script.splitlines()
    outermost_first = sorted(range(len(lines)), key=lambda index: (_depth(lines[index]), -index))
    for index in outermost_first:
        while lines[index] and (cut := next((cut for cut in cuts(lines, index) if is_kept(_joined(cut))), None)):
            lines = cut
    return _joined(lines)


def _joined(lines: list[str]) -> str:
    """A line that has been cut is left empty until the end of a pass, so that the others keep their indexes."""
    return "".join(f"{line}\n" for line in lines if line)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _end_of_block(lines: list[str], start: int) -> int:
    later = range(start + 1, len(lines))
    return next((end for end in later if lines[end] and _depth(lines[end]) <= _depth(lines[start])), len(lines))


def _without_a_block(lines: list[str], start: int) -> Iterator[list[str]]:
    end = _end_of_block(lines, start)
    margin = " " * _depth(lines[start])
    stubs = ["", f"{margin}do nothing"] if margin else [""]
    if lines[start].endswith(":") and not margin:
        stubs.append(lines[start].removesuffix(":"))
    for stub in stubs:
        if stub != lines[start]:
            yield [*lines[:start], stub, *[""] * (end - start - 1), *lines[end:]]


def _without_a_heading(lines: list[str], start: int) -> Iterator[list[str]]:
    end = _end_of_block(lines, start)
    if _depth(lines[start]) and lines[start].endswith(":") and end > start + 1:
        yield [*lines[:start], "", *(line[4:] for line in lines[start + 1 : end]), *lines[end:]]


def _without_a_condition(lines: list[str], index: int) -> Iterator[list[str]]:
    shorter = re.sub(r"(?<=\S) if [^:]*:", ":", lines[index], count=1)
    if shorter != lines[index]:
        yield [*lines[:index], shorter, *lines[index + 1 :]]


def _without_a_bracket(lines: list[str], index: int) -> Iterator[list[str]]:
    """A call, or a part in brackets, gives way to something plain."""
    line = lines[index]
    if not _depth(line) and not line.startswith("modify"):
        return
    for opening in re.finditer(r"[\w.]*\(", line):
        end = _closing(line, opening.end())
        for stand_in in _STAND_INS:
            if opening.start() > _depth(line) and len(stand_in) < end - opening.start():
                yield [*lines[:index], line[: opening.start()] + stand_in + line[end:], *lines[index + 1 :]]


def _closing(line: str, start: int) -> int:
    """The index just after the bracket that closes the one before `start`."""
    depth = 1
    for index in range(start, len(line)):
        depth += {"(": 1, ")": -1}.get(line[index], 0)
        if not depth:
            return index + 1
    return len(line)
