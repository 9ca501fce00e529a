"""Nodes for what stands at the top of a file, beside formulas, actions and handlers."""

from typing import Any, Literal

from hoyle.syntax.nodes.expressions import Expr, Ident, Node, Ref, Text, TypeExpr
from hoyle.syntax.nodes.members import Body, Named, Parameter, Period
from hoyle.syntax.nodes.statements import Block
from hoyle.trees import node

SkillKind = Literal["instant", "duration", "ammo", "next", "toggle", "passive"]


@node
class Use(Node):
    """`use pack`, or with `is_path`, `use "path"`."""

    target: str
    is_path: bool = False


@node
class Clock(Node):
    """`clock length`, or `clock count per period`."""

    value: Expr
    per: Period | None = None


@node
class Const(Named):
    """`const name: type = value`."""

    value: Expr
    type: TypeExpr | None = None


@node
class Table(Named):
    """`table name: type from "path" sheet "name" key column`, which is lowered to a const and its types."""

    type: TypeExpr
    path: Text
    sheet: Text | None = None
    key: Ident | None = None


@node
class Decision(Named):
    """`decision name(parameters) from options = bot`. An override may leave out its `from`."""

    parameters: tuple[Parameter, ...]
    options: Expr | None = None
    bot: Expr | None = None


@node
class Enum(Named):
    """`enum name { members }`."""

    members: tuple[Ident, ...]


@node
class Record(Named):
    """`record name(fields)`."""

    fields: tuple[Parameter, ...]


@node
class Event(Named):
    """`event name(fields) cancellable`."""

    fields: tuple[Parameter, ...] = ()
    cancellable: bool = False


@node
class Definition(Named):
    """`trait`, `singleton type`, `status` or `KIND skill`, then `name: traits { body }`.

    From YAML: `without` are inherited slots that it lacks, and `claims` is as in `ir.TypeDef`.
    """

    form: Literal["trait", "type", "status", "skill"]
    traits: tuple[Ref, ...] = ()
    body: Body = ()
    singleton: bool = False
    skill: SkillKind | None = None
    without: tuple[str, ...] = ()
    claims: frozenset[tuple[str, str]] = frozenset()


@node
class Extend(Node):
    """`extend target { body }`; for an enum, the body is its new members, as `Ident`s."""

    target: Ref
    body: Body = ()
    doc: str | None = None


@node
class Addition(Node):
    """`extend target += value`, for a const that is a list or a map."""

    target: Ref
    value: Expr


@node
class Renamed(Node):
    """`renamed old to new`, or `renamed owner.old to new`, by which a saved world finds what it names."""

    old: tuple[Ident, ...]
    new: Ident


@node
class Mention(Node):
    """From YAML, a name that metadata refers to: it is checked and counts as used, and changes no rule."""

    name: Ident
    kind: Literal["type", "tag", "prop", "slot"]


@node
class Scenario(Node):
    """`scenario "title" { }`."""

    title: str
    body: Block
    doc: str | None = None


@node
class Module(Node):
    """One file. `pack` is the bundled pack that it belongs to, and `codex` says that it was YAML."""

    file: str
    declarations: tuple[Node, ...]
    pack: str | None = None
    codex: bool = False
    metadata: dict[str, Any] | None = None
