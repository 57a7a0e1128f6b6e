"""A command line that is read without typer must mean just what it would with it."""

import functools
import sys

import pytest
from typer.testing import CliRunner

from rulebender.workbench.cli import app, plain_lines


def by_typer(name, words):
    """What typer calls the command with, or None if it refuses the line."""
    calls = []
    noting = functools.wraps(app._command_named(name))(lambda **arguments: calls.append(arguments))
    CliRunner().invoke(app._app_of({name: noting}), [name, *words])
    return calls[0] if calls else None


@pytest.mark.parametrize("name", plain_lines.COMMANDS)
def test_every_option_is_read_as_typer_reads_it_or_is_left_to_typer(name):
    command = app._command_named(name)
    lines = [["my game/a.rules"]]
    for flag in plain_lines._options_of(command):
        lines += [["game", flag, *values] for values in ([], ["0"], ["007"], ["9" * 18], ["a,b"], ["2", flag, "3"])]
    read = [(words, arguments) for words in lines if (arguments := plain_lines.arguments_for(command, words))]
    assert len(read) > 4
    for words, arguments in read:
        assert arguments == by_typer(name, words), words


@pytest.mark.parametrize(
    "line", ["", "--json game", "game more", "game --games", "game --games 0", "game --gam 3", "*"]
)
def test_a_line_that_is_not_plain_is_left_to_typer(line):
    assert plain_lines.arguments_for(app._command_named("simulate"), line.split()) is None


def test_a_fault_that_the_command_finds_in_a_plain_line_is_told_by_typer(script, monkeypatch, capsys):
    words = ["play", str(script('game "Nothing" for 2 players: log "Hello"')), "--players", "a,b,c"]
    monkeypatch.setattr(sys, "argv", ["rulebender", *words])
    monkeypatch.setattr("rulebender.dsl.cache.classes.keep_compiled_methods", lambda: None)
    with pytest.raises(SystemExit) as left:
        app._run(words)
    usual = CliRunner().invoke(app.build(), words, prog_name="rulebender")
    assert (left.value.code, capsys.readouterr().err) == (2, usual.stderr)
