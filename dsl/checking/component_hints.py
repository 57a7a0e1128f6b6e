"""Checks the `style` hints that say what `print --components` lays out: boards, pieces and reference cards."""

from rulebender.dsl.checking.constants import constant
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.statements import CodeChecker, before_play, checker_for
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.tags import Sign
from rulebender.dsl.program import BOOL, INT, FieldRole, Param, Role, Routine, tree as t

# In millimetres. The largest cell still fits on any page, either way round.
SMALLEST_CELL = 10
LARGEST_CELL = 180
_REFERENCE_EXAMPLE = 'as in `["Your turn", "Draw a card."]`'


def size(context: Context, styled: str, hint: s.Setting) -> None:
    if styled not in context.program.grids:
        problem = f"`size` is for a grid, and `{styled}` is not one"
        context.error(hint.name.span, problem, "for the size of cards, style the `game`")
        return
    value = constant(context, before_play(context, hint.span).expect(hint.value, INT))
    if isinstance(value, int) and SMALLEST_CELL <= value <= LARGEST_CELL:
        context.program.components.sizes[styled] = value
    elif value is not None:
        problem = f"the side of a cell is a number of millimetres from {SMALLEST_CELL} to {LARGEST_CELL}"
        context.error(hint.value.span, problem)


def standee(context: Context, styled: str, hint: s.Setting) -> None:
    _need_a_piece(context, styled, hint)
    value = constant(context, before_play(context, hint.span).expect(hint.value, BOOL))
    if isinstance(value, Param):
        context.error(hint.value.span, "`standee` is `true` or `false`, and cannot be a param")
    context.program.components.standees[styled] = bool(value)


def supply(context: Context, styled: str, hint: s.Setting) -> None:
    _need_a_piece(context, styled, hint)
    routine = Routine(f"the supply of {styled}", hint.value.span, Role.CHECK, result=INT)
    count = checker_for(context, routine, pure="a hint").expect(hint.value, INT)
    routine.body = (t.Return(count.span, count),)
    context.program.components.supplies[styled] = routine


def _need_a_piece(context: Context, styled: str, hint: s.Setting) -> None:
    program = context.program
    fields = (kind.fields[styled] for kind in program.all_kinds() if styled in kind.fields)
    is_a_field = any(field.role is not FieldRole.ZONE for field in fields)
    is_a_kind = styled in program.kinds and program.kinds[styled].has_designs
    if not (is_a_field or is_a_kind or styled in context.members):
        problem = f"`{styled}` cannot be printed as a piece"
        context.error(hint.name.span, problem, "style a kind of card, a field or a member of an enum")


def reference(context: Context, styled: str, hint: s.Setting) -> None:
    if styled != "game":
        context.error(hint.name.span, "a reference card belongs to the whole game", "write `style game:`")
    elif not isinstance(hint.value, s.ListOf) or not hint.value.items:
        context.error(hint.value.span, "a reference card is a list of a heading and paragraphs", _REFERENCE_EXAMPLE)
    else:
        card = tuple(_logging_routine(context, item) for item in hint.value.items)
        context.program.components.reference_cards.append(card)


def _logging_routine(context: Context, node: s.Expression) -> Routine:
    routine = Routine("a reference card", node.span, Role.CHECK)
    routine.body = _logging(checker_for(context, routine, pure="a hint"), node)
    return routine


def _logging(code: CodeChecker, node: s.Expression) -> t.Block:
    match node:
        case s.String():
            return (t.Log(node.span, code.text(node)),)
        case s.Operator(sign=Sign.IF, operands=(condition, then, otherwise)):
            branch = (code.expect(condition, BOOL), _logging(code, then))
            return (t.If(node.span, (branch,), _logging(code, otherwise)),)
    code.error(node.span, "this must be text in quotes, or an `if` that picks one", "put a value in braces in the text")
    return ()
