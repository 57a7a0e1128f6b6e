"""Cards as a saved object for Tabletop Simulator: a JSON file, and the sheets of faces and backs that it names.

The format and its limits are in the game's knowledge base, https://kb.tabletopsimulator.com/custom-content/, under
"Save File Format", "Custom Deck" and "Asset Creation".
"""

import json
import math
import re
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote

from attrs import frozen

from rulebender.dsl.program.card_sizes import CardSize
from rulebender.workbench.cards.drawing import Cut, Drawing, Page, image_page
from rulebender.workbench.cards.images import Images
from rulebender.workbench.cards.output_folder import file_stems
from rulebender.workbench.cards.selection import Card
from rulebender.workbench.cards.stamps import digest

_LONGEST_SIDE = 4096  # pixels
_MOST_ACROSS = 10
_MOST_DOWN = 7
_FEWEST = 2  # each way
_IDS_FOR_A_SHEET = 100
_BETWEEN_PILES = 3.5  # in the game's units, of which a card is about 3 long
_BB_CODE = re.compile(r"\[(/?(?:[bius]|su[bp]|c|url[^\]]*)|-|[0-9a-f]{2}|[0-9a-f]{6}|[0-9a-f]{8})\]", re.IGNORECASE)

Json = dict[str, object]


@frozen
class _Sheet:
    """`cards` are indexes. `faces` and `backs` are pages, and the backs are one card or else a sheet like the faces."""

    cards: list[int]
    across: int
    down: int
    faces: Page
    backs: Page


def saved_object(cards: list[Card], size: CardSize, dpi: int, folder: Path, url: str = "") -> Images:
    """A face-down pile for each sort of back. The images are looked for at `url`, or else in the folder."""
    cut = Cut(size)
    while max(cut.pixels(dpi)) * _FEWEST > _LONGEST_SIDE:
        dpi -= 1
    drawing = Drawing(cards, cut, with_backs=True)
    piles = defaultdict(list)
    for index, card in enumerate(cards):
        piles[card.face.back].append(index)
    sheets = {back: _sheets(indexes, drawing, cut.pixels(dpi), dpi) for back, indexes in piles.items()}

    stems = file_stems(piles)
    pages: dict[Page, str] = {}
    for back, own in sheets.items():
        for number, sheet in enumerate(own, 1):
            pages[sheet.faces] = f"{stems[back]}_faces_{number}"
            pages.setdefault(sheet.backs, f"{stems[back]}_backs_{number}")
    result, warnings = drawing.draw(list(pages), [], dpi)
    # The game keeps each image that it has loaded, by its address. So an image that has changed needs a new name.
    images = dict(zip(pages, result.images, strict=True))
    names = {page: f"{stem}_{digest(images[page])[:8]}.png" for page, stem in pages.items()}
    addresses = {page: _address(name, folder, url) for page, name in names.items()}

    objects: list[Json] = []
    listed: list[Json] = []
    key = 0
    for back, own in sheets.items():
        pile = []
        for sheet in own:
            key += 1
            for place, index in enumerate(sheet.cards):
                card = cards[index]
                pile += [_card(card, key, place, _custom_deck(sheet, addresses))] * card.copies
                files = {"face": names[sheet.faces], "back": names[sheet.backs]}
                listed.append({"name": card.face.name, "copies": card.copies, **files})
        objects.append(_pile(back, pile, len(objects)))

    title = cards[0].looks.program.title or "Cards"
    save = json.dumps({"SaveName": title, "ObjectStates": objects}, indent=2) + "\n"
    written = {names[page]: image for page, image in images.items()}
    return Images(written | {f"{file_stems([title])[title]}_tts.json": save.encode()}, listed, warnings)


def _sheets(indexes: list[int], drawing: Drawing, pixels: tuple[int, int], dpi: int) -> list[_Sheet]:
    most_across = min(_MOST_ACROSS, _LONGEST_SIDE // pixels[0])
    most_down = min(_MOST_DOWN, _LONGEST_SIDE // pixels[1])
    # The last place on a sheet is for the picture that other players see of a card in a hand.
    at_once = most_across * most_down - 1
    sheets = []
    for start in range(0, len(indexes), at_once):
        own = indexes[start : start + at_once]
        across = max(_FEWEST, min(most_across, len(own) + 1))
        down = max(_FEWEST, math.ceil((len(own) + 1) / across))
        faces = image_page([drawing.faces[index] for index in own], across, down, pixels, dpi)
        backs = [drawing.backs[index] for index in own]
        if len(set(backs)) == 1:
            sheets.append(_Sheet(own, across, down, faces, image_page(backs[:1], 1, 1, pixels, dpi)))
        else:
            sheets.append(_Sheet(own, across, down, faces, image_page(backs, across, down, pixels, dpi)))
    return sheets


def _address(name: str, folder: Path, url: str) -> str:
    if url:
        return f"{url.rstrip('/')}/{quote(name)}"
    return f"file:///{folder.resolve() / name}"  # the game takes this as a path, so nothing is escaped


def _custom_deck(sheet: _Sheet, addresses: dict[Page, str]) -> Json:
    return {
        "FaceURL": addresses[sheet.faces],
        "BackURL": addresses[sheet.backs],
        "NumWidth": sheet.across,
        "NumHeight": sheet.down,
        "BackIsHidden": True,
        "UniqueBack": len(sheet.backs.placed) > 1,
    }


def _card(card: Card, key: int, place: int, custom_deck: Json) -> Json:
    return {
        "Name": "Card",
        "Transform": _face_down(0),
        "Nickname": _as_text(card.face.name),
        "Description": _as_text("\n".join(card.face.lines())),
        "HideWhenFaceDown": True,
        "Hands": True,
        "CardID": key * _IDS_FOR_A_SHEET + place,
        "CustomDeck": {str(key): custom_deck},
    }


def _pile(back: str, cards: list[Json], position: int) -> Json:
    """A deck has at least two cards."""
    if len(cards) == 1:
        return cards[0] | {"Transform": _face_down(position)}
    custom_decks: Json = {}
    for card in cards:
        assert isinstance(card["CustomDeck"], dict)
        custom_decks |= card["CustomDeck"]
    return {
        "Name": "DeckCustom",
        "Transform": _face_down(position),
        "Nickname": _as_text(back),
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": custom_decks,
        "ContainedObjects": cards,
    }


def _face_down(position: int) -> Json:
    place = {"posX": position * _BETWEEN_PILES, "posY": 1, "posZ": 0}
    return {**place, "rotX": 0, "rotY": 180, "rotZ": 180, "scaleX": 1, "scaleY": 1, "scaleZ": 1}


def _as_text(words: str) -> str:
    """The game would take `[b]` or `[ff0000]` as an order to change the lettering."""
    return _BB_CODE.sub(r"(\1)", words)
