import typer


def command(game: str) -> None:
    """Check a game's scripts."""
    from rulebender.dsl.checker import check

    program = check(game)
    typer.echo(f"{program.title}: {len(program.designs)} cards, {len(program.tests)} tests, no errors")
