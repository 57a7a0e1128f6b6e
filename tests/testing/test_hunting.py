"""Finding faults, shrinking them, and what is handed back."""

import re
import textwrap
from pathlib import Path

import pytest
from attrs import evolve

import rulebender
from rulebender.dsl.checking.checker import check
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Frozen
from rulebender.workbench.testing.faults import Broken
from rulebender.workbench.testing.laws import FREE_LAWS
from rulebender.workbench.testing.referee import Referee
from rulebender.workbench.testing.scenario_writer import block_for
from rulebender.workbench.testing.scenarios import Scenarios

TWO_PEARS = """
    replace Card "Pear":
        price = 2
        on use:
            if count(card in you.stall where card is "Pear") == 2: you.coins += 1
"""


def failure(found):
    (only,) = found["properties"]["failures"]
    return only


def test_a_sound_game_passes_and_leaves_no_files(report, market, tmp_path):
    found = report(market())
    assert (found["passed"], found["properties"]["games"], found["properties"]["decisions"]) == (True, 20, 1200)
    assert [path.name for path in tmp_path.iterdir()] == ["game.rules"]


def test_a_failure_shrinks_to_the_shortest_game_and_tells_only_what_bears_on_it(report, market):
    found = failure(report(market(TWO_PEARS)))
    assert (found["name"], found["decisions"]) == ("Coins are conserved", 3)
    assert found["shrunk_from"] > 3
    assert found["table"] == ["Player 1's hand: Pear.", "Player 1's stall: Pear."]
    assert (found["decisions_after_table"], found["test_starts_from_position"]) == (1, True)
    assert 'answer "Sell Pear"' in found["test"]
    story = "\n".join(found["story"])
    assert re.search("Player 1's coins.* 3", story) and "the bank: 98" in story and "shuffled" not in story


def test_the_same_seed_gives_the_same_report(run, market):
    path = market(TWO_PEARS)
    assert run(path, "--failures", "a").stdout == run(path, "--failures", "b").stdout.replace(" b/", " a/")


@pytest.mark.parametrize(
    ("bug", "law", "words"),
    [
        (TWO_PEARS, "invariant", "Coins are conserved"),
        ('after sell(player, card) if card is "Pear": bank = bank / (card.price - 2)', "error", "divides by zero"),
        ('replace Card "Pear":\n    after pay(you): pay(you, 0)', "error", '`after pay` on "Pear"'),
        ('after turn(player) if player.hand is not empty: log "{first(player.hand).price}"', "secrets", "the log says"),
        ('after sell(player, card: Card) if card is "Pear":\n    forever: turn(player)', "ending", "does not end"),
    ],
    ids=["invariant", "error", "loop", "leak", "ending"],
)
def test_the_pasted_test_fails_with_the_bug_and_passes_without(report, market, bug, law, words):
    found = failure(report(market(bug)))
    assert found["law"] == law and words in " ".join([found["message"], *found["details"]])
    assert found["decisions"] <= 12
    text = market(bug).read_text(encoding="utf-8")
    (path := market()).write_text(f"{text}\n{found['test']}\n", encoding="utf-8")
    (failed,) = report(path, "--scenarios")["scenarios"]["failures"]
    assert found["message"] in failed["report"]
    mended = report(market(found["test"]), "--scenarios")["scenarios"]
    assert (mended["passed"], mended["failures"]) == (1, [])


def test_the_saved_game_shows_the_failure_again(report, market):
    path = market(TWO_PEARS)
    saved = rulebender.read_save(failure(report(path))["saved"])
    with pytest.raises(rulebender.GameError, match="Coins are conserved"):
        saved.resume(rulebender.load(path), check=True)


def test_a_failure_is_tried_first_until_it_is_mended(report, market):
    first = failure(report(market(TWO_PEARS)))
    again = report(market(TWO_PEARS), "--seed", 9)
    assert again["properties"]["games"] == 1
    assert failure(again)["remembered"] and failure(again)["test"] == first["test"]
    assert report(market())["passed"]


def test_a_failure_under_one_setting_does_not_haunt_the_others(report, market):
    assert not report(market(), "--set", "refunds=ruinous")["passed"]
    assert report(market())["passed"]
    other = failure(report(market('invariant "Nothing is sold": bank == 100')))
    assert (other["name"], other["remembered"]) == ("Nothing is sold", False)


@pytest.mark.parametrize("junk", [b"", b"\xff\xfe", b"[]", b'{"notes": {"drawn": 3}}', b"[" * 100_000])
def test_a_damaged_memory_is_passed_over(report, market, junk):
    Path(failure(report(market(TWO_PEARS)))["saved"]).write_bytes(junk)
    assert not failure(report(market(TWO_PEARS)))["remembered"]


