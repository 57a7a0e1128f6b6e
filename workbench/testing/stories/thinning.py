"""Leaves out of a scene all that it can do without. What is left is what matters.

Decisions go first, and then things and fields. A thing that cannot go may be needed only to make up a number, as when
an invariant counts every card. It is then put back in its deck if it can be, and has a plain stand-in if any will do.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from attrs import evolve

from rulebender.dsl.program import SeenBy
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Box, Place, Slot
from rulebender.interpreter.staging import FieldSetting, Piece
from rulebender.interpreter.tracing import is_shuffling
from rulebender.workbench.testing.stories import layouts
from rulebender.workbench.testing.stories.likeness import Likeness, is_same_failure
from rulebender.workbench.testing.stories.scenes import LAST_OPTIONS, Cast, Playing, Scene

T = TypeVar("T")

_LEAST_OF_A_PILE = 3
_LEAST_TO_PUT_BACK = 8
_OTHER_LUCKS = (LAST_OPTIONS, 1, 2, 3)
_WORK_FOR_LUCK = 40_000


def thinned(scene: Scene, playing: Playing, likeness: Likeness, most_work: int) -> tuple[Scene, Playing]:
    """It stops early once the stagehand has done `most_work`."""
    thinner = _Thinner(scene, playing, likeness, most_work)
    thinner.thin()
    return thinner.scene, thinner.playing


class _Thinner:
    def __init__(self, scene: Scene, playing: Playing, likeness: Likeness, most_work: int) -> None:
        self.scene = scene
        self.playing = playing
        self._likeness = likeness
        self._most_work = most_work
        self._whole = scene.layout
        self._rules = playing.table.rules

    def thin(self) -> None:
        self._drop_casts()
        self._drop_piles()
        self._drop_first_calls()
        self._drop_moves()
        self._drop_together()
        self._drop_things_and_fields()
        self._drop_first_calls()
        self._put_back()
        self._use_stand_ins()
        self._drop_moves()
        self._drop_piles()
        self._drop_things_and_fields()
        self._tidy()
        self._use_usual_owners()
        self._use_usual_owners()  # a holder's new owner changes what is usual for the things that it holds
        self._settle_answers()
        self._most_work = self._likeness.stagehand.work + _WORK_FOR_LUCK
        self._leave_to_luck()

    def _take(self, scene: Scene) -> bool:
        """Goes on with this scene, if it will do."""
        playing = self._likeness.playing(scene)
        if not playing or playing.decisions > self.playing.decisions:
            return False
        self.scene = scene
        self.playing = playing
        return True

    def _try_on(self, items: Sequence[T], attempt: Callable[[Sequence[T]], bool]) -> None:
        """Makes the attempt with all the items, and wherever it fails, with each half."""
        if not items or self._likeness.stagehand.work > self._most_work:
            return
        if not attempt(items) and len(items) > 1:
            middle = len(items) // 2
            self._try_on(items[middle:], attempt)
            self._try_on(items[:middle], attempt)

    # ------------------------------------------------------------ answers

    def _settle_answers(self) -> None:
        calls = tuple(act.call for act in self.playing.acts)
        self._take(evolve(self.scene, calls=calls, answers=self.playing.answers()))

    def _drop_first_calls(self) -> None:
        """The later ones stay, even if they only lead up to the check: a mend might lie in any of them."""
        calls = self.scene.calls
        for first in reversed(range(1, len(calls))):
            if self._take(evolve(self.scene, calls=calls[first:])):
                return

    def _drop_moves(self) -> None:
        """A move is first left out, so that later ones come sooner, and else turned into a pass."""
        self._settle_answers()
        if self._likeness.least_decisions:
            return
        moves = dict(enumerate(self.scene.answers.moves))

        def without(places: Sequence[int]) -> bool:
            left_out = {place: move for place, move in moves.items() if place not in places}
            passed = moves | {place: evolve(moves[place], key=None) for place in places}
            for fewer in (left_out, passed):
                if self._take(evolve(self.scene, answers=evolve(self.scene.answers, moves=tuple(fewer.values())))):
                    moves.clear()
                    moves.update(fewer)
                    return True
            return False

        self._try_on(list(moves), without)
        self._settle_answers()

    def _leave_to_luck(self) -> None:
        """A pick does not matter if, whatever luck brings in its place, the same answers lead to the same failure."""
        labels = _labels(self.playing)
        # A pick of a shuffle goes with all the later ones, so that those which are told are the top cards.
        waiting = [answer.before for answer in self.playing.given if not answer.is_by_a_player]
        ends = [at + _picks_to_come(game) for at, game in enumerate(waiting)]

        def is_alike(scene: Scene, luck: int) -> bool:
            playing = self._likeness.stagehand.play(scene, luck=luck)
            if not playing or not playing.fault:
                return False
            return is_same_failure(playing.fault, self._likeness.fault) and _labels(playing) == labels

        def without(places: Sequence[int]) -> bool:
            answers = self.scene.answers
            left = range(places[0], ends[places[-1]] + 1)
            picks = [evolve(pick, key=None) if at in left else pick for at, pick in enumerate(answers.picks)]
            scene = evolve(self.scene, answers=evolve(answers, picks=tuple(picks)))
            return all(is_alike(scene, luck) for luck in (0, *_OTHER_LUCKS)) and self._take(scene)

        self._try_on(range(min(len(ends), len(self.scene.answers.picks))), without)

    # ------------------------------------------------------------ the table

    def _drop_casts(self) -> None:
        def without(casts: Sequence[Cast]) -> bool:
            return self._take(evolve(self.scene, casts=tuple(cast for cast in self.scene.casts if cast not in casts)))

        self._try_on(self.scene.casts, without)

    def _drop(self, parts: Sequence[Piece | FieldSetting]) -> bool:
        layout = layouts.without(self.scene.layout, set(parts))
        return layout == self.scene.layout or self._take(evolve(self.scene, layout=layout))

    def _drop_piles(self) -> None:
        self._try_on(self._piles(), lambda piles: self._drop([piece for pile in piles for piece in pile]))

    def _drop_together(self) -> None:
        """Some parts can only go together, such as a player's cards and a field that counts them."""
        layout = self.scene.layout
        located: list[tuple[Place, Piece | FieldSetting]] = []
        located += [(Place(setting.holder, setting.name), setting) for setting in layout.settings]
        located += [(piece.place, piece) for pile in self._piles() for piece in pile]
        suspects = [(place, part) for place, part in located if place.zone in self._likeness.suspects]
        if self._likeness.held is None and self._drop([part for _, part in suspects]):
            return
        for player in self._rules.box.players:
            self._drop([part for place, part in suspects if place.holder == player])

    def _drop_things_and_fields(self) -> None:
        loose = [setting for setting in self.scene.layout.settings if not self._is_held(setting.holder, setting.name)]
        self._try_on(loose, self._drop)
        for pile in self._piles():
            place = pile[0].place
            if len(pile) > 1 and not self._is_held(place.holder, place.zone):
                self._try_on(pile, self._drop)

    def _is_held(self, holder: int, name: str) -> bool:
        """If the suspects are held, so are those of the things in zones, for as long as the things themselves stay."""
        held = self._likeness.held
        if held is None or name not in self._likeness.suspects:
            return False
        return holder in held or any(piece.id == holder for piece in self.scene.layout.pieces)

    def _piles(self) -> list[list[Piece]]:
        """The things of each zone, but for those that a call is about."""
        in_calls = set(layouts.ids_in_calls(self.scene))
        piles: dict[Place, list[Piece]] = {}
        for piece in self.scene.layout.pieces:
            if piece.id not in in_calls:
                piles.setdefault(piece.place, []).append(piece)
        return list(piles.values())

    def _anonymous(self) -> list[Piece]:
        """The things that nothing else in the scene refers to."""
        named = layouts.named_in(self.scene)
        return [piece for piece in self.scene.layout.pieces if piece.id not in named]

    def _lay(self, pieces: Sequence[Piece]) -> bool:
        """The things of a zone are brought together, in the order that they have."""
        places = list(dict.fromkeys(piece.place for piece in pieces))
        together = sorted(pieces, key=lambda piece: places.index(piece.place))
        layout = evolve(self.scene.layout, pieces=tuple(together))
        return layout == self.scene.layout or self._take(evolve(self.scene, layout=layout))

    def _replace(self, changed: Sequence[Piece]) -> bool:
        return self._lay(self._with(changed))

    def _with(self, changed: Sequence[Piece]) -> list[Piece]:
        by_id = {piece.id: piece for piece in changed}
        return [by_id.get(piece.id, piece) for piece in self.scene.layout.pieces]

    def _put_back(self) -> None:
        """Where there are many of a sort, each goes to the bottom of their deck, in which it is least in the way."""
        box = self._rules.box
        piles: dict[tuple[str, int | None], Counter[Place]] = {}
        for piece in self.scene.layout.pieces:
            piles.setdefault(_sort_of(piece, box), Counter())[piece.place] += 1
        strays = []
        for piece in self._anonymous():
            sizes = piles[_sort_of(piece, box)]
            home = max(sizes, key=lambda place: (self._slot(place).seen_by == SeenBy.NOBODY, sizes[place]))
            fits = _kind_held(self._slot(home)) in box.faces[piece.face].kinds
            if home != piece.place and sizes.total() >= _LEAST_TO_PUT_BACK and fits:
                strays.append(evolve(piece, place=home, unseen=False))

        def put_back(pieces: Sequence[Piece]) -> bool:
            ids = {piece.id for piece in pieces}
            return self._lay([*(piece for piece in self.scene.layout.pieces if piece.id not in ids), *pieces])

        self._try_on(strays, put_back)

    def _tidy(self) -> None:
        """Where the order of a zone makes no difference, things that are alike lie together."""

        def sort(places: Sequence[Place]) -> bool:
            piles: dict[Place, list[Piece]] = {}
            for piece in self.scene.layout.pieces:
                piles.setdefault(piece.place, []).append(piece)
            for place in places:
                piles[place].sort(key=lambda piece: (piece.stand_in is not None, piece.face_laid))
            return self._lay([piece for pile in piles.values() for piece in pile])

        self._try_on(list(dict.fromkeys(piece.place for piece in self.scene.layout.pieces)), sort)

    def _use_usual_owners(self) -> None:
        """Who owns a thing is then told only where it matters."""
        layout = self.scene.layout
        owned = [evolve(piece, owner=layouts.usual_owner(piece, layout, self._rules.box)) for piece in layout.pieces]
        self._try_on([piece for piece in owned if piece not in layout.pieces], self._replace)

    def _use_stand_ins(self) -> None:
        anonymous = self._anonymous()
        sizes = Counter(piece.place for piece in anonymous)
        plain = {place: self._plain_faces(place) for place, size in sizes.items() if size >= _LEAST_OF_A_PILE}
        in_piles = [piece for piece in anonymous if len(plain.get(piece.place, ())) > 1]
        swapped = [evolve(piece, stand_in=plain[piece.place][0]) for piece in in_piles]
        self._try_on([piece for piece in swapped if piece.stand_in != piece.face], self._replace)

        def blank_the_plainest(places: Sequence[Place]) -> bool:
            """Those that had the plainest face already are stand-ins too, if the pile can do without that face."""
            laid = {piece.id: piece.face_laid for piece in self.scene.layout.pieces}
            blanks = [piece for piece in swapped if piece.place in places and laid[piece.id] == piece.stand_in]
            others = [evolve(piece, stand_in=plain[piece.place][1]) for piece in blanks]
            layout = evolve(self.scene.layout, pieces=tuple(self._with(others)))
            return bool(self._likeness.playing(evolve(self.scene, layout=layout))) and self._replace(blanks)

        self._try_on(list(plain), blank_the_plainest)

    def _plain_faces(self, place: Place) -> list[int]:
        """Of those on the whole table that the zone can hold: the ones with no code first, and then the commonest."""
        kind = _kind_held(self._slot(place))
        faces = self._rules.box.faces
        copies = Counter(piece.face for piece in self._whole.pieces if kind in faces[piece.face].kinds)
        return sorted(copies, key=lambda face: (bool(self._rules.design(face).kind.card), -copies[face], face))

    def _slot(self, place: Place) -> Slot:
        holder = self.playing.stage.game.state.things[self.playing.stage.ids[place.holder]]
        assert holder.face
        return holder.face.slots[place.zone]


def _kind_held(zone: Slot) -> str:
    return zone.holds.removeprefix("zone of ")


def _sort_of(piece: Piece, box: Box) -> tuple[str, int | None]:
    return box.faces[piece.face].kinds[-1], piece.owner


def _picks_to_come(game: Game) -> int:
    """After the one that it is waiting for, in the same shuffle."""
    return len(game.decision.options) - 1 if game.decision and is_shuffling(game) else 0


def _labels(playing: Playing) -> list[str]:
    """Of the answers that the players had to think about."""
    decisions = [answer for answer in playing.given if answer.is_decision]
    return [answer.before.decision.options[answer.index].label for answer in decisions if answer.before.decision]
