"""Writes a scene as a `test` block, and runs that block to see that it fails as the game did."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from rulebender.dsl.checking.checker import check
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing.tags import Responder
from rulebender.dsl.program import Deck, Design, Enum, ListOf, Program, Role, Type, quoted
from rulebender.dsl.recursion_limit import building_trees
from rulebender.dsl.source import printable
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.history.state import GAME_ID, Kept, Place, Printed, Ref, key_parts
from rulebender.interpreter.rules import CompiledGame
from rulebender.interpreter.staging import Call, FieldSetting, Piece
from rulebender.workbench.testing.faults import Fault, fault_of
from rulebender.workbench.testing.property_example import Example
from rulebender.workbench.testing.scenario_runner import Runner
from rulebender.workbench.testing.scenario_writer import Written, answer_lines, heading, unused_name, written
from rulebender.workbench.testing.stories.layouts import named_in, usual_owner
from rulebender.workbench.testing.stories.likeness import is_same_failure
from rulebender.workbench.testing.stories.scenes import Act, Playing, Scene
from rulebender.workbench.testing.stories.suspects import invariant_of
from rulebender.workbench.testing.stories.telling import Story

_INDENT = "    "
_WIDTH = 104  # of what a line creates, and where
_COPIES_TO_LIST = 2


def position_test(fault: Fault, story: Story, name: str) -> str | None:
    """None if the story has no scene, or if the block would not fail as the game did."""
    if not story.scene or not story.playing:
        return None
    rules = fault.game.rules
    name = unused_name(name, rules.program)
    writer = _Writer(story.scene, story.playing)
    body = [*writer.table(), *writer.play(fault, is_a_cycle=story.cycle is not None)]
    block = printable("\n".join([*heading(rules, name), *(_INDENT + line for line in body)]))
    return block if _fails_alike(block, name, fault) else None


def _fails_alike(block: str, name: str, fault: Fault) -> bool:
    files = fault.game.rules.program.files
    text = files.source(files.entry).text
    try:
        program = check(files.with_text(files.entry, f"{text}\n{block}\n"))
        test = program.tests[name]
        with building_trees():
            compiled = CompiledGame(program, test.routines())
        Runner(compiled.unchecked_rules(test.settings, test.span), test, Example()).play()
    except GameError as error:
        return is_same_failure(fault_of(error), fault)
    except (RulesError, KeyError):  # the name may have been changed to make it printable
        return False
    return False


class _Writer:
    def __init__(self, scene: Scene, playing: Playing) -> None:
        self._scene = scene
        self._playing = playing
        self._rules = playing.table.rules
        self._state = playing.stage.game.state
        self._names = self._name_things()

    # ------------------------------------------------------------ the table

    def table(self) -> Iterator[str]:
        layout = self._scene.layout
        for _, run in groupby(layout.pieces, key=self._line_key):
            yield from self._creating(list(run))
        yield from map(self._setting, layout.settings)
        for act in self._playing.casts:
            yield self._call(act.call)
            yield from answer_lines(_written([act])[0])

    def _line_key(self, piece: Piece) -> object:
        """Equal for neighbours that one line can create."""
        if piece.id in self._names:
            return piece.id
        return piece.place, piece.owner, piece.unseen, piece.stand_in

    def _creating(self, pieces: Sequence[Piece]) -> Iterator[str]:
        first = pieces[0]
        where = f"in {self._value(first.place)}{self._ownership(first)}{' unseen' if first.unseen else ''}"
        designs = [self._design(piece.face_laid) for piece in pieces]
        if first.id in self._names:
            yield f"let {self._names[first.id]} = create {designs[0]} {where}"
        elif first.stand_in is not None:
            yield f"create {self._filling(pieces)} of {designs[0]} {where}"
        else:
            yield from (f"create {some} {where}" for some in _in_few_words(designs, _WIDTH - len(where)))

    def _filling(self, pieces: Sequence[Piece]) -> str:
        """How many stand-ins there are. Those that make up the rest of a deck do so even if the deck is changed."""
        faces = self._rules.box.faces
        first = pieces[0]
        family = faces[first.face].kinds[-1]
        owned = [piece for piece in self._scene.layout.pieces if piece.owner == first.owner]
        fellows = [piece for piece in owned if faces[piece.face].kinds[-1] == family]
        names = Counter(faces[piece.face].name for piece in fellows)
        decks = []
        for param, deck in self._rules.settings.params.items():
            if isinstance(deck, Deck) and Counter(design.name for design in deck.designs) == names:
                decks.append(param.name)
        stand_ins = [piece for piece in fellows if piece.stand_in is not None]
        longest = max((list(run) for _, run in groupby(stand_ins, key=self._line_key)), key=len)
        if not decks or first is not longest[0]:
            return str(len(pieces))
        deck_name = decks[min(first.owner or 0, len(decks) - 1)]
        others = len(fellows) - len(pieces)
        return f"count({deck_name}) - {others}" if others else f"count({deck_name})"

    def _ownership(self, piece: Piece) -> str:
        if piece.owner == usual_owner(piece, self._scene.layout, self._state.box):
            return ""
        return " owned by none" if piece.owner is None else f" owned by {_player(piece.owner)}"

    def _setting(self, setting: FieldSetting) -> str:
        holder = self._state.things[self._playing.stage.ids[setting.holder]]
        assert holder.face
        field = self._rules.design(holder.face.number).kind.find(setting.name)
        assert field
        target = self._value(Place(setting.holder, setting.name))
        if keys := [_player(key) if isinstance(key, int) else key for key in key_parts(setting.key)]:
            target += f"[{', '.join(keys)}]"
        return f"{target} = {self._value(setting.value, field.type)}"

    # ------------------------------------------------------------ the play

    def play(self, fault: Fault, *, is_a_cycle: bool) -> Iterator[str]:
        invariant = invariant_of(fault)
        checking = [f"check {quoted(invariant.name)}"] if invariant else []
        yield from checking
        acts = self._playing.acts
        answers = _written(acts)
        doubtful = _may_be_withdrawn(answers, is_a_cycle=is_a_cycle)
        indent = ""
        for act, of_act in zip(acts, answers, strict=True):
            yield indent + self._call(act.call)
            for guarded, run in groupby(of_act, key=lambda answer: answer if answer in doubtful else None):
                if guarded and guarded is not doubtful[-1]:
                    yield f"if {quoted(guarded.label)} is offered: answer {quoted(guarded.label)}"
                    continue
                if guarded:
                    yield f"if {quoted(guarded.label)} is offered:"
                    indent = _INDENT
                yield from (indent + line for line in answer_lines(run))
        if self._playing.is_checked_at_the_end:
            yield from (indent + line for line in checking)

    def _call(self, call: Call) -> str:
        routine = call.routine
        if routine.role is Role.GAME:
            return "start"
        pairs = zip(call.arguments, routine.parameters, strict=True)
        arguments = [self._value(value, parameter.type) for value, parameter in pairs]
        return f"{routine.name}({', '.join(arguments)})" if arguments else routine.name

    # ------------------------------------------------------------ values

    def _name_things(self) -> dict[int, str]:
        """A name for each thing that a later line refers to, which hides none of the script's."""
        named = named_in(self._scene)
        taken = _words_of(self._rules.program)
        names = {}
        for piece in self._scene.layout.pieces:
            if piece.id not in named:
                continue
            stem = "_".join(re.findall("[a-z0-9]+", self._rules.face_name(piece.face).lower().replace("'", "")))
            if not stem[:1].isalpha():
                stem = f"the_{stem}".rstrip("_")
            name = stem
            number = 1
            while name in taken:
                number += 1
                name = f"{stem}_{number}"
            taken.add(name)
            names[piece.id] = name
        return names

    def _value(self, value: Kept, type_: Type | None = None) -> str:
        match value:
            case Place(holder, name):
                return name if holder == GAME_ID else f"{self._thing(holder)}.{name}"
            case tuple():
                item_type = type_.item if isinstance(type_, ListOf) else None
                return f"[{', '.join(self._value(item, item_type) for item in value)}]"
            case Ref(id_):
                return self._thing(id_)
            case Printed(number=number):
                return self._design(number)
            case str():
                return value if isinstance(type_, Enum) else quoted(value)
        return str(value).lower()

    def _thing(self, id_: int) -> str:
        box = self._state.box
        if id_ in box.players:
            return _player(box.players.index(id_))
        for grid in box.grids:
            if id_ in grid.cells:
                row, column = divmod(grid.cells.index(id_), grid.columns)
                return f"{grid.name}[{column + 1}, {row + 1}]"
        return self._names.get(id_, "none")

    def _design(self, number: int) -> str:
        return _design_as_written(self._rules.design(number), self._rules.program)


