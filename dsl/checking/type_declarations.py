"""The first round: the names of kinds, enums and endings, and which kind descends from which."""

from functools import partial

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.checking import kinds
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.declarations import Declarations
from rulebender.dsl.checking.names import LITERALS
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import Enum, Kind, Member, describe


@frozen
class KindBody:
    """The members that one declaration gives to a kind. Each `extend` is a body of its own."""

    kind: Kind
    members: s.Members


def declare_types(context: Context, declarations: Declarations) -> list[KindBody]:
    """Declares the types, and gives the bodies of the kinds, with a parent's before its children's."""
    kind_nodes = _declare_names(context, declarations)
    _fill_enums(context, declarations)
    program_kinds = context.program.kinds

    bodies = []
    for node in kind_nodes:
        kind = program_kinds[node.name.name]
        kind.parent = _parent(context, kind, node)
        if node.says:
            context.postponed.append(partial(kinds.check_says, context, kind, node.says))
        bodies.append(KindBody(kind, node.members))
    for extension in declarations.all(s.Extend):
        if extended := context.kind(extension.name):
            bodies.append(KindBody(extended, extension.members))
    bodies.append(KindBody(program_kinds["Game"], tuple(declarations.all(s.Field))))
    return sorted(bodies, key=lambda body: len(body.kind.ancestry()))


def _declare_names(context: Context, declarations: Declarations) -> list[s.Kind]:
    """Kinds and enums share their names. This gives the declarations of the kinds that were admitted."""
    program = context.program
    kind_nodes = []
    for node in declarations.nodes:
        if not isinstance(node, s.Kind | s.Enum) or (isinstance(node, s.Enum) and node.extends):
            continue
        word = node.name.name
        earlier = program.kinds.get(word) or program.enums.get(word)
        if not declarations.admit(node, node.name.span, f"`{word}`", earlier):
            continue
        if isinstance(node, s.Kind):
            program.kinds[word] = Kind(word, node.name.span)
            kind_nodes.append(node)
        else:
            program.enums[word] = Enum(word, node.name.span)
    return kind_nodes


def _fill_enums(context: Context, declarations: Declarations) -> None:
    enums = context.program.enums
    extensions_last = sorted(declarations.all(s.Enum), key=lambda node: node.extends)
    for node in extensions_last:
        word = node.name.name
        if word not in enums:
            context.unknown(node.name.span, word, f"there is no enum named `{word}`", enums)
            continue
        for name in node.members:
            add_member(context, enums[word], name)
    for ending in declarations.latest(s.Ending).values():
        member = add_member(context, enums["Ending"], ending.name)
        member.says = ending.says.text if ending.says else ""


def add_member(context: Context, enum: Enum, name: s.Name) -> Member:
    word = name.name
    if word in enum.members or word in LITERALS:
        context.error(name.span, f"`{word}` is already a value of {enum.name}")
    member = enum.members.setdefault(word, Member(word, name.span, enum, number=len(enum.members) + 1))
    context.members.setdefault(word, []).append(member)
    return member


def _parent(context: Context, kind: Kind, node: s.Kind) -> Kind | None:
    """A kind descends from Thing unless it names a parent that it can have."""
    thing = context.program.kinds["Thing"]
    if kind is thing:
        return None
    if not node.parent:
        return thing
    parent = context.kind(node.parent) or thing
    if parent.is_a(kind) or parent.name in ("Game", "Player"):
        hint = "use `each player:`" if parent.name == "Player" else ""
        context.error(node.parent.span, f"`{kind.name}` cannot be {describe(parent)}", hint)
        return thing
    if len(parent.ancestry()) > limits.NESTING:
        context.error(node.parent.span, f"kinds are nested over the limit of {limits.NESTING} here")
        return thing
    return parent
