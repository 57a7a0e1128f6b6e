"""What cannot be worded is reported, with the card, the line and what would mend it."""

import json

import pytest

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.wording import changes, flags, rules_text, text_warnings
from rulebender.dsl.wording.sentence_parts import Clause

LONG = "effect plot(p: Player):\n" + "    p.gold += count(p.hand)\n" * 9

# A script with a card "It", the line that is marked, and some words of the message or its hint.
FLAGGED = [
    (f'Spell "It": on use: plot(you)\n{LONG}', "plot(you)", "give `plot` a `says`"),
    ('Spell "It": on use: zap(3)\neffect zap(n: int) says "zap": do nothing', "3", "put `{n}` in that `says`"),
    (
        'Spell "It": on use: draw(you, luck)\neffect luck gives int says "try your luck": return roll(3)',
        "luck",
        "style luck: result",
    ),
    (
        'Spell "It"\neffect fire(card: Card):\n    if card is "It": draw(card.owner, 1)\nafter turn: fire(none)',
        'card is "It"',
        "single this card out",
    ),
    ('Spell "It":\n    on use:\n        var best: Hero = none\n        slay(best)', "var best: Hero = none", "`var`"),
    ('each player:\n    var skip_turn = false\nSpell "It": on use: foe.skip_turn = true', "foe.skip_turn", "own name"),
    ('param x = 0\nstyle x: shown_as = "X"\nSpell "It":\n    cost = x\n    on use: draw(you, cost)', "cost", "as X"),
]


def warnings_of(program, settings):
    return text_warnings(program, settings, program.designs.values())


@pytest.mark.parametrize(("script", "marked", "words"), FLAGGED, ids=[words for _, _, words in FLAGGED])
def test_a_card_is_flagged_until_it_has_a_text(load, script, marked, words):
    program, settings = load(script)
    (warning,) = warnings_of(program, settings)
    assert (warning.severity, warning.span.text) == ("warning", marked)
    assert '"It"' in warning.message and words in f"{warning.message} {warning.hint}"
    text = rules_text(program.designs["It"], program, settings)
    assert "plot" not in text and "result" not in text and "best" not in text

    assert not warnings_of(*load(f'{script}\nextend Spell:\n    text = "Mine."'))


def test_what_the_wording_drops_is_found_without_its_help(load, monkeypatch):
    monkeypatch.setattr(changes, "_change", lambda *_: Clause(None, "gain", " gold"))
    program, settings = load('Spell "It": on use: you.gold += 7')
    assert [warning.span.text for warning in warnings_of(program, settings)] == ["you.gold", "7"]
    assert rules_text(program.designs["It"], program, settings) == "Gain gold. […]"


def test_an_empty_text_leaves_a_rule_to_the_rulebook(load):
    script = 'Spell "It": text = ""\nafter turn(player) if "It" in player.hand: draw(player, 1)'
    assert not warnings_of(*load(script))
    assert warnings_of(*load(script.replace(': text = ""', "")))


def test_cards_that_share_a_line_share_its_warning(load):
    (warning,) = warnings_of(*load(f'Spell "Plot {{cost}}" for cost in 1..6: on use: plot(you)\n{LONG}'))
    assert warning.message.startswith('"Plot 1", "Plot 2", "Plot 3", "Plot 4" and 2 more cannot')


def test_a_number_in_a_says_must_be_in_its_script(load):
    script = 'Spell "It": on use: pay(you)\neffect pay(p: Player) says "{p} gains 3 gold": p.gold += '
    (warning,) = warnings_of(*load(script + "4"))
    assert warning.message == "the `says` of `pay` has 3, but its script does not"
    assert not warnings_of(*load(script + "3"))


def test_the_commands_warn_and_do_not_fail(game, run):
    path = game(f'Spell "It": on use: plot(you)\n{LONG}')
    for command in ("check", "cards"):
        status, _, errors = run(command, path)
        assert status == 0 and '"It" cannot be worded in full' in errors
    assert json.loads(run("cards", path, "--json")[1])
    pytest.importorskip("typst")
    status, _, errors = run("print", path)
    assert status == 0 and '"It" cannot be worded in full' in errors


def test_a_remembered_card_is_worded_again_when_it_or_the_game_changes(load, monkeypatch, tmp_path):
    from rulebender.dsl.cache.memos import save_memos

    monkeypatch.setenv("RULEBENDER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("RULEBENDER_CACHE_PROGRAMS", "1")
    monkeypatch.setattr(flags, "_FEWEST_REMEMBERED", 1)
    worded = []
    wording = flags.wording
    monkeypatch.setattr(flags, "wording", lambda design, *rest: worded.append(design.name) or wording(design, *rest))

    def check(argument, says):
        worded.clear()
        cards = f'Spell "A": on use: zap(you)\nSpell "B": on use: zap({argument})'
        found = warnings_of(*load(f'{cards}\neffect zap(p: Player) says "{says}": p.gold += 1'))
        save_memos()
        return list(worded), len(found)

    assert check("you", "{p} zaps") == (["A", "B"], 0)
    assert check("foe", "{p} zaps") == (["B"], 0)
    assert check("foe", "zap") == (["A", "B"], 1)
    assert check("foe", "zap") == (["B"], 1)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('style game: "draw {n} cards" = "draw some"', "the same gaps"),
        ('style game: "{n} or {n}" = "{n}"', "a name of its own"),
        ('style game: "{n}" = "{n}!"', "words on both sides"),
        ('style game: "draw" = 3', "words in quotes"),
        ('style rare: reminder = "It costs {cost}."', "cannot show `{cost}`"),
        ('style draw: result = "the cards"', "gives no result"),
    ],
)
def test_a_hint_that_could_lose_a_number_is_an_error(load, line, words):
    with pytest.raises(RulesError) as raised:
        load(line)
    assert words in str(raised.value)
