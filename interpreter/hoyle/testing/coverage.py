"""Finds the passives, stages, interactions, handlers and branches that no scenario reached."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from hoyle import ir
from hoyle.diagnostics import Place
from hoyle.output.diagnostics import place_data
from hoyle.output.terminal import paint, plain, table
from hoyle.program import Loaded
from hoyle.trees import Placed, walk


class Part(NamedTuple):
    """Something that a scenario can reach, named as an author would."""

    place: Place
    name: str


def part_of(node: ir.Block | ir.Passive) -> Part:
    return Part(node.place, node.label if isinstance(node, ir.Block) else node.name)


class Coverage:
    """Parts are told apart by place, so that a file which several programs share counts once."""

    def __init__(self) -> None:
        self.parts: dict[Part, bool] = {}

    def add(self, loaded: Loaded, reached: Collection[Part]) -> None:
        """Counts a program's own files, and a pack's if it was named or if they hold no rules but its."""
        sources = loaded.snapshot.sources
        files = {source.file for source in sources if source.named or not source.pack}
        for part in map(part_of, _parts(loaded.program)):
            if part.place.file in files:
                self.parts[part] = self.parts.get(part, False) or part in reached

    @property
    def missed(self) -> list[Part]:
        return sorted(part for part, reached in self.parts.items() if not reached)

    def data(self) -> dict[str, Any]:
        missed = [{"name": part.name, **place_data(part.place)} for part in self.missed]
        return {"total": len(self.parts), "reached": len(self.parts) - len(missed), "missed": missed}

    def render(self, heading: str = "No scenario reached:") -> str:
        missed, total = self.missed, len(self.parts)

        lines = [paint(heading, "strong")] if missed else []
        lines += table([(paint(str(part.place), "name"), plain(part.name)) for part in missed], left=(0, 1))
        reached = total - len(missed)
        lines.append(f"Coverage: {reached} of {total} reached ({reached * 100 // total if total else 100}%)")
        return "\n".join(lines)


def _parts(program: ir.Program) -> Iterator[ir.Block | ir.Passive]:
    roots: list[Placed] = [*program.handlers, *(f for f in program.functions.values() if not f.for_scenarios)]
    for kind in program.types.values():
        yield from kind.passives
        roots += [kind, *kind.interactions.values(), *kind.mutations.values(), *kind.props.values()]
        roots += [function for function in kind.functions.values() if not function.for_scenarios]
        roots += [stage for prop in kind.props.values() for stage in prop.stages]
    for root in dict.fromkeys(roots):
        if not (isinstance(root, ir.Function) and root.pure):
            yield from (node for node in walk(root) if isinstance(node, ir.Block) and node.label)
