"""The names that a patch repeats in its path and its `where`, and the text that it takes away."""

from collections.abc import Iterator, Sequence

from hoyle.codex import Document
from hoyle.codex.patches import fits, path_of
from hoyle.codex.reading.data import Item
from hoyle.diagnostics import Place
from hoyle.program import ParseCache, SourceFile
from hoyle.program.sources import Parsed

PATCHES = "patch_object_defs"


class WithoutPatches(ParseCache):
    """Gives the trees of another cache, less their patches."""

    def __init__(self, cache: ParseCache) -> None:
        self._cache = cache

    def parse(self, source: SourceFile) -> Parsed:
        tree, mistakes = self._cache.parse(source)
        if isinstance(tree, Document) and PATCHES in tree.root:
            rest = {key: item for key, item in tree.root.value.items() if key != PATCHES}
            tree = tree._replace(root=tree.root.holding(rest))
        return tree, mistakes


def echoes(roots: Sequence[Item]) -> Iterator[tuple[Place, Place]]:
    """Each span of a type's body that a patch repeats, with the place where it does."""
    types = [found for root in roots if (found := root.get("object_defs"))]
    for patch in (patch for root in roots for patch in root.each(PATCHES)):
        reached = types
        for name, place in path_of(patch):
            reached = [item[name] for item in reached if name in item]
            yield from ((item.key, place) for item in reached)
        if "where" in patch:
            for element in (one for item in reached for one in item.each() if fits(one, patch["where"])):
                yield from _pairs(element, patch["where"])


def _pairs(item: Item, pattern: Item) -> Iterator[tuple[Place, Place]]:
    if pattern.is_text:
        yield item.inner, pattern.inner
    for key, part in pattern.entries():
        yield item[key].key, part.key
        yield from _pairs(item[key], part)
    for pair in zip(item.value, pattern.value, strict=True) if pattern.is_list else ():
        yield from _pairs(*pair)


def echoed(name: Place, span: Place, echo: Place) -> Place | None:
    """Where a name stands in the echo of a span, if it is in that span."""
    if name[:2] != span[:2] or not span.column <= name.column < span.end_column:
        return None
    shift = echo.column - span.column
    return Place(echo.file, echo.line, name.column + shift, echo.line, name.end_column + shift)
