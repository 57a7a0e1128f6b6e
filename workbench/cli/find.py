"""`rulebender find`: can this ever happen?"""

from pathlib import Path
from typing import Annotated

import typer

from rulebender.workbench.cli.options import (
    KEPT_FOLDER,
    Game,
    Json,
    Seed,
    Set,
    bad_usage,
    load_game,
    note,
    say,
    say_json,
    show_progress,
)


def command(
    game: Game,
    condition: Annotated[str, typer.Argument(help="What is to come true.", show_default=False)] = "",
    most: Annotated[str, typer.Option(metavar="EXPR", help="A number to make as high as it can be.")] = "",
    least: Annotated[str, typer.Option(metavar="EXPR", help="A number to make as low as it can be.")] = "",
    settings: Set = None,
    effort: Annotated[int, typer.Option(metavar="SECONDS", min=1, max=86_400, help="About how long to search.")] = 10,
    seed: Seed = 0,
    folder: Annotated[Path, typer.Option("--out", metavar="FOLDER", help="Where to save the game.")] = KEPT_FOLDER,
    as_json: Json = False,
) -> None:
    """Search for a game in which something comes true, or in which a number is highest.

    It is looked for at every decision, and at the game's end. To look at one moment instead, begin with that:
    "after damage(target, amount): amount > 9". The verdict is "found", "impossible" or "not found".

    Example: rulebender find cardbending "ending is no_chi_left"
    """
    if most and least:
        raise bad_usage("this cannot go with --most", "--least")
    if not (condition + most + least).strip():
        raise bad_usage("say what to look for: a CONDITION, or a number with --most or --least")

    from rulebender.dsl.diagnostics import RulesError
    from rulebender.workbench.testing.finding import find
    from rulebender.workbench.testing.finding_report import finding_json, finding_lines
    from rulebender.workbench.testing.questions import BadQuestion, Question
    from rulebender.workbench.testing.saved_failures import save_finding

    rules = load_game(game, settings)
    question = Question(condition.strip(), (most or least).strip(), least=bool(least))
    try:
        finding = find(rules, question, seed or 0, effort, show_progress)
    except BadQuestion as error:
        note(error)
        raise typer.Exit(2) from None
    finally:
        show_progress("")

    saved = None
    if finding.game:
        try:
            saved = save_finding(finding.game, repr(question), folder)
        except RulesError as error:
            note(f"The game was not saved: {error.diagnostics[0].message}")
    if as_json:
        say_json(finding_json(finding, question, rules, saved))
        return
    for line in finding_lines(finding, question, rules, saved):
        say(line)
