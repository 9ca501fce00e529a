"""Values of a running world, as a scenario can write them."""

from hoyle import ir
from hoyle.numbers import SECOND, SMALLEST, show_duration
from hoyle.runtime.builtins.display import show
from hoyle.runtime.state.objects import Object
from hoyle.testing.spelling import list_with, type_literal
from hoyle.values import TYPE, Symbol, short_name


def can_be_written(value: object, newest: int) -> bool:
    """Before the statement that meets it, when `newest` was the last id given out."""
    if isinstance(value, Object):
        return value.id <= newest
    if type(value) is int:
        return not 0 < abs(value) < SMALLEST
    return value is None or isinstance(value, bool | str)


def literal(value: object, kind: ir.Type, program: ir.Program) -> str:
    if isinstance(value, Symbol) and value.domain == TYPE:
        return type_literal(program, value)
    if type(value) is int and kind == ir.DURATION:
        if value % SECOND and not value % program.clock:
            return f"{value // program.clock} tick{'s' * (abs(value) != program.clock)}"
        return show_duration(value).replace(" ", " - " if value < 0 else " + ")
    return show(value, kind, program, room=1_000_000)


class Names:
    """Gives each object a local when it is first needed. `lines` are the `let`s not yet written."""

    def __init__(self, program: ir.Program, taken: set[str]) -> None:
        self.program, self.taken = program, {*taken, *program.names}
        self.known: dict[int, str] = {}
        self.lines: list[str] = []

    def of(self, thing: Object) -> str:
        if thing.id not in self.known:
            stem, count = short_name(thing.kind.name), 1
            stem = "the_" * stem[0].isdigit() + stem
            while (name := f"{stem}_{count}") in self.taken:
                count += 1
            where, at = list_with(thing, self.of)
            self.lines.append(f"let {name} = {where}[{at}]" if at else f"let {name} = first({where})")
            self.known[thing.id] = name
            self.taken.add(name)
        return self.known[thing.id]
