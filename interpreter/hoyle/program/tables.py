"""Puts the rows of a program's tables into its syntax trees."""

from dataclasses import replace

from hoyle.check.declarations.tables import Columns
from hoyle.diagnostics import Diagnostic
from hoyle.program.sources import Snapshot
from hoyle.syntax import nodes
from hoyle.tables.lowering import lower


def with_rows(
    modules: list[nodes.Module], others: list[nodes.Module], snapshot: Snapshot, out: list[Diagnostic]
) -> list[nodes.Module]:
    """`others` have no tables, but may declare what the rows are."""
    columns, files = Columns(modules + others), {table.asked_at: table for table in snapshot.tables}

    def lowered(node: nodes.Node, pack: str | None) -> list[nodes.Node]:
        if not isinstance(node, nodes.Table):
            return [node]
        found = files.get((node.place.file, node.path.value))
        file, content = (found.file, found.content) if found else ("", None)
        return lower(node, columns.wanted(node, pack, out), file, content, out)

    return [
        replace(m, declarations=tuple(made for node in m.declarations for made in lowered(node, m.pack)))
        for m in modules
    ]
