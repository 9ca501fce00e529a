"""Renames, each proved by checking the program as it would be."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from hoyle.check.symbols.entries import Declaration
from hoyle.diagnostics import NOWHERE, CellPlace, Diagnostic, Place, errors_in
from hoyle.ide.navigation import distinct, families
from hoyle.ide.view import Edit, Point, View, composed, edited, view_with
from hoyle.ide.workspace import Workspace
from hoyle.program.files import CONFIG, pack_of
from hoyle.syntax import nodes
from hoyle.syntax.parser import parse_expression
from hoyle.syntax.tokens import RESERVED


class CannotRename(Exception):
    """Its text says why, to an author."""


def renamable(workspace: Workspace, point: Point) -> Place:
    """The name at a point, unless it is one that cannot be changed."""
    view = workspace.view(point.path)
    name = view and view.name_at(point)
    if not view or not name:
        raise CannotRename("There is nothing here that can be renamed.")
    _refuse_fixed(view, view.index.family(name.declarations))
    return name.place


def rename(workspace: Workspace, point: Point, new: str) -> list[Edit]:
    workspace.look_again()
    renamable(workspace, point)
    new = composed(new.strip())
    if new in RESERVED:
        raise CannotRename(f"`{new}` is a reserved word.")
    if parse_expression(new, "")[0] != nodes.Name(new):
        raise CannotRename(f"`{new}` is not a name: use letters, digits and `_`, and start with no digit.")
    edits: set[Edit] = set()
    for view, family in families(workspace, point).items():
        if new != family[0].name:
            for place, text in _Renaming(view, family, new).edits():
                edits.update(Edit(there, text) for there in distinct(view, [place]))
    return sorted(edits)


def _where(place: Place) -> str:
    return f"{Path(place.file).name}:{place.line}"


def _refuse_fixed(view: View, family: Sequence[Declaration]) -> None:
    name = family[0].name
    for place in [*(declaration.place for declaration in family), *view.uses(family)]:
        if not place.file:
            raise CannotRename(f"`{name}` is built in.")
        if pack := pack_of(view.paths[place.file]):
            raise CannotRename(f"`{name}` belongs to the bundled pack `{pack}`, which a rename never edits.")
    for place, found in view.index.references:
        if isinstance(place, CellPlace) and any(declaration in family for declaration in found):
            raise CannotRename(
                f"`{name}` is named in the table at {_where(place)}, which a rename never edits."
            )
    for declaration in family:
        if not view.is_written(declaration):
            raise CannotRename(f"`{name}` gets its name from the codex at {_where(declaration.place)}.")


class _Renaming:
    def __init__(self, view: View, family: Sequence[Declaration], new: str) -> None:
        self.view = view
        self.family = family
        self.old = family[0].name
        self.new = new
        self.places = set(view.uses(family))

    def edits(self) -> list[Edit]:
        _refuse_fixed(self.view, self.family)
        self.refuse_unread()
        self.refuse_taken()
        after = self.tried()
        if errors := errors_in(self.new_mistakes(after)):
            raise CannotRename(f"That would be an error at {_where(errors[0].place)}: {errors[0].message}.")
        self.refuse_other_meanings(after)
        return list(map(self.edit, self.places))

    def edit(self, place: Place) -> Edit:
        """TOML wants quotes around a key that is not ASCII."""
        before = self.view.lines[place.file][place.line - 1][: place.column - 1]
        is_bare_key = self.view.paths[place.file].name == CONFIG and not before.endswith(("'", '"'))
        return Edit(place, f'"{self.new}"' if is_bare_key and not self.new.isascii() else self.new)

    def refuse_unread(self) -> None:
        """A mistake may hide a use, which would keep the old name."""
        errors = {d.file: d for d in reversed(self.view.loaded.errors)}
        for file, error in errors.items():
            spelt = self.view.spellings(file, self.old) if file in self.view.lines else ()
            if any(place not in self.view.meanings for place in spelt):
                message = f"Mend the error at {_where(error.place)} first: it may hide a use of `{self.old}`."
                raise CannotRename(message)

    def refuse_taken(self) -> None:
        """Two tags, signals or reasons of one name are no error, but would become one thing."""
        wanted = {(declaration.kind, declaration.owner, self.new) for declaration in self.family}
        known = [*self.view.index.declarations, *self.view.index.names_at(*NOWHERE[:3])]
        if other := next((declaration for declaration in known if declaration.identity in wanted), None):
            where = f"at {_where(other.place)}" if other.place.file else "built in"
            raise CannotRename(f"The {other.kind} `{self.new}` exists already, {where}.")

    def tried(self) -> View:
        loaded = self.view.loaded
        texts = {
            file: edited(loaded.texts[file], (self.edit(p) for p in self.places if p.file == file))
            for file in {place.file for place in self.places}
        }
        return view_with(loaded.snapshot, loaded.cache, texts)

    def new_mistakes(self, after: View) -> list[Diagnostic]:
        known = Counter((d.file, d.line, d.code) for d in self.view.loaded.diagnostics)
        now = Counter((d.file, d.line, d.code) for d in after.loaded.diagnostics)
        return [d for d in after.loaded.diagnostics if (now - known)[d.file, d.line, d.code]]

    def refuse_other_meanings(self, after: View) -> None:
        now = _links(after)
        for seat, (place, meant) in _links(self.view).items():
            if seat in now and meant == now[seat][1]:
                continue
            if place in self.view.meanings:
                raise CannotRename(
                    f"That would change what `{self.view.written(place)}` means at {_where(place)}."
                )
            raise CannotRename(f"What the codex says at {_where(place)} relies on the name `{self.old}`.")


def _links(view: View) -> dict[object, tuple[Place, set[object]]]:
    """What each name means. A name goes by its seat on its line, which no spelling affects."""
    lines = groupby((reference.place for reference in view.index.references), lambda place: place[:2])
    seats = {place: (line, seat) for line, places in lines for seat, place in enumerate(places)}
    return {
        seats[place]: (place, {(declaration.kind, seats.get(declaration.place)) for declaration in found})
        for place, found in view.index.references
    }