def test_a_failure_is_told_even_if_it_cannot_be_saved(run, market):
    result = run(path := market(TWO_PEARS), "--failures", path / "below")
    assert result.exit_code == 1 and "Sell Pear" in result.stdout and "was not saved" in result.stderr


def test_params_are_varied_on_request_and_shrink_to_the_one_that_matters(report, market):
    path = market("after sell if refunds is generous: bank -= 1")
    assert report(path)["passed"]
    assert failure(report(path, "--vary", "all"))["params"] == {"refunds": "generous"}


def test_a_setting_stays_as_given_even_if_it_is_the_default(report, market):
    path = market("after sell if refunds is generous: bank -= 1")
    assert not report(path, "--vary", "params")["passed"]
    assert report(path, "--vary", "params", "--set", "refunds=fair")["passed"]


def test_each_number_of_players_is_tried_unasked(report, script):
    path = script('game "G" for 2..4 players: n = count(players)\nvar n = 0\ninvariant "Few": n < 4')
    assert failure(report(path))["params"] == {"player_count": 4}


def test_the_story_of_a_short_game_has_the_choice_that_set_the_trap_and_no_idle_changes(report, script):
    text = """
        game "Trap" for 1 player:
            n = 0
            if players[1] agrees to "Set it?":
                from now on:
                    after tick: n = 9
            repeat 12: log "Time passes."
            if players[1] agrees to "Tick?": tick
        effect tick: do nothing
        var n = 0
        invariant "Small": n < 9
    """
    story = failure(report(script(text)))["story"]
    assert sum(line.count("chooses: Yes") * (1 + ("2 times" in line)) for line in story) == 2
    assert not any(re.search(r"\b0\b", line) for line in story)


def test_the_story_shows_a_card_leaving_play_if_that_is_what_was_read(report, market):
    bug = """
        value showing = count(card in every Card where card is in play)
        invariant "Stalls never shrink": showing >= old(showing)
        before turn(player) if count(player.stall) == 1:
            move player.stall to player.hand
            idle
        effect idle:
            for n in 1..12: log "Time passes: {n}."
    """
    assert any("stall to Player 1's hand" in line for line in failure(report(market(bug)))["story"])


def test_a_loop_before_the_first_decision_is_told_and_saved_briefly(report, script):
    found = failure(report(script('game "Loop" for 1 player:\n    forever: n = 1 - n\nvar n = 0')))
    assert "endless loop" in found["message"] and len(found["story"]) < 10
    assert len(rulebender.read_save(found["saved"]).events) < 10_000


def test_a_metric_that_fails_is_a_failure(report, market):
    assert "divides by zero" in failure(report(market("metric share = 1 / (bank - bank)")))["message"]


def test_unsound_settings_are_not_drawn(report, market):
    assert report(market(), "--vary", "params", "--examples", 60)["passed"]


def test_decks_are_varied_on_request_and_the_test_declares_its_deck(report, market):
    bug = 'after sell(_, card) if card is "Fig": bank -= 1'
    assert report(market(bug))["passed"]
    found = failure(report(market(bug), "--vary", "decks"))
    assert set(found["params"]["cards"]) == {"Apple", "Fig"} and found["decisions"] == 1
    assert not report(market(f"{bug}\n{found['test']}"), "--scenarios")["passed"]


def test_keep_going_finds_each_hole_once(report, market):
    path = market('invariant "A": players[1].coins < 2\ninvariant "B": players[2].coins < 2')
    assert sorted(found["name"] for found in report(path, "--keep-going")["properties"]["failures"]) == ["A", "B"]


def test_machine_code_finds_what_is_too_rare_for_a_few_games(report, script):
    pytest.importorskip("llvmlite")
    path = script('game "Rare" for 1 player: n = roll(700)\nvar n = 0\ninvariant "Never 77": n != 77')
    assert report(path)["passed"]
    assert failure(report(path, "--native", 5000))["name"] == "Never 77"


