"""What the lowering does for speed and room changes no result."""

import pytest

from rulebender import play_games


@pytest.mark.parametrize("engine", ["python", "auto"])
def test_a_value_that_a_query_keeps_is_worked_out_only_if_needed_and_afresh_each_time(tiny, engine):
    rules = tiny("""
        var limit = 0
        var found = 0
        value upto(n: int) = k in 1..12 where k <= 12 / n
        value twice(n: int) = [n, n]
        metric digits = found
        game "Kept" for 1 player:
            repeat 4:
                let fitting = n in 1..9 where sum(twice(n)) > 2 and limit > 0 and n in upto(limit)
                found = found * 10 + count(fitting)
                limit += 1
    """)
    assert play_games(rules, ["random"], [0], engine=engine)[0].metrics == {"digits": 853}


def test_a_loop_gives_back_the_lists_of_a_var_declared_inside_it(tiny):
    rules = tiny("""
        var total = 0
        game "Long" for 1 player:
            repeat 30:
                var items = [1]
                repeat 2: items = items + [players[1] chooses from 1..1]
                total += sum(items)
            total += players[1] chooses from 1..2
    """)
    early, late = rules.replay(0, [0] * 2), rules.replay(0, [0] * 58)
    assert sum(map(len, late._position.memory[2:4])) == sum(map(len, early._position.memory[2:4]))
    assert late.state.game.fields["total"] == 87


def test_a_card_with_code_may_be_declared_inside_one_that_has_none(tiny):
    rules = tiny("""
        var total = 0
        metric result = total
        kind Rider:
            ability apply()
        kind Move:
            riders: list of Rider
        kind Card:
            moves: list of Move
        Card "Outer":
            Move "Middle":
                Rider "Inner":
                    on apply: total += 7
        game "Nested" for 1 player:
            for each_move in "Outer".moves:
                for rider in each_move.riders: rider.apply()
    """)
    assert play_games(rules, ["random"], [0], engine="python")[0].metrics == {"result": 7}
