"""Finding, in rules that may have been edited, what a save names."""

from collections.abc import Collection, Iterable, Iterator
from hashlib import blake2b
from typing import Any

from hoyle.check import ir
from hoyle.trees import Declared, Placed, walk
from hoyle.values import short_name

Keyed = ir.Timer | ir.When | ir.Handler


def _roots(program: ir.Program) -> Iterator[Placed]:
    yield from program.handlers
    yield from (f.body for f in program.functions.values())
    yield from (s.body for s in program.scenarios)
    for node in program.types.values():
        yield from (*node.handlers, *node.timers, *(r for r in node.reactions if isinstance(r, ir.When)))
        yield from (*node.functions.values(), *node.interactions.values(), *node.mutations.values())
        yield from node.props.values()
        yield from (stage for prop in node.props.values() for stage in prop.stages)
        if node.skill is not None:
            yield node.skill


def keyed_blocks(program: ir.Program, more: Iterable[ir.Block] = ()) -> dict[str, Keyed]:
    """Each timer, `when` and handler, by its key."""
    found: dict[str, Keyed] = {}
    seen: set[Placed] = set()
    pending = [*more, *_roots(program)]
    while pending:
        root = pending.pop()
        if root not in seen:
            seen.add(root)
            for part in walk(root):
                if isinstance(part, Keyed):
                    found[part.key] = part
                elif isinstance(part, ir.Call):
                    pending.append(part.function)  # What `super` means is in no table.
    return found


def fingerprint(node: Keyed) -> str:
    """Of what a block says, wherever it stands, so that it is known again among new neighbours."""

    def words(value: Any) -> str:
        if isinstance(value, Declared):
            return value.name
        if isinstance(value, Placed):
            parts = [
                words(v) for k, v in value.parts().items() if k not in ("key", "type", "label", "wanted")
            ]
            return f"{type(value).__name__}({' '.join(parts)})"
        if isinstance(value, tuple):
            return f"[{' '.join(map(words, value))}]"
        # Which types a test matches changes whenever one is added.
        return "" if isinstance(value, frozenset) else str(value)

    return blake2b(words(node).encode("utf-8", "replace"), digest_size=6).hexdigest()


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

    def of_blocks(
        self, prints: dict[str, str], blocks: dict[str, Keyed], taken: dict[str, str]
    ) -> dict[str, Keyed]:
        """`prints` has the fingerprints of the save's keys, and `taken` those of `blocks`.

        A block is known by its words, as near to its old place as they are found. One whose words have
        changed is known by its place.
        """
        by_print: dict[str, list[str]] = {}
        for key in sorted(taken):
            by_print.setdefault(taken[key], []).append(key)
        found: dict[str, str] = {}
        for closeness in range(3):
            for key, words in prints.items():
                here = self._key_here(key)
                candidates = [
                    [here] if taken.get(here) == words else [],
                    [k for k in by_print.get(words, ()) if k.partition("/")[0] == here.partition("/")[0]],
                    [here] if here in blocks else by_print.get(words, [])[:1],
                ][closeness]
                free = [k for k in candidates if k not in found.values()]
                if free and key not in found:
                    found[key] = free[0]
        return {key: blocks[here] for key, here in found.items()}

    def _key_here(self, key: str) -> str:
        owner, *members = key.split("/")
        here = self.of_global(owner, self.program.types) or self.program.renames.get(
            (short_name(owner),), owner
        )
        for index, member in enumerate(members):
            sort, _, name = member.rpartition(" ")
            new = (self.program.renames.get((short_name(each), name)) for each in (owner, here))
            members[index] = f"{sort} {next(filter(None, new), name)}".lstrip()
        return "/".join([here, *members])
