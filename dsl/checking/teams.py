"""Checks that a script with something `private to team` says who is on which team."""

from rulebender.dsl.checking.context import Context
from rulebender.dsl.program import BOOL, INT, TEAM, UNKNOWN, Enum, FieldRole, SeenBy


def check_teams(context: Context) -> None:
    program = context.program
    fields = (field for kind in program.all_kinds() for field in kind.fields.values())
    first = next((field for field in fields if field.seen_by is SeenBy.TEAM), None)
    if not first:
        return
    player = program.kinds["Player"]
    team = player.fields.get(TEAM)
    if not team:
        hint = f"give `each player:` a field such as `var {TEAM} = 0 in 0..2`, and set it in the set-up"
        context.error(first.span, f"this is `private to team`, but the players have no `{TEAM}`", hint)
        return

    is_plain = team.type in (BOOL, INT, UNKNOWN) or isinstance(team.type, Enum)
    if team.role is not FieldRole.VAR or team.keys or not is_plain:
        context.error(team.span, f"`{TEAM}` must be a `var` that holds one bool, number or member of an enum")
    elif team.seen_by not in (SeenBy.ALL, SeenBy.TEAM):
        hint = "to keep teams secret from the others, make it `private to team`"
        context.error(team.span, f"players can always tell who is on their own `{TEAM}`", hint)
    elif player.defaults.get(team):
        hint = "start it as `false`, 0 or `none`, and set it in the set-up"
        context.error(team.span, "the players must start on no team", hint)
