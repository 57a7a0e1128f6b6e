"""What a seat knows of some things or of a field, read off the seat's view."""

from attrs import frozen

from rulebender.dsl.diagnostics import error_at
from rulebender.dsl.program import FieldRole, Kind, Routine, steps as st
from rulebender.interpreter.history.facts import possible_faces, possible_values, ruled_out
from rulebender.interpreter.history.state import GAME_ID, HIDDEN, Face, Key, Ref, State, Thing, values_in
from rulebender.interpreter.history.words import AS_SCRIPTED, in_words
from rulebender.workbench.testing.scenario_moment import Moment


@frozen
class Fact:
    """One thing or one value that a seat may know, and the `words` for it in a failure."""

    words: str
    is_known: bool


def facts_about(moment: Moment, subject: st.Things | st.FieldOf, seat: int) -> list[Fact]:
    """There is always at least one, since a test about none would pass whatever the rules were."""
    true = moment.game.state
    view = moment.game.view(seat)
    if isinstance(subject, st.FieldOf):
        return _about_a_field(moment, subject, true, view, seat)
    ids = _ids(moment, subject.routine)
    return [Fact(f'"{true.things[id_].name}"', len(_faces(view.things[id_], view, seat)) == 1) for id_ in ids]


def _faces(seen: Thing, view: State, seat: int) -> list[Face]:
    """Those that a thing may have, for all that the seat has seen and been told."""
    if seen.face:
        return [seen.face]
    return possible_faces(seen, seat, view.box) if ruled_out(seen, seat) else []


def _knows_printed(seen: Thing, name: str, view: State, seat: int) -> bool:
    faces = _faces(seen, view, seat)
    values = {face.printed.get(name, face) for face in faces}
    return len(values) == 1


def _ids(moment: Moment, things: Routine) -> list[int]:
    value = moment.run(things).value(things.result)
    items = values_in(value)
    if not items:
        raise error_at(things.span, "this is empty, so there is nothing to know")
    ids = []
    for item in items:
        if not isinstance(item, Ref):
            what = "`none` or has been destroyed" if item is None else "a design, not a thing on the table"
            subject = "one of these" if isinstance(value, tuple) else "this"
            raise error_at(things.span, f"{subject} is {what}, so there is nothing to know")
        ids.append(item.id)
    return ids


def _about_a_field(moment: Moment, subject: st.FieldOf, true: State, view: State, seat: int) -> list[Fact]:
    field = subject.field
    written = f"`{subject.span.text}`"
    (id_,) = _ids(moment, subject.holder) if subject.holder else (GAME_ID,)
    seen = view.things[id_]
    if field.role is FieldRole.PRINTED:
        return [Fact(written, _knows_printed(seen, field.name, view, seat))]
    if field.name not in true.things[id_].fields:
        return [Fact(written, is_known=True)]  # `owner`, which even a face-down thing shows

    key = _key(moment, subject)
    if field.name not in seen.fields:
        return [Fact(written, is_known=False)]
    whole = true.things[id_].value_at(field.name, key)
    seen_values = values_in(seen.value_at(field.name, key))
    if not isinstance(whole, tuple) or not whole:
        was_told = len(possible_values(seen, seat, field.name, key, view.box)) == 1
        return [Fact(written, was_told or HIDDEN not in seen_values)]
    pairs = zip(whole, seen_values, strict=True)
    return [Fact(in_words(item, true, AS_SCRIPTED), as_seen != HIDDEN) for item, as_seen in pairs]


def _key(moment: Moment, subject: st.FieldOf) -> Key | None:
    parts: list[int | str] = []
    for routine in subject.keys:
        run = moment.run(routine)
        part = run.seat if isinstance(routine.result, Kind) else run.value(routine.result)
        if not isinstance(part, int | str):
            raise error_at(routine.span, "this is `none`, so there is nothing to know")
        parts.append(part)
    if len(parts) > 1:
        return tuple(parts)
    return parts[0] if parts else None
