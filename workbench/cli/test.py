import typer


def command(game: str, only: str = "") -> None:
    """Run a game's scenarios."""
    from rulebender.dsl.checker import check
    from rulebender.workbench.testing.scenarios import Scenarios

    program = check(game)
    scenarios = Scenarios(program, [test for test in program.tests.values() if only in test.name])
    failures = [outcome for outcome in map(scenarios.run, scenarios.tests) if outcome.failure]
    for outcome in failures:
        typer.echo(f'FAILED "{outcome.test.name}"\n{outcome.failure}\n')
    typer.echo(f"{len(scenarios.tests) - len(failures)} passed, {len(failures)} failed")
    raise typer.Exit(int(bool(failures)))
