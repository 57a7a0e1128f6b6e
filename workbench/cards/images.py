"""Cards as PNG files, one for each different face and back."""

import struct
import zlib

from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic
from rulebender.workbench.cards.drawing import Cut, Drawing, image_page
from rulebender.workbench.cards.output_folder import file_stems
from rulebender.workbench.cards.selection import Card

LONGEST_SIDE = 8_192  # pixels
_END_OF_HEADER = 33  # bytes: the signature, and the chunk with the width and height
_INCHES_IN_A_METRE = 1 / 0.0254


@frozen
class Images:
    """`files` are by name. `cards` says how many of each card there are, and which files it is in."""

    files: dict[str, bytes]
    cards: list[dict[str, object]]
    warnings: list[Diagnostic]


def card_images(cards: list[Card], cut: Cut, dpi: int, *, backs: bool) -> Images:
    drawing = Drawing(cards, cut, with_backs=backs)
    looks = cards[0].looks
    # Of all the game's cards, so that a card's file has the same name whichever others are printed with it.
    stems = file_stems(looks.program.designs)
    names = {side: f"{stems[card.design.name]}.png" for card, side in zip(cards, drawing.faces, strict=True)}
    shared_stems = file_stems(sorted(card.face.back for card in cards))
    for card, side in zip(cards, drawing.backs, strict=False):
        if looks.template and looks.template.may_draw_backs:
            names[side] = f"{stems[card.design.name]}_back.png"
        else:
            names[side] = f"back_{shared_stems[card.face.back]}.png"

    result, warnings = drawing.draw([image_page([side], 1, 1, cut.pixels(dpi), dpi) for side in names], [], dpi)
    files = {name: _with_resolution(image, dpi) for name, image in zip(names.values(), result.images, strict=True)}
    listed: list[dict[str, object]] = []
    for index, card in enumerate(cards):
        back = names[drawing.backs[index]] if backs else None
        listed.append({"name": card.face.name, "copies": card.copies, "face": names[index], "back": back})
    return Images(files, listed, warnings)


def _with_resolution(png: bytes, dpi: int) -> bytes:
    """So that other programs know how large it is on paper."""
    per_metre = round(dpi * _INCHES_IN_A_METRE)
    data = struct.pack(">IIB", per_metre, per_metre, 1)
    chunk = struct.pack(">I", len(data)) + b"pHYs" + data + struct.pack(">I", zlib.crc32(b"pHYs" + data))
    return png[:_END_OF_HEADER] + chunk + png[_END_OF_HEADER:]
