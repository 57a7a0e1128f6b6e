"""Both engines share the lowering, so the order of hooks is held against a small model of the reference instead."""

from hypothesis import given, settings, strategies as st

import rulebender

EFFECTS = 3
hooks = st.lists(
    st.tuples(
        st.sampled_from(["before", "instead", "after"]), st.integers(0, EFFECTS - 1), st.booleans(), st.booleans()
    ),
    max_size=6,
)


def source(cards):
    """Each hook logs its card. It may run the next effect, and a replacement may go on with its own."""
    lines = ["kind Card", "zone field of Card, in play"]
    lines += [f'effect e{n}(x: int): log "e{n} {{x}}"' for n in range(EFFECTS + 1)]
    for index, (timing, effect, deeper, onward) in enumerate(cards):
        lines += [
            f'Card "c{index}":',
            f"  {timing.replace('instead', 'instead of')} e{effect}(x):",
            f'    log "c{index} {{x}}"',
        ]
        lines += [f"    e{effect + 1}(x)"] * deeper + [f"    e{effect}(x + 1)"] * (onward and timing == "instead")
    lines += ['game "Order" for 1 player:', "  create every printed Card in field", "  e0(0)"]
    return "\n".join(lines)


def model(cards, effect, x, used=None):
    def at(timing):
        return [index for index, card in enumerate(cards) if card[:2] == (timing, effect)]

    def fire(index):
        return [f"C{index} {x}", *(model(cards, effect + 1, x) if cards[index][2] else [])]

    told = [line for index in at("before") for line in fire(index)] if used is None else []
    for index in at("instead"):
        if index not in (used or ()):
            return told + fire(index) + (model(cards, effect, x + 1, {*(used or ()), index}) if cards[index][3] else [])
    return [*told, f"E{effect} {x}", *(line for index in at("after") for line in fire(index))]


@settings(max_examples=40)
@given(hooks)
def test_hooks_run_as_the_model_says(tmp_path_factory, cards):
    path = tmp_path_factory.mktemp("order") / "game.rules"
    path.write_text(source(cards), encoding="utf-8")
    lines = rulebender.narrate(rulebender.load(path).start(0).events)
    said = [line.text.rpartition(": ")[2] for line in lines if line.style == "say"]  # without the card in front
    assert [text.upper() for text in said] == model(cards, 0, 0)