def _in_few_words(designs: Sequence[str], width: int) -> Iterator[str]:
    """What to write after `create`, on each of as few lines as will hold them in this order."""
    if len(set(designs)) == 1:
        yield designs[0] if len(designs) == 1 else f"{len(designs)} of {designs[0]}"
    elif len(listed := f"[{', '.join(designs)}]") <= width and len(set(designs)) * _COPIES_TO_LIST >= len(designs):
        yield listed
    else:
        changes = [at for at in range(1, len(designs)) if designs[at] != designs[at - 1]]
        middle = changes[len(changes) // 2]
        yield from _in_few_words(designs[:middle], width)
        yield from _in_few_words(designs[middle:], width)


def _may_be_withdrawn(answers: Sequence[Sequence[Written]], *, is_a_cycle: bool) -> list[Written]:
    """The options that a mend is likely to take away: the last that is more than a pass, or any of a cycle."""
    asking = [of_act for of_act in answers if of_act]
    if is_a_cycle and len(asking) == 1 and all(answer.verb is Responder.PLAYER for answer in asking[0]):
        return list(asking[0])
    decisions = [answer for of_act in asking for answer in of_act if answer.is_decision]
    return [answer for answer in decisions if not answer.is_last_option][-1:] or decisions[-1:]


def _written(acts: Sequence[Act]) -> list[list[Written]]:
    """For each act, the answers that a test has to give."""
    return [written((answer.before, answer.index, answer.matters) for answer in act.given) for act in acts]


def _player(seat: int) -> str:
    return f"players[{seat + 1}]"


def _design_as_written(design: Design, program: Program) -> str:
    """One that is printed on a card, such as a move, has no name that a script can use."""
    if program.designs.get(design.name) is design:
        return quoted(design.name)
    for card in program.designs.values():
        for field, value in card.values.items():
            if design.name and isinstance(value, tuple) and design in value:
                return f"{quoted(card.name)}.{field.name}[{value.index(design) + 1}]"
    return " ".join(design.span.text.split())


def _words_of(program: Program) -> set[str]:
    words = {"players", "true", "false", "none", "start", "self", "you", *program.kinds["Game"].fields}
    words.update(program.routines, program.params, program.grids, program.decks)
    for enum in program.enums.values():
        words.update(enum.members)
    return words
