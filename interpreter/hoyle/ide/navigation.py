"""Where a name is declared and where it is used, in every program that shares it."""

from collections.abc import Iterable
from pathlib import Path

from hoyle.check.symbols.entries import Declaration
from hoyle.diagnostics import Place
from hoyle.ide.view import Point, View
from hoyle.ide.workspace import Workspace


def distinct(view: View, places: Iterable[Place]) -> set[Place]:
    """By real path, since two programs may reach one file by different routes."""
    return {
        place.in_text()._replace(file=str(view.paths[place.file]))
        for place in places
        if place.file in view.paths
    }


def definitions(workspace: Workspace, point: Point) -> list[Place]:
    view = workspace.view(point.path)
    name = view and view.name_at(point)
    return sorted(distinct(view, (d.place for d in name.declarations))) if view and name else []


def families(workspace: Workspace, point: Point) -> dict[View, list[Declaration]]:
    """What the name at a point means in each program, with all that must keep the same name."""
    view = workspace.view(point.path)
    name = view and view.name_at(point)
    if not view or not name:
        return {}
    found = {view: view.index.family(name.declarations)}
    known: set[Place] = set()
    while new := {p for v, family in found.items() for p in distinct(v, (d.place for d in family))} - known:
        known |= new
        for other in workspace.views_with(Path(place.file) for place in new):
            same = [d for d in other.index.declarations if d.name == name.declarations[0].name]
            if shared := [d for d in same if distinct(other, [d.place]) & known]:
                found[other] = other.index.family([*found.get(other, ()), *shared])
    return found


def references(workspace: Workspace, point: Point, with_declarations: bool = True) -> list[Place]:
    places: set[Place] = set()
    for view, family in families(workspace, point).items():
        identities = {declaration.identity for declaration in family}
        declared = [d.place for d in view.index.declarations if d.identity in identities]
        places |= distinct(view, set(view.uses(family)).difference(() if with_declarations else declared))
    return sorted(places)


def highlights(workspace: Workspace, point: Point) -> list[Place]:
    """The references in the cursor's own file."""
    view = workspace.view(point.path)
    name = view and view.name_at(point)
    if not view or not name:
        return []
    places = view.uses(view.index.family(name.declarations), quick=True)
    return [place for place in places if place.file == name.place.file]
