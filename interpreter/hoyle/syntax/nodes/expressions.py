"""Nodes for names, types and expressions.

A `kind` on a reference comes from YAML, which always says what kind of thing it names. Such a
reference is looked up among that kind alone, and is checked by the codex's gentler rules.
"""

from dataclasses import field
from typing import Literal

from hoyle import values
from hoyle.trees import Placed, node


class Node(Placed):
    """A node of the syntax tree."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.parts() == other.parts()


@node
class Ident(Node):
    """A name as written. One that holds a space was made up by a lowering, and no author can write it."""

    text: str


class Expr(Node):
    """An expression."""


class TypeExpr(Node):
    """A type annotation."""


@node
class Ref(Expr):
    """`name` or `pack.name`, where only a declaration can be meant: a type, trait, tag, event or stage.

    From YAML: one that is `negated` matches every type that the name does not.
    """

    name: Ident
    pack: Ident | None = None
    kind: Literal["type", "trait", "tag", "stage"] | None = None
    negated: bool = False


@node
class NamedType(TypeExpr):
    """`number`, `any`, an enum, a record, an event, a type, a trait or a tag."""

    ref: Ref


@node
class ListType(TypeExpr):
    """`[item]`."""

    item: TypeExpr


@node
class MapType(TypeExpr):
    """`[key: value]`."""

    key: TypeExpr
    value: TypeExpr


@node
class TypeType(TypeExpr):
    """`type`, or `type T`."""

    bound: Ref | None = None


@node
class Number(Expr):
    """In steps. `truth` marks YAML's `true` and `false`: 1 and 0, but a bool where one is wanted."""

    value: int
    truth: bool = False


@node
class Duration(Expr):
    """`15min`, in steps of a second; or with `ticks`, `96 ticks`, in steps of one."""

    value: int
    ticks: bool = False


@node
class Dice(Expr):
    """`2d6`."""

    value: values.Dice


@node
class Text(Expr):
    """`"fire"`."""

    value: str


@node
class Braced(Text):
    """A text in plain quotes with a `{name}` in it, where its author may have left out the `$`."""


@node
class Hole(Node):
    """`{value}` or `{value:%}` in a template, with the text that follows it."""

    value: Expr
    percent: bool
    after: str


@node
class Template(Expr):
    """`$"Deal {damage} damage"`."""

    head: str
    holes: tuple[Hole, ...]


@node
class Unread(Expr):
    """The value of a setting as it was given: an expression, or where a text is wanted, perhaps that text."""

    text: str


@node
class Bool(Expr):
    """`true` or `false`."""

    value: bool


@node
class Nothing(Expr):
    """`none`."""


@node
class Name(Expr):
    """A bare name, `parent`, `ancestor`, `now`, `event`, `super`, `agent` and `instrument` among them."""

    text: str


@node
class Role(Expr):
    """`self`; from YAML also the other roles, which no member of that name can hide."""

    name: Literal["self", "parent", "ancestor", "agent", "instrument"]


@node
class Word(Expr):
    """From YAML, a bare word as a value: a member of the other side's enum, or else a const."""

    text: str


@node
class Member(Expr):
    """`target.name`."""

    target: Expr
    name: Ident
    kind: Literal["prop", "slot"] | None = None


@node
class Subscript(Expr):
    """`target[key]`."""

    target: Expr
    key: Expr


@node
class Argument(Node):
    """`value`, or `label: value`."""

    value: Expr
    label: Ident | None = None


@node
class Call(Expr):
    """`callee(arguments)`. With `builtin`, the callee is a `Name` that no declaration can hide."""

    callee: Expr
    arguments: tuple[Argument, ...] = ()
    builtin: bool = False


@node
class Unary(Expr):
    """`-operand` or `not operand`."""

    op: Literal["-", "not"]
    operand: Expr


@node
class Binary(Expr):
    """`op` is one of `or and == != < <= > >= in .. ?? + - * / mod`, or `not in`."""

    op: str
    left: Expr
    right: Expr


@node
class Is(Expr):
    """`subject is what`: a type, trait, tag or stage, a value that holds a type, `gone` or `none`."""

    subject: Expr
    what: Expr
    mode: Literal["is", "is not", "is at least", "is at most"] = "is"


@node
class Has(Expr):
    """`subject has what`."""

    subject: Expr
    what: Expr


@node
class Conditional(Expr):
    """`then if test else otherwise`."""

    then: Expr
    test: Expr
    otherwise: Expr


@node
class ListOf(Expr):
    """`[a, b]`."""

    items: tuple[Expr, ...] = ()


@node
class MapOf(Expr):
    """`[key: value]`, or `[:]`."""

    entries: tuple[tuple[Expr, Expr], ...] = ()


@node
class TableCell(Expr):
    """From a table, data that is read by the type wanted. A whole row holds its cells in a dict, by name.

    `mark` is the file's decimal mark: "" if it shows none, and None if that is in doubt.
    """

    value: object
    mark: str | None = ""


@node
class TableRows(Expr):
    """From a table, each row with its key. `headings` name what its columns fill."""

    items: list[tuple[TableCell | None, Expr]] = field(default_factory=list)
    headings: tuple[Ident, ...] = ()


@node
class Order(Node):
    """One key of `order by`."""

    key: Expr
    descending: bool = False


@node
class Query(Expr):
    """`item for name in source where test order by keys take count`, in `[ ]` or as an argument."""

    item: Expr
    name: Ident
    source: Expr
    where: Expr | None = None
    order: tuple[Order, ...] = ()
    take: Expr | None = None


@node
class Share(Expr):
    """`share of memory match test after least`, as a mutation's condition."""

    share: Expr
    memory: Ident
    test: Expr
    least: Expr | None = None


@node
class Spawn(Expr):
    """`spawn what(arguments) into target`."""

    what: Expr
    arguments: tuple[Argument, ...] = ()
    into: Expr | None = None


@node
class Copy(Expr):
    """`spawn copy of original into target`."""

    original: Expr
    into: Expr | None = None


@node
class Emit(Expr):
    """`emit event(arguments)`."""

    event: Ref
    arguments: tuple[Argument, ...] = ()
