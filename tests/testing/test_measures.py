"""Coverage, mutants and rule numbers."""

import pytest

import rulebender
from rulebender.dsl.checking.checker import check
from rulebender.dsl.reading.files import Files
from rulebender.workbench.testing.mutation import Mutants
from rulebender.workbench.testing.scenarios import Scenarios

GAPS = """
    game "Gaps" for 1 player:
        create "Lamp" in table
        players[1] chooses:
            "Go": step
            "Fly" if n > 9: n = 0                       # never taken

    var n = 0
    var still = 0
    param strict = false
    zone table of Card, in play
    kind Card

    Card "Lamp":                                        # none of its script ran
        after unused: n = 1                             # never applied
    Card "Rug"                                          # never on the table

    effect step:
        n += if n == 0 then 1 else 5                    # never chosen: 5
        if n > 5:
            n = 2                                       # never ran: n = 2
            n = 3
    effect unused: n = 4                                # never ran: n = 4

    invariant "Fine": n < 9
    invariant "Assumed" assuming strict: n < 9          # `assuming strict` was false
    invariant "Timed" after unused: n < 9               # its moment never came
    invariant "Excused": n < 7 or n == 8                # as far as `n == 8`
    invariant "Vacuous": all(k > 0 for k in 2..n)       # as far as `k > 0`
    invariant "Static": still == 0                      # nothing that it reads ever changed
"""

SHOP = """
game "Shop" for 1 player: buy(3)
var coins = 5
var bags = 0
value discount(price: int) = if price >= 10 then 2 else 0
effect buy(price: int):
    if coins < price: return
    coins -= price - discount(price)
    bags += 1
    if bags > 1: log "{bags + 1} more"
test "Buying costs":
    buy(2)
    expect coins == 3
test "Nothing on credit":
    buy(6)
    expect coins == 5
"""


def test_each_gap_is_reported_on_its_line(report, script):
    path = script(GAPS)
    found = report(path, "--coverage")
    gaps = {gap["line"]: gap["message"] for gap in found["coverage"]["gaps"] + found["properties"]["never_exercised"]}
    lines = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    wanted = {number: line.partition("  # ")[2] for number, line in lines if "  # " in line}
    assert gaps.keys() == wanted.keys()
    assert all(wanted[line] in message for line, message in gaps.items())
    assert (found["coverage"]["lines"], found["coverage"]["lines_run"]) == (10, 5)


def test_the_unnoticed_mutants_are_listed(report, script):
    found = report(script(SHOP), "--scenarios", "--mutate")["mutants"]
    assert [(m["line"], m["change"], m["reached"]) for m in found["unnoticed"]] == [
        (1, "`buy(3)` dropped", False),
        (1, "3 made 4", False),
        (4, "10 made 11", True),
        (4, "2 made 3", False),
        (8, "`bags += 1` dropped", True),
        (8, "1 made 2", True),
    ]
    assert (found["total"], found["noticed"]) == (11, 5)


def test_an_invariant_notices_a_mutant_and_a_sample_is_smaller(report, script):
    path = script(SHOP + 'invariant "A bag for a purchase": bags == 1')
    assert not [found for found in report(path, "--mutate")["mutants"]["unnoticed"] if found["line"] == 8]
    assert report(path, "--mutate", "--sample", 4)["mutants"]["tried"] == 4


def edited(mutant):
    span = mutant.span
    new = {"number": lambda: int(span.text) + 1, "comparison": lambda: f"(not ({span.text}))"}.get(mutant.change)
    return f"{span.source.text[: span.start]}{new() if new else 'do nothing'}{span.source.text[span.end :]}"


@pytest.mark.parametrize("name", ["leduc_poker", pytest.param("hearts", marks=pytest.mark.slow)])
def test_a_planted_mutant_is_judged_as_the_edited_script_would_be(request, name):
    files = Files.of(request.config.rootpath / "examples" / "classics" / f"{name}.rules")
    mutants = Mutants(files, lambda _: True)
    mutants.survey(())
    verdicts = {}
    for mutant in mutants.all:
        try:
            scenarios = Scenarios(check(files.with_text(files.entry, edited(mutant))))
        except rulebender.RulesError:
            continue
        verdicts[mutant] = any(scenarios.run(test).failure for test in scenarios.tests)
    assert len(verdicts) > 25 and len(set(verdicts.values())) == 2
    assert {mutant: bool(mutants.judge(mutant).noticed_by) for mutant in verdicts} == verdicts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_rule_numbers_that_no_test_names(run, script, tmp_path, encoding):
    path = script('var n = 0  # AB-1, AB-10, AB-R2\ninvariant "AB-R2 x": n == 0\ntest "AB-10 y":\n    n = 1')
    assert run(path, "--rule-numbers").stdout.splitlines()[0] == "game.rules:1:14: no test names AB-1"
    (book := tmp_path / "book.txt").write_text("AB-10 Café\r\nAB–3 Two\r\nAB-2. Three", encoding=encoding)
    lines = run(path, "--rulebook", book).stdout.splitlines()
    assert lines[:2] == ["book.txt:3:1: no test names AB-2", "book.txt:2:1: no test names AB-3"]


@pytest.mark.slow
def test_an_earlier_releases_game_is_tested_from_its_archive(report):
    found = report("cardbending@1", "--examples", 2, "--coverage", "--mutate", "--sample", 2, "--in", "cardbending")
    assert found["passed"]
    assert found["scenarios"]["passed"] > 100
    assert found["properties"]["games"] == 2
    assert found["coverage"]["lines_run"] > 0
    assert found["mutants"]["tried"] == 2


def test_a_card_inside_another_is_covered_and_mutated(report, script):
    path = script("""
        game "Inner" for 1 player: do nothing
        var n = 0
        kind Move:
            ability use
        kind Fighter:
            moves: list of Move
        Fighter "Scout":
            Move "Jab":
                on use: n = 7
    """)
    found = report(path, "--coverage", "--mutate")
    assert "never ran: n = 7" in [gap["message"] for gap in found["coverage"]["gaps"]]
    assert "7 made 8" in [mutant["change"] for mutant in found["mutants"]["unnoticed"]]
