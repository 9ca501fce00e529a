"""Edits that `patch_object_defs` makes to the bodies of types."""

from collections.abc import Callable

from hoyle.codex.embedded import locator
from hoyle.codex.reading.data import Item
from hoyle.diagnostics import CheckError, Diagnostic, Note, Place, misspelt

_VERBS = ("add", "append", "set", "remove")
Step = tuple[str, Place]


def fits(item: Item, pattern: Item) -> bool:
    """Whether an element of a list has all that a `where` asks for."""
    if pattern.is_map:
        return item.is_map and all(key in item and fits(item[key], part) for key, part in pattern.entries())
    if pattern.is_list:
        same_length = item.is_list and len(item.value) == len(pattern.value)
        return same_length and all(map(fits, item.value, pattern.value))
    return bool(item.value == pattern.value)


def _refusal(message: str, place: Place, hint: str | None = None, *notes: Note) -> CheckError:
    return CheckError([Diagnostic("bad-patch", message, place, hint, notes=notes)])


def path_of(patch: Item) -> list[Step]:
    """The names in a patch's path, each with its place."""
    path = next(patch[verb] for verb in _VERBS if verb in patch)
    locate, column, steps = locator(path), 1, []
    for name in path.value.split("."):
        steps.append((name, locate(Place("", 1, column, 1, column + len(name)))))
        column += len(name) + 1
    return steps


class Patcher:
    """Makes patches one by one, and remembers them so as to refuse two that contend."""

    def __init__(self) -> None:
        self.claims: dict[object, Place] = {}

    def patched(self, body: Item, patch: Item) -> Item:
        """A type's body after one patch. It raises CheckError if the patch cannot be made."""
        path = path_of(patch)
        names = [name for name, _ in path]
        key, place = path[-1]
        replaces = ("set" in patch or "remove" in patch) and "where" not in patch
        if replaces:
            self.refuse_second(tuple(names), f"`{'.'.join(names)}`", place)

        def edit(holder: Item) -> Item:
            entries = dict(holder.value or {})
            if "add" in patch:
                if key in entries:
                    message = f"`{'.'.join(names)}` is already there"
                    note = Note("it is given here", entries[key].key)
                    raise _refusal(message, place, "`set` replaces a key", note)
                entries[key] = patch["value"].under(place)
                return holder.holding(entries)
            old = self.step(holder, path, len(path) - 1)
            if not replaces:
                entries[key] = old if old.is_broken else self.edit_list(old, patch, path[-1])
            elif "set" in patch:
                entries[key] = patch["value"].under(place)
            else:
                del entries[key]
            return holder.holding(entries)

        result = self.descend(body, path, 1, edit)
        if replaces:
            self.claims[tuple(names)] = place
        return result

    def refuse_second(self, claim: object, what: str, place: Place) -> None:
        if claim in self.claims:
            first = Note("the first is here", self.claims[claim])
            raise _refusal(f"two patches set or remove {what}", place, None, first)

    def descend(self, item: Item, path: list[Step], depth: int, edit: Callable[[Item], Item]) -> Item:
        if item.is_broken:
            return item
        name, place = path[depth]
        if not item.is_map and item.value is not None:
            hint = "`where` chooses an element of a list" if item.is_list else None
            raise _refusal(f"this path leads nowhere: `{path[depth - 1][0]}` is not a map", place, hint)
        if depth == len(path) - 1:
            return edit(item)
        inner = self.descend(self.step(item, path, depth), path, depth + 1, edit)
        return item.holding({**item.value, name: inner})

    def step(self, item: Item, path: list[Step], depth: int) -> Item:
        name, place = path[depth]
        if name in item:
            return item[name]
        if item.damaged:
            raise CheckError([])
        message = f"this path leads nowhere: `{'.'.join(step[0] for step in path[:depth])}` has no `{name}`"
        missing = misspelt("bad-patch", message, place, name, item.value or ())
        hint = missing.help or "a patch reaches only what the type wrote itself, and not its traits"
        raise CheckError([missing._replace(help=hint)])

    def edit_list(self, old: Item, patch: Item, last: Step) -> Item:
        name, place = last
        if not old.is_list:
            raise _refusal(f"`{name}` is not a list", place, "`append` and `where` need one")
        if "append" in patch:
            return old.holding([*old.value, patch["value"].under(patch["value"].place)])
        where = patch["where"]
        fitting = [index for index, element in enumerate(old.value) if fits(element, where)]
        if not fitting and old.damaged:
            return old
        if len(fitting) != 1:
            notes = [Note("this one fits", old.value[index].place) for index in fitting[:3]]
            count = f"{len(fitting)} elements" if fitting else "no element"
            raise _refusal(f"`where` fits {count} of `{name}`", where.key, "it must fit exactly one", *notes)
        index = fitting[0]
        self.refuse_second(old.value[index], f"one element of `{name}`", place)
        new = [patch["value"].under(patch["value"].place)] if "set" in patch else []
        self.claims.update(dict.fromkeys(new, place))
        return old.holding([*old.value[:index], *new, *old.value[index + 1 :]])