LEAKS = {
    "an option": 'player chooses:\n  "Pear" if top of player.deck is "Pear": do nothing\n  "No": do nothing',
    "a field": "hint = sum(card.price for card in player.hand)",
    "a local": "let most = sum(card.price for card in player.next.hand)\nhint = player chooses from 1..most",
    "more than a fact": 'for card in player.hand:\n  show whether card.price > 2\n  log "{card.price}"',
    "a fact for another": 'for card in player.deck:\n  show card.price to player\n  log "{card.price}"',
    "a secret in a fact": "let most = sum(c.price for c in player.hand)\nfor c in player.deck: show c.price * 2 > most",
}
FAIR = {
    "a fact": 'for card in player.hand:\n  show whether card.price > 1\n  log "{card.price > 1}"',
    "an earlier fact": (
        'for card in player.deck: show card.price\nif player agrees to "Go?":\n'
        "  hint = sum(card.price for card in player.deck)"
    ),
    "shown": 'show player.hand\nlog "{sum(card.price for card in player.hand)}"',
    "shown and shuffled": "show player.deck\nhint = sum(c.price for c in top 1 of player.deck)\nshuffle player.deck",
    "a forced move": 'move (card in player.hand where card is "Pear") to player.stall',
    "worded for each reader": 'log "{player} holds {player.hand}"',
    "a die": "hint = roll(6)",
    "a secret field told": 'player.bid = player secretly chooses from 0..3\nlog "{player.bid}"',
}


@pytest.mark.parametrize("case", LEAKS | FAIR)
def test_what_counts_as_a_leak(report, market, case):
    declared = "var hint = 0\neach player:\n  var bid = 0 in 0..3, private\nafter turn(player):\n"
    path, leaks = market(declared + textwrap.indent((LEAKS | FAIR)[case], "  ")), case in LEAKS
    found = report(path, "--set", "rounds=4")["properties"]["failures"]
    assert [fault["law"] for fault in found] == ["secrets"] * leaks
    assert report(path, "--set", "rounds=4", "--skip", "secrets")["passed"]


def test_the_audit_notices_a_table_that_the_events_do_not_explain(market):
    referee, rules = Referee(FREE_LAWS), rulebender.load(market())
    game = rules.start(1)
    referee.audit(game)
    player = game.state.players[0]
    for law, changed in [("events", evolve(player, fields=Frozen())), ("conservation", evolve(player, zones=Frozen()))]:
        vars(game)["state"] = evolve(game.state, things=Frozen({**game.state.things, player.id: changed}))
        with pytest.raises(Broken) as broken:
            referee.audit(game)
        assert broken.value.fault.law == law


@pytest.mark.parametrize("manual_chance", [False, True])
def test_a_block_plays_exactly_the_game_that_it_was_made_from(market, manual_chance):
    odd = 'replace deck basket of Card = 3 of "Apple", 3 of "A \\"{{b}}\\" \\\\ #2"\nCard "A \\"{{b}}\\" \\\\ #2"\n'
    odd += 'after turn(player):\n    player chooses:\n        "Pass": do nothing\n'
    rules = rulebender.load(market(odd), {"rounds": 6, "Apple.price": -2})
    games = [rules.start(seed, manual_chance=manual_chance).play_out() for seed in range(12)]
    scenarios = Scenarios(check(market(odd + "\n".join(block_for(game, f"{{{game.seed}") for game in games))))
    for game, outcome in zip(games, map(scenarios.run, scenarios.tests), strict=True):
        assert not outcome.failure
        assert [event for event in outcome.game.events if not isinstance(event, e.Started)] == list(game.events[1:])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--vary", "round"], "did you mean `rounds`"),
        (["--skip", "secret"], "did you mean `secrets`"),
        (["--set", "rounds=0"], "from 1 to 40"),
        (["-k", "nothing"], "no scenario has"),
        (["--mutate", "--in", "nowhere"], "none of the game's files"),
        (["--sample", "3"], "goes with --mutate"),
        (["--scenarios", "--properties"], "cannot go with"),
    ],
)
def test_a_mistake_in_the_command_line_is_named(run, market, words, message):
    result = run(market(), *words)
    assert result.exit_code == 2 and message in re.sub(r"\s+", " ", result.stderr)


def test_scenarios_can_be_picked_by_name(report, market):
    path = market('test "Good one":\n    expect bank == 100\ntest "Bad one":\n    expect bank == 1')
    assert [found["name"] for found in report(path)["scenarios"]["failures"]] == ["Bad one"]
    found = report(path, "-k", "good")
    assert (found["passed"], found["scenarios"]["passed"], found["properties"]) == (True, 1, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "setting", "invariant"),
    [
        ("cardbending", "spare_jing=kept", "CB-R4"),
        pytest.param("cardbending", "penalty=standing", "CB-R5", marks=pytest.mark.slow),
        pytest.param("equalist-uprising", "orphaned_tokens=stay", "I-16", marks=pytest.mark.slow),
    ],
)
def test_a_literal_ruling_breaks_its_game_in_a_story_that_fits_a_screen(run, game, setting, invariant):
    result = run(game, "--properties", "--set", setting)
    assert result.exit_code == 1 and f'the invariant "{invariant}' in result.stdout
    assert len(result.stdout.splitlines()) <= 50
