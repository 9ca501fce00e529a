"""One pass over all statements, for what they declare by being written: signals, reasons and `become`s."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from hoyle import ir
from hoyle.check.symbols.entries import Declaration
from hoyle.check.symbols.findings import Findings
from hoyle.diagnostics import NOWHERE
from hoyle.syntax import nodes

_HOLDS_BLOCKS = ("body", "statements", "then", "otherwise", "branches", "opening", "closing")


@cache
def _inside(cls: type) -> list[str]:
    return [name for name in _HOLDS_BLOCKS if name in getattr(cls, "__dataclass_fields__", ())]


class Survey:
    """`becomes` are by the `id` of the top-level declaration that they stand in.

    `broken_block` says that a syntax error may have cost a signal or a reason, and `broken_body` a slot.
    """

    def __init__(self, modules: Iterable[nodes.Module], findings: Findings) -> None:
        self.findings = findings
        self.signals: dict[str, list[Declaration]] = {}
        self.reasons = {name: [Declaration("reason", "", name, NOWHERE)] for name in ir.BUILT_IN_REASONS}
        self.becomes: dict[int, list[nodes.Become]] = {}
        self.broken_block = self.broken_body = False
        for module in modules:
            for declaration in module.declarations:
                if isinstance(declaration, nodes.Broken):
                    findings.excused.add(declaration.name.text if declaration.name else "")
                    self.broken_body = True
                self.visit(declaration)

    def visit(self, top: nodes.Node) -> None:
        stack: list[Any] = [top]
        while stack:
            node = stack.pop()
            cls = type(node)
            if cls is nodes.Signal:
                self.note(self.signals, "signal", node.name)
            elif cls is nodes.Require and node.reason:
                self.note(self.reasons, "reason", node.reason)
            elif cls is nodes.Become:
                self.becomes.setdefault(id(top), []).append(node)
            elif cls is nodes.Broken:
                self.broken_block = True
            for name in _inside(node.__class__):
                inner = getattr(node, name)
                if type(inner) is tuple:
                    stack += reversed(inner)
                elif inner is not None:
                    stack.append(inner)

    def note(self, table: dict[str, list[Declaration]], kind: str, name: nodes.Ident) -> None:
        declaration = Declaration(kind, "", name.text, name.place)
        table.setdefault(name.text, []).append(declaration)
        self.findings.declarations.append(declaration)
