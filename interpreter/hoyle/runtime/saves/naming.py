"""Finding, in rules that may have been edited, what a save names."""

from collections.abc import Collection, Iterable

from hoyle import ir
from hoyle.values import short_name


class Names:
    """Takes a name in a save to the name in these rules, through their `renamed` lines, or to None."""

    def __init__(self, program: ir.Program) -> None:
        self.program = program

    def of_global(self, name: str, known: Collection[str]) -> str | None:
        renames, names = self.program.renames, self.program.names
        for _ in range(len(renames) + 1):
            if name in known:
                return name
            new = renames.get(tuple(name.split("."))) or renames.get((short_name(name),))
            if new is None:
                break
            name = names.get(new, new)
        moved = names.get(short_name(name))  # Into a pack, or out of one.
        return moved if moved in known else None

    def of_part(self, owner: str, name: str, known: Collection[str]) -> str | None:
        """A member of a type, trait, record or enum of these rules, whatever that has been called."""
        if name in known:
            return name
        node = self.program.types.get(owner) or self.program.traits.get(f"trait {owner}")
        owners = [owner, *sorted(node.traits), *sorted(node.tags), "any"] if node else [owner]
        former = [
            old[0] for old in self.program.renames if old[1:] == (name,) and self.of_global(old[0], owners)
        ]
        return self.of_member([*owners, *former], name, known)

    def of_prop(self, node: ir.TypeDef, name: str) -> str | None:
        return self.of_part(node.name, name, node.props)

    def of_props(self, name: str) -> list[str]:
        """What the props of that name are called, in all the types."""
        return list(
            dict.fromkeys(filter(None, (self.of_prop(node, name) for node in self.program.types.values())))
        )

    def of_member(self, owners: Iterable[str], name: str, known: Collection[str]) -> str | None:
        renames = self.program.renames
        if name in known:
            return name
        paths = [path for owner in owners for path in (tuple(owner.split(".")), (short_name(owner),))]
        for _ in range(len(renames)):
            name = next((renames[key] for path in (*paths, ()) if (key := (*path, name)) in renames), name)
            if name in known:
                return name
        return None
