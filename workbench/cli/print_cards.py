"""What `rulebender print` does with the cards that it has picked, in each format."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from attrs import field, frozen

from rulebender.dsl.checking.card_hints import misspelt_icons
from rulebender.dsl.diagnostics import Diagnostic, RulesError, plural
from rulebender.dsl.program import Program
from rulebender.dsl.settings import Settings
from rulebender.dsl.wording import text_warnings
from rulebender.interpreter.output import write_output
from rulebender.workbench.cards.changes import Changes, stale_texts
from rulebender.workbench.cards.components import has_components
from rulebender.workbench.cards.drawing import Cut
from rulebender.workbench.cards.images import LONGEST_SIDE, Images, card_images
from rulebender.workbench.cards.output_folder import INDEX, Occupied, check_folder, write_folder
from rulebender.workbench.cards.printing import ONE_TO_A_PAGE, print_cards, sheet_for
from rulebender.workbench.cards.selection import Card
from rulebender.workbench.cards.stamps import Stamps, read_stamps
from rulebender.workbench.cards.tabletop_simulator import saved_object
from rulebender.workbench.cli.card_options import check_out, counted
from rulebender.workbench.cli.options import bad_usage, note, say, say_json


@frozen
class Written:
    """`notes` are advice that is left out of the JSON."""

    summary: str
    warnings: list[Diagnostic] = field(factory=list)
    pages: int = 0
    files: list[str] = field(factory=list)
    notes: list[str] = field(factory=list)


@frozen
class Target(ABC):
    out: Path
    cut: Cut
    backs: bool

    @abstractmethod
    def check(self, since: Path | None) -> None:
        """Refuses what cannot be written, before the cards are drawn."""

    @abstractmethod
    def write(self, program: Program, cards: list[Card], stamps: list[str]) -> Written: ...

    def is_at(self, path: Path | None) -> bool:
        return bool(path and os.path.realpath(path) in map(os.path.realpath, (self.out, self.out / INDEX)))


@frozen
class Pdf(Target):
    paper: str

    def check(self, since: Path | None) -> None:
        check_out(self.out)
        if self.paper != ONE_TO_A_PAGE and not sheet_for(self.paper, self.cut).holds:
            raise bad_usage(f"a card of {self.cut.size} mm does not fit on {self.paper}; use --paper card", "--size")

    def write(self, program: Program, cards: list[Card], stamps: list[str]) -> Written:
        printed = print_cards(program, cards, self.paper, self.backs, stamps, cut=self.cut)
        write_output(self.out, printed.pdf)
        summary = f"Wrote {counted(cards)} on {plural(printed.pages, 'page')} to {self.out}. Print it at actual size."
        notes = []
        if has_components(program):
            notes.append("This game also has a board, pieces or reference cards: print them with --components.")
        return Written(summary, list(printed.warnings), printed.pages, notes=notes)


@frozen
class Pngs(Target):
    dpi: int

    def check(self, since: Path | None) -> None:
        if max(self.cut.pixels(self.dpi)) > LONGEST_SIDE:
            raise bad_usage(f"the images would be over the limit of {LONGEST_SIDE:,} pixels to a side", "--dpi")
        with _sparing_files():
            check_folder(self.out)

    def write(self, program: Program, cards: list[Card], stamps: list[str]) -> Written:
        images = card_images(cards, self.cut, self.dpi, backs=self.backs)
        notes = _write_images(self.out, images, stamps)
        width, height = self.cut.pixels(self.dpi)
        what = f"{plural(len(images.files), 'image')} of {width} x {height} pixels"
        return Written(f"Wrote {counted(cards)} as {what} to {self.out}.", images.warnings, 0, [*images.files], notes)


@frozen
class SavedObject(Target):
    dpi: int
    url: str

    def check(self, since: Path | None) -> None:
        if self.is_at(since):
            raise bad_usage("the changed cards alone would replace the whole deck; write to another folder", "--since")
        with _sparing_files():
            check_folder(self.out)

    def write(self, program: Program, cards: list[Card], stamps: list[str]) -> Written:
        images = saved_object(cards, self.cut.size, self.dpi, self.out, self.url)
        notes = _write_images(self.out, images, stamps)
        *sheets, save = images.files
        summary = f"Wrote {counted(cards)} on {plural(len(sheets), 'image')} to {self.out}."
        summary += f" Copy {save} into Tabletop Simulator's Saved Objects folder."
        if self.url:
            notes.append(f"Upload the images to {self.url}, under the same names.")
        else:
            notes.append("Only this computer can see the images. To play online, upload them and give --url.")
        return Written(summary, images.warnings, 0, [*images.files], notes)


def _write_images(folder: Path, images: Images, stamps: list[str]) -> list[str]:
    """Gives any notes."""
    with _sparing_files():
        left = write_folder(folder, images.files, images.cards, stamps)
    return [f"The folder also has {plural(len(left), 'file')} from an earlier run, such as {left[0]}."] if left else []


@contextmanager
def _sparing_files() -> Iterator[None]:
    try:
        yield
    except Occupied as error:
        raise bad_usage(str(error), "--out") from None


def run(
    program: Program, settings: Settings, wanted: list[Card], target: Target, since: Path | None, *, as_json: bool
) -> None:
    target.check(since)
    earlier = read_stamps(since) if since else Stamps()
    changes = Changes(wanted, earlier, target.cut.size, target.backs)
    cards = changes.cards
    if not cards and not (since and wanted):
        if has_components(program) and not program.designs:
            raise bad_usage("there are no such cards to print; this game has only what --components prints")
        raise bad_usage("there are no such cards to print")
    if isinstance(target, Pngs) and target.is_at(since):  # the folder's index goes on listing the whole set
        changed = {card.design for card in cards}
        cards = [card for card in wanted if card.design in changed]

    last_printed = earlier if since else _stamps_to_be_replaced(target.out)
    warnings = [*changes.doubts(), *stale_texts(wanted, last_printed, str(since or target.out))]
    if cards:
        written = target.write(program, cards, changes.on_paper())
        warnings += [*written.warnings, *_about_wording(program, settings, cards)]
    else:
        written = Written(f"Nothing has changed since {since}, so no file was written.")
    for warning in warnings:
        note(warning)
    if as_json:
        report = {"out": str(target.out) if cards else None, "pages": written.pages, "files": written.files}
        listed = {card.face.name: card.copies for card in cards}
        say_json({**report, "cards": listed, "warnings": [warning.message for warning in warnings]})
        return
    say(written.summary)
    for advice in written.notes:
        note(advice)


def _stamps_to_be_replaced(out: Path) -> Stamps:
    with suppress(RulesError, OSError):
        return read_stamps(out)
    return Stamps()


def _about_wording(program: Program, settings: Settings, cards: list[Card]) -> list[Diagnostic]:
    return [*text_warnings(program, settings, (card.design for card in cards)), *misspelt_icons(program)]
