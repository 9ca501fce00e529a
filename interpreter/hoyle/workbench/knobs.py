"""The values that can be tuned: each const, and each first value, once for the place that gives it."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from hoyle import ir
from hoyle.api.values import visible_name
from hoyle.diagnostics import CellPlace, Place
from hoyle.model.first_values import holds_objects
from hoyle.numbers import ONE, UNITS, rounded, show_number
from hoyle.program import Loaded
from hoyle.program.settings import read_settings
from hoyle.program.sources import Setting
from hoyle.runtime.builtins.display import show
from hoyle.runtime.builtins.docs import filled
from hoyle.runtime.errors import FAULTS, LimitPassed
from hoyle.sim.quantities import Quantity, round_size
from hoyle.testing.results import matches
from hoyle.trees import Placed, walk
from hoyle.values import TYPE, Symbol, short_name
from hoyle.workbench.places import Data, place_data, written_at

_LONGEST = 60  # Of a value that is offered, in characters. A table is tuned by its rows.


class Knob(NamedTuple):
    """`name` is as a setting has it. A first value has `owners`: all that have it, the most general first."""

    name: str
    node: ir.Const | ir.Prop
    given: ir.Expr
    owners: tuple[ir.TypeDef, ...] = ()

    @property
    def type(self) -> ir.Type:
        return self.node.type if isinstance(self.node, ir.Prop) else self.given.type


class Knobs:
    def __init__(self, loaded: Loaded) -> None:
        self.loaded, self.program, self.model = loaded, loaded.program, loaded.model()
        self._settings = read_settings(loaded.snapshot.settings).by_file
        self.all = {k.name: k for k in self._declared() if " " not in k.name and not holds_objects(k.type)}

    def _declared(self) -> Iterator[Knob]:
        program = self.program
        for const in program.consts.values():
            yield Knob(visible_name(program, const.name), const, const.value)
        sharing: dict[tuple[str, Place], list[ir.TypeDef]] = {}
        for owner in (*sorted(program.traits.values(), key=lambda t: len(t.traits)), *program.types.values()):
            for prop in owner.props.values():
                if prop.first.place.file and not (prop.derived or prop.keeps):
                    sharing.setdefault((prop.name, prop.first.place), []).append(owner)
        for (name, _), owners in sharing.items():
            # Where no trait gives it to all of them, as with `extend` of a tag, each has a knob of its own.
            trait = owners[0].name.removeprefix("trait ")
            is_one = owners[-1].name in program.types and all(trait in other.traits for other in owners[1:])
            for group in [owners] if is_one else ([owner] for owner in owners if owner.name in program.types):
                prop, owner_name = group[0].props[name], group[0].name.removeprefix("trait ")
                yield Knob(f"{visible_name(program, owner_name)}.{name}", prop, prop.first, tuple(group))

    def value(self, knob: Knob) -> object:
        """None if it needs chance or a world."""
        with suppress(*FAULTS, LimitPassed):
            if knob.owners:
                return self.model.first_value(knob.owners[0].name, knob.node.name)
            return self.model.const(knob.node.name)
        return None

    def setting(self, knob: Knob) -> Setting | None:
        """That of hoyle.toml, if one gives it its value."""
        return self._settings.get(knob.given.place.file)

    def place(self, knob: Knob) -> Place:
        return (setting.place if (setting := self.setting(knob)) else None) or knob.given.place

    def written(self, knob: Knob) -> str:
        setting = self.setting(knob)
        return (setting.value if setting else written_at(knob.given.place, self.loaded.texts)).strip()

    def is_literal(self, knob: Knob) -> bool:
        """Whether it is plain data on one line, so that to replace it loses nothing."""
        place, parts = knob.given.place, walk(knob.given)
        is_plain = all(isinstance(part, ir.Value | ir.Unary | ir.ListOf) for part in parts)
        return isinstance(place, CellPlace) or (is_plain and place.line == place.end_line)

    def _is_offered(self, knob: Knob) -> bool:
        value = self.value(knob)
        is_known = value is not None or isinstance(knob.given, ir.Value)
        return is_known and len(show(value, knob.type, self.program, 2 * _LONGEST)) <= _LONGEST

    def find(self, search: str, names: Collection[str], scenario: ir.Scenario | None, most: int) -> Data:
        """Those of `names`, and the first that have the words. What the scenario is nearest to is first."""
        nearness = {place: at for at, place in enumerate(_reached(scenario, self.program))}

        def has_words(knob: Knob) -> bool:
            heirs = (f"{short_name(owner.name)}.{knob.node.name}" for owner in knob.owners)
            return matches(" ".join([knob.name, *heirs, knob.node.doc or ""]), search)

        def rank(knob: Knob) -> tuple[int, ...]:
            """A first value of 0 or none is most often a counter's, and a trait's a default."""
            at, is_zero = nearness.get(knob.given.place), getattr(knob.given, "value", 1) in (0, None)
            is_default = bool(knob.owners) and knob.owners[0].name in self.program.traits
            is_number = knob.type in (ir.NUMBER, ir.DURATION)
            is_minor = not (is_number and self.is_literal(knob)) or (is_zero and bool(knob.owners))
            return knob.name != search.strip(), at is None, is_minor, is_default, at or 0

        ranked = sorted(filter(has_words, self.all.values()), key=rank)
        found = filter(self._is_offered, ranked)
        named = (self.all[name] for name in names if name in self.all)
        return {
            "found": [self.data(knob) for knob in islice(found, most)],
            "more": next(found, None) is not None,
            "named": [self.data(knob) for knob in named],
        }

    def data(self, knob: Knob) -> Data:
        value, node, kind = self.value(knob), knob.node, knob.type
        data: Data = {
            "name": knob.name,
            "doc": filled(self.model, node.doc, node.place.file, *knob.owners[:1]),
            "value": show(value, kind, self.program),
            "formula": None if self.is_literal(knob) else self.written(knob),
            "place": place_data(self.place(knob), self.loaded.texts),
            "options": choices(kind, self.program),
        }
        return data | self._slider(knob, value) if type(value) is int else data

    def _slider(self, knob: Knob, value: int) -> Data:
        """In the unit that the author wrote."""
        if knob.type == ir.DURATION:
            sizes = {**UNITS, " ticks": self.program.clock}
            words = (
                self.written(knob).strip("\"'").replace(" tick", " ticks"),
                str(Quantity(value, is_duration=True)),
            )
            found = (re.fullmatch(r"-?[\d.,_]+([a-z]+| ticks)s?", each) for each in words)
            unit = next(each[1] for each in found if each and each[1] in sizes)
            size = sizes[unit]
        else:
            unit, size = ("%", ONE // 100) if "%" in self.written(knob) else ("", ONE)
        figure = rounded(value * ONE, size)
        is_whole = not figure % ONE and unit in ("", "%", " ticks")
        reach = round_size(max(2 * abs(figure), 10 * ONE if is_whole or not figure else 0))
        reach = 100 * ONE if unit == "%" and 0 <= figure < 100 * ONE and reach > 20 * ONE else reach
        low, high = -reach if figure < 0 else 0, reach
        if isinstance(prop := knob.node, ir.Prop):
            ends = [self._end(knob, "min", prop.low, size), self._end(knob, "max", prop.high, size)]
            if ends[0] is not None and ends[1] is not None and ends[0] < ends[1] <= ends[0] + 20 * reach:
                low, high = ends[0], ends[1]
        step = max(round_size((high - low) // 200), ONE * is_whole)
        slider = dict(zip(("low", "high", "step"), map(show_number, (low, high, step)), strict=True))
        return {"value": show_number(figure) + unit, "slider": slider | {"unit": unit}}

    def _end(self, knob: Knob, facet: str, end: ir.Expr | None, size: int) -> int | None:
        with suppress(*FAULTS, LimitPassed):
            steps = self.model.first_value(knob.owners[0].name, knob.node.name, facet) if end else None
            return None if steps is None else rounded(steps * ONE, size)
        return None


def choices(kind: ir.Type, program: ir.Program) -> list[str] | None:
    """The words for each value of a bool, an enum or a `type …`."""
    if isinstance(kind, ir.TypeType):
        return sorted(visible_name(program, name) for name in kind.kinds if name in program.types)
    if isinstance(kind, ir.EnumType):
        return list(program.enums[kind.name].members)
    return ["false", "true"] if kind == ir.BOOL else None


def _reached(scenario: ir.Scenario | None, program: ir.Program) -> dict[Place, None]:
    """The places of the consts and the first values that a scenario may come to, the nearest first."""
    places: dict[Place, None] = {}
    queue: list[Placed] = [scenario, *program.handlers] if scenario else []
    seen = set(queue)
    for root in queue:
        more: list[Placed] = []
        if isinstance(root, ir.TypeDef):
            places |= dict.fromkeys(prop.first.place for prop in root.props.values())
            more += (*root.props.values(), *root.interactions.values(), *root.functions.values())
        elif isinstance(root, ir.Const):
            places[root.value.place] = None
        for part in walk(root):
            match part:
                case ir.ConstOf(name):
                    more.append(program.consts[name])
                case ir.Call():
                    more.append(part.function)
                case ir.Value(Symbol() as name) if name.domain == TYPE and name in program.types:
                    more.append(program.types[name])
        queue += (each for each in dict.fromkeys(more) if each not in seen)
        seen.update(more)
    return places
