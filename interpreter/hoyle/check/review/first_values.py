"""Judges what reads a type's first values: `jab.cost`, and the names in the braces of a doc comment."""

from collections.abc import Iterable
from functools import cache

from hoyle import ir
from hoyle.check.analysis import Analysis
from hoyle.check.declarations.assembly import Assembler
from hoyle.check.symbols.entries import Entry
from hoyle.check.symbols.findings import Findings
from hoyle.diagnostics import Note
from hoyle.model.first_values import Obstacles
from hoyle.model.functions import DRAWS
from hoyle.trees import Placed
from hoyle.values import PLACEHOLDER


def check_first_values(an: Analysis, expressions: Iterable[ir.Expr], out: Findings) -> None:
    """It is a mistake to ask for a value that none of the possible types can give without a world."""
    reads = [each for each in expressions if isinstance(each, ir.FirstOf)]
    if not reads:
        return
    assembler, obstacles = Assembler(an), Obstacles()

    @cache
    def obstacle(keys: frozenset[str], name: str, facet: str) -> Placed | None:
        found = None
        for key in an.kinds.owners(an.kinds.types_among(keys), "prop", name):
            type = assembler.type_def(an.kinds.shapes[key])
            if name not in type.props or not (found := obstacles.find(type, type.props[name], facet)):
                return None
        return found

    for read in reads:
        keys = read.target.type.kinds if isinstance(read.target.type, ir.TypeType) else frozenset()
        if cause := obstacle(keys, read.name, read.facet):
            draws = isinstance(cause, ir.Decide) or (isinstance(cause, ir.Builtin) and cause.name in DRAWS)
            owner = an.kinds.name_for(keys)[0]
            message = (
                f"`{owner}.{read.name}` needs {'chance' if draws else 'a world'}, so only an object has it"
            )
            help = f"read it of an object, as in `(spawn {owner}).{read.name}`, or give it a fixed value"
            note = Note("it is drawn here" if draws else "it reads the world here", cause.place)
            out.error("needs-object", message, read.place, help, note)


def find_consts_in_docs(an: Analysis) -> None:
    """A const that a doc shows is in use."""
    for entry in an.out.declarations:
        if isinstance(entry, Entry) and entry.doc and "{" in entry.doc:
            for name, _ in PLACEHOLDER.findall(entry.doc):
                if found := an.names.called(name, ("const",), entry.module.pack):
                    an.doc_consts[entry.place.file, name] = found[0].full
