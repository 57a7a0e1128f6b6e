"""What users stored with each release must open in every later one. The files beside this one never change."""

import hashlib
import json
from pathlib import Path

import pytest

import rulebender
from rulebender.dsl.checking.checker import check, examine
from rulebender.dsl.diagnostics import Problems
from rulebender.dsl.parsing.imports import Loader
from rulebender.dsl.parsing.later_cards import cards_in
from rulebender.dsl.parsing.later_names import Declared, declarations_in_release_1, declared_in, declared_in_release_1
from rulebender.dsl.reading.bundled import released_games
from rulebender.dsl.reading.files import Files
from rulebender.interpreter.saves.reopening import reopen
from rulebender.workbench.testing.scenarios import Scenarios

HERE = Path(__file__).parent
CLASSICS = HERE.parent.parent / "examples" / "classics"
RECORDS = json.loads((HERE / "release_1_records.json").read_text(encoding="utf-8"))
DECISIONS = {"skirmish": 14, "cardbending": 109, "equalist-uprising": 26, "pro-bending": 96, "mourners": 3}

versions = pytest.mark.parametrize("folder", sorted(HERE.glob("version_*")), ids=lambda path: path.name)
saves = pytest.mark.parametrize(
    "path", sorted(HERE.glob("version_*/*.jsonl")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)


def story(events):
    return [line.text for line in rulebender.narrate(events)]


def gist(lines):
    """Later releases tell more of why things happen, and fewer idle choices. All else is told as it was."""
    return [line for line in lines if " chooses: " not in line and not line.endswith(" triggers.")]


def is_told_in(lines, story_now):
    """Whether each line is part of a line of the story, in order."""
    rest = iter(story_now)
    return all(any(line in fuller for fuller in rest) for line in gist(lines))


@saves
def test_the_save_tells_its_story_and_resumes(path):
    saved = rulebender.read_save(path)
    told = path.with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    assert is_told_in(told, story(saved.events))
    script = path.with_suffix(".rules")
    game = saved.resume(rulebender.load(script) if script.exists() else None)
    assert is_told_in(told, story(game.events))
    assert game.decisions == DECISIONS[path.stem]
    assert game.decision and game.play_out().result


@pytest.mark.parametrize("name", ["cardbending", "equalist-uprising", "pro-bending"])
def test_a_version_1_save_of_a_bundled_game_goes_on_under_release_1(name):
    saved = rulebender.read_save(HERE / "version_1" / f"{name}.jsonl")
    rules = saved.resume().rules
    assert rules.name == f"{name}@1"
    assert saved.was_saved_under(rules)  # so the archive holds that release's scripts byte for byte


def test_only_a_save_that_needs_it_keeps_the_timing_of_release_1(tmp_path):
    def reopened(name):
        script = HERE / "version_1" / f"{name}.rules"
        return reopen(rulebender.read_save(script.with_suffix(".jsonl")), rulebender.load(script))

    assert not reopened("skirmish").notice and not reopened("skirmish").rules.changed
    assert "timing of release 1" in reopened("mourners").notice
    game = reopened("mourners").rules.replay(1, [0, 1, 0, 0])
    rulebender.save(game, tmp_path / "again.jsonl")
    assert rulebender.read_save(tmp_path / "again.jsonl").resume().state == game.state


@versions
def test_the_script_passes_its_scenarios(folder):
    scenarios = Scenarios(check(folder / "skirmish.rules"))
    assert [scenarios.run(test).failure for test in scenarios.tests] == [None]


def test_a_script_keeps_the_names_that_later_releases_have_a_use_for():
    scenarios = Scenarios(check(HERE / "version_1" / "own_names.rules"))
    assert [scenarios.run(test).failure for test in scenarios.tests] == [None]


@pytest.mark.parametrize(
    "own",
    [
        "effect has_abilities: do nothing\neffect use: has_abilities",
        "var has_abilities = 0\neffect use: has_abilities += 1",
        "enum Trait: has_abilities\nvalue trait = has_abilities",
        "kind Card:\n    ability has_abilities\n    ability use\n    on use: has_abilities",
        "kind Card:\n    has_abilities = 3\nvalue more(card: Card) = card.has_abilities + 1",
    ],
)
def test_a_later_built_in_gives_way_to_any_sort_of_name(script, own):
    assert not examine(Files.of(script(f"{own}\n")))[1].found


def declarations_today(name):
    files = Files.of(name)
    loader = Loader(files, Problems(), tests=False)
    loader.load(files.entry)
    return loader.declarations


def declared_today(name):
    return set(declared_in(declarations_today(name)))


@pytest.mark.parametrize("name", released_games(1))
def test_a_bundled_game_keeps_the_names_of_release_1(name):
    today = declared_today(name)
    gone = declared_in_release_1(name) - today
    # A field may have become a value that can be set.
    assert {it for it in gone if not {Declared(it.word), Declared(f"set {it.word}")} <= today} == set()


@pytest.mark.parametrize("name", released_games(1))
def test_a_script_may_have_its_own_use_for_each_name_that_a_bundled_game_has_gained(script, name):
    had = {declared.word for declared in declared_in_release_1(name)}
    gained = sorted(
        {declared for declared in declared_today(name) if declared.word not in had and " " not in declared.word}
    )
    lines = [f'import "{name}"']
    for word, of in gained:
        if of != "Game":
            lines += [f"extend {of}:", f"    var {word} = 0"]
        else:
            lines.append(f"kind {word}" if word[0].isupper() else f"value {word} = 0")
    own, plain = rulebender.load(script("\n".join(lines) + "\n")), rulebender.load(name)
    assert own.start(1).play_out().result == plain.start(1).play_out().result


@pytest.mark.parametrize("name", released_games(1))
def test_a_script_may_have_its_own_card_for_each_that_a_bundled_game_has_gained(script, name):
    gained = sorted(set(cards_in(declarations_today(name))) - set(cards_in(declarations_in_release_1(name))))
    script("\n".join(["name", "Our Own", *gained[::2]]), "cards.csv")
    lines = [
        f'import "{name}"',
        "kind Ours",
        'cards of Ours from "cards.csv"',
        *(f'Ours "{it}"' for it in gained[1::2]),
    ]
    own, plain = check(script("\n".join(lines) + "\n")), check(name, tests=False)
    assert {own.designs[card].kind.name for card in [*gained, "Our Own"]} == {"Ours"}
    for deck_name, deck in plain.decks.items():
        cards = [design.name.removesuffix(" (bundled)") for design in own.decks[deck_name].designs]
        assert cards == [design.name for design in deck.designs]

    scenarios = Scenarios(own)
    about_them = [test for test in scenarios.tests if any(card in test.name for card in gained)]
    assert not any(scenarios.run(test).failure for test in about_them)


def test_a_card_that_the_bundled_game_always_had_is_still_taken(script):
    with pytest.raises(rulebender.RulesError, match='"Crosswind" is already declared'):
        rulebender.load(script('import "cardbending"\nkind Ours\nOurs "Crosswind"\n'))


def test_a_script_keeps_its_value_that_is_named_like_a_field_of_release_1(script):
    own = 'import "pro-bending"\nvalue west_holds = 7\nmetric seven = west_holds\n'
    assert rulebender.load(script(own)).start(1).play_out().metrics["seven"] == 7


def test_a_name_that_the_bundled_game_always_had_is_still_taken(script):
    with pytest.raises(rulebender.RulesError, match="`draw` is already declared"):
        rulebender.load(script('import "cardbending"\nvalue draw = 0\n'))


@pytest.mark.parametrize("name", RECORDS)
def test_200_seeds_give_the_games_that_they_gave_in_release_1(name):
    rules = rulebender.load(f"{name}@1" if name in released_games(1) else CLASSICS / f"{name}.rules")
    records = rulebender.play_games(rules, ["random"], range(200))
    rows = [[it.seed, it.ending, it.decisions, it.payoffs, it.metrics, it.finished] for it in records]
    assert hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()[:16] == RECORDS[name]
