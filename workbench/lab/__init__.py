"""Experiments on a game's rules: bots play it many times, to answer questions about balance. See docs/lab.md.

Each folder builds on those that follow it:

    experiments/   the questions, a function each: simulate, exact, compare, sweep, impact, tune and ladder
    checks/        whether the players are good enough for an answer to be trusted
    results/       what was found, as sentences, tables, JSON, CSV, charts and a web page
    statistics/    from the records of games to rates, means and differences, with their intervals
    runs/          which games are played, where, how they are counted, and how an interrupted run goes on

The lab's heavy libraries are an extra. So that `help(rulebender)` works without it, importing an experiment needs none
of them: each is imported where it is used, after `extras.require` has said what is missing.
"""
