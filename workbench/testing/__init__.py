"""Tests a game's rules. `rulebender test` starts in tester.py, and pytest in plugin.py.

Scenarios, which are the `test` blocks of a script:
    scenarios.py            runs them, and reports each failure
    scenario_runner.py      plays one, and skips the decisions that it does not mention
    scenario_flow.py        its loops and its `if`s
    scenario_conditions.py  whether a condition holds, and if not, why
    scenario_knowledge.py   what a seat knows
    scenario_labels.py      which option a label means
    scenario_moment.py      what a test can look at
    scenario_writer.py      writes a game as one

Properties, which are the scenarios that say `any`:
    property_search.py      tries every example of one if they are few
    property_sampling.py    has Hypothesis draw them otherwise
    property_trial.py       plays the examples, and counts them
    property_example.py     what one example draws
    property_settings.py    the settings that a heading leaves open
    property_positions.py   the positions to draw from
    property_margins.py     how near an expectation came to failing
    property_memory.py      keeps a failing example for the next run
    property_report.py      tells it, and writes it as a plain test

The hunt for a game that breaks an invariant or a law:
    laws.py             what a game is held to
    faults.py           what is found when that fails
    referee.py          plays one game, and checks it
    leaks.py            the law that no seat learns from what it cannot see
    recipes.py          a whole game, described in a few numbers
    drawn_settings.py   which params may be varied, and to what
    strategies.py       draws recipes, settings and decks, with Hypothesis
    drawn_recipes.py    draws the recipes of one run, from its seed
    seeded_hypothesis.py  keeps all but the seed from bearing on what Hypothesis draws
    hunting.py          plays many games
    guided_stage.py     the guided hunt among them; hunt_memory.py keeps what it reached for the next run
    searching.py        one search in machine code, which `find` makes too
    moves.py            a game as a list of moves that can be edited
    shrinking.py        makes a failing game short
    stories/            tells it as a table and a few decisions
    saved_failures.py   keeps it for the next run; kept_files.py has what all such files share

How good the tests are:
    coverage.py         what never ran
    unreached.py        the endings, cards and options that no game came to
    margins.py          how near each invariant came to breaking
    idle_invariants.py  which invariants were never put to the test
    mutation.py         which small changes to the rules go unnoticed
    rule_numbers.py     which rules of the rulebook no test names
    probes.py           plants code in a program, for coverage and mutation
    reachable_code.py   what some code calls and reads

`rulebender find`:
    questions.py        turns what is asked into an invariant
    finding.py          searches for a game that breaks it
    finding_report.py   tells the answer

The ways in and out:
    plan.py             what one run of `rulebender test` is to do, and its results
    tester.py           carries the plan out
    text_report.py      the results for people
    json_report.py      the results for programs
    failure_report.py   one failure, for both; phrases.py has what all the reports share
    extent_report.py    how far a hunt got, for both
    plugin.py           the pytest plugin
    script_index.py     which `.rules` files of a project are scripts, and which game each belongs to
    suites.py           a game's tests, as the plugin runs them
"""
