"""Finds effective values, first values and consts that depend on themselves."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple

from hoyle import ir
from hoyle.check.analysis import Analysis
from hoyle.check.declarations.assembly import Assembler
from hoyle.check.symbols.entries import Entry
from hoyle.diagnostics import Note, Place
from hoyle.trees import Placed, walk

# A facet of a prop, `(facet, name)`; a member formula, `("call", name)`; or a function's use of an object.
Node = Hashable
Loop = list[tuple[Node, Place]]

# How the object in question is named: None for `self`, a singleton's name for that too, or a parameter.
Alias = ir.Local | str | None


class Edge(NamedTuple):
    """`to` is read by the line at `place`."""

    to: Node
    place: Place


def cycles(starts: Iterable[Node], edges: Callable[[Node], Sequence[Edge]]) -> Iterator[Loop]:
    """Loops, as each node with the place where it reads the next. Every knot gives at least one."""
    done: set[Node] = set()
    for start in starts:
        if start in done:
            continue
        path, depths = [(start, iter(edges(start)))], {start: 0}
        places: list[Place] = []
        looped: set[Node] = set()
        while path:
            edge = next(path[-1][1], None)
            if edge is None:
                done.add(path[-1][0])
                del depths[path.pop()[0]], places[len(path) - 1 :]
            elif edge.to in depths:
                if edge.to not in looped or edge.to == path[-1][0]:
                    looped.add(edge.to)
                    depth = depths[edge.to]
                    yield list(
                        zip((node for node, _ in path[depth:]), (*places[depth:], edge.place), strict=True)
                    )
            elif edge.to not in done:
                depths[edge.to] = len(path)
                places.append(edge.place)
                path.append((edge.to, iter(edges(edge.to))))


class LoopFinder:
    """What an expression reads of its own object is worked out once, however many types share it."""

    def __init__(self, an: Analysis) -> None:
        self.an = an
        self.edges: dict[tuple[Placed, Place, Alias], list[Edge]] = {}
        self.reported: set[frozenset[Place]] = set()

    def edges_from(self, root: Placed | None, place: Place, alias: Alias) -> list[Edge]:
        if root is None or isinstance(root, ir.Value):
            return []
        key = root, place, alias
        if key not in self.edges:
            self.edges[key] = [Edge(node, place) for node in _reads_of(root, alias)]
        return self.edges[key]

    def check_type(self, type: ir.TypeDef) -> None:
        own = type.name if type.singleton else None
        graph = _Graph(self, [*type.props.values(), *type.functions.values(), *type.lines], own)
        for loop in graph.value_loops():
            help = "read `.base` at one point of the loop, or use a rate or `when` in place of `modify`"
            self.report("value-loop", "the effective value of", loop, help)
        for loop in graph.birth_loops():
            if any(isinstance(node, tuple) and node[0] == "base" for node, _ in loop):
                self.report("value-loop", "the first value of", loop, "give one of them a plain first value")

    def check_consts(self, type_def: Callable[[str], ir.TypeDef], reads: Iterable[ir.Expr]) -> None:
        """They may go round through the first values of a type that is named, as in `jab.cost`."""

        def edges(node: Node) -> list[Edge]:
            assert isinstance(node, tuple)
            owner: Any
            type = node[1].rpartition(".")[0] if node[0] == "first" else None
            if type:
                owner = type_def(type).props.get(node[1].rpartition(".")[2])
            else:
                owner = self.an.consts[node[1]].made if node[0] == "const" else node[0]
            if owner is None:
                return []
            code = owner.first if type else owner.value if node[0] == "const" else owner.body
            parts = list(walk(code))
            found: list[Node] = [("const", part.name) for part in parts if isinstance(part, ir.ConstOf)]
            found += [(part.function, None) for part in parts if isinstance(part, ir.Call)]
            found += _firsts(parts)
            own = (part for part in parts if isinstance(part, ir.Read) and _is_the_object(None, part.target))
            found += [("first", f"{type}.{r.name}") for r in own if type and r.facet in ("value", "base")]
            return [Edge(to, code.place if type else owner.place) for to in dict.fromkeys(found)]

        for loop in cycles([*(("const", name) for name in self.an.consts), *_firsts(reads)], edges):
            noun = "the value" if any(_is_value(node, "first") for node, _ in loop) else "the const"
            self.report("const-loop", noun, loop, "give one of them a plain value")

    def report(self, code: str, noun: str, loop: Loop, help: str) -> None:
        steps = [(_name(node), place, _is_value(node)) for node, place in loop]
        places = frozenset(place._replace(column=0, end_column=0) for _, place, _ in steps)
        if not any(is_value for _, _, is_value in steps) or places in self.reported:
            return
        self.reported.add(places)
        last = max(range(len(steps)), key=lambda i: (steps[i][2], steps[i][1]))
        steps = steps[last:] + steps[:last]
        names = [*dict.fromkeys(name for name, _, _ in steps), steps[0][0]]
        shown = " -> ".join(
            f"`{name}`" for name in (names if len(names) < 20 else [*names[:18], "…", names[-1]])
        )
        others = {place: name for name, place, _ in steps[1:10] if place.file and place != steps[0][1]}
        notes = [Note(f"`{name}` reads the next here", place) for place, name in others.items()]
        message = f"{noun} `{names[0]}` depends on itself, in the loop {shown}"
        self.an.out.error(code, message, steps[0][1], help, *notes)


class _Graph:
    """What reads what within one object. Given the members of several types, it has the edges of them all."""

    def __init__(self, finder: LoopFinder, members: Iterable[object], own: str | None) -> None:
        self.finder, self.own = finder, own
        self.props: dict[str, list[ir.Prop]] = {}
        self.functions: dict[str, list[ir.Function]] = {}
        self.modifiers: dict[str, list[Edge]] = {}
        for member in members:
            if isinstance(member, ir.Prop):
                self.props.setdefault(member.name, []).append(member)
            elif isinstance(member, ir.Function):
                self.functions.setdefault(member.name, []).append(member)
            elif isinstance(member, ir.Modifier) and _is_the_object(own, member.target.target):
                for part in (*member.scope, member.value):
                    self.modifiers.setdefault(member.target.name, []).extend(self._reads(part, member.place))

    def value_loops(self) -> Iterator[Loop]:
        return cycles([("value", name) for name in self.props], partial(self._edges, False))

    def birth_loops(self) -> Iterator[Loop]:
        return cycles([("base", name) for name in self.props], partial(self._edges, True))

    def _reads(self, root: Placed | None, place: Place) -> list[Edge]:
        return self.finder.edges_from(root, place, self.own)

    def _edges(self, at_birth: bool, node: Node) -> list[Edge]:
        assert isinstance(node, tuple)
        facet, name = node
        if isinstance(facet, ir.Function):
            return self.finder.edges_from(facet.body, facet.place, name or self.own) if facet.pure else []
        if facet == "call":
            formulas = (function for function in self.functions.get(name, ()) if function.pure)
            return [edge for formula in formulas for edge in self._reads(formula.body, formula.place)]
        found = [edge for prop in self.props.get(name, ()) for edge in self._of_prop(prop, facet, at_birth)]
        is_modified = facet == "value" and not at_birth and name in self.props
        return found + self.modifiers.get(name, []) if is_modified else found

    def _of_prop(self, prop: ir.Prop, facet: str, at_birth: bool) -> list[Edge]:
        if facet in ("min", "max"):
            return self._reads(prop.low if facet == "min" else prop.high, prop.place)
        if facet == "base":
            return self._reads(prop.first, prop.first.place) if at_birth and not prop.derived else []
        if prop.derived:
            return self._reads(prop.first, prop.place)
        found = self._reads(prop.low, prop.place) + self._reads(prop.high, prop.place)
        return [*found, Edge(("base", prop.name), prop.first.place)] if at_birth else found


def _firsts(parts: Iterable[Placed]) -> Iterator[Node]:
    for part in parts:
        if isinstance(part, ir.FirstOf) and isinstance(part.target, ir.Value) and part.facet == "value":
            yield "first", f"{part.target.value}.{part.name}"


def _reads_of(root: Placed, alias: Alias) -> Iterable[Node]:
    is_it = partial(_is_the_object, alias)
    found: list[Node] = []
    for part in walk(root):
        if isinstance(part, (ir.Read, ir.InStage)) and is_it(part.target):
            facet = getattr(part, "facet", "value")
            found.append(("value" if facet == "stage" else facet, part.name))
        elif isinstance(part, ir.MethodCall) and is_it(part.receiver):
            found.append(("call", part.name))
        elif isinstance(part, ir.Call):
            found += [(part.function, None)] if is_it(part.receiver) else []
            pairs = zip(part.function.parameters, part.arguments, strict=False)
            found += [(part.function, local) for (local, _), given in pairs if is_it(given)]
    return dict.fromkeys(found)


def _is_the_object(alias: Alias, value: ir.Expr | None) -> bool:
    if isinstance(value, ir.Narrow):
        value = value.value
    if isinstance(alias, ir.Local):
        return isinstance(value, ir.LocalOf) and value.local is alias
    return isinstance(value, ir.Self) or (isinstance(value, ir.Singleton) and value.name == alias)


def _is_value(node: Node, only: str = "") -> bool:
    kinds = (only,) if only else ("value", "base", "const", "first", "min", "max")
    return isinstance(node, tuple) and node[0] in kinds


def _name(node: Node) -> str:
    assert isinstance(node, tuple)
    facet, name = node
    if isinstance(facet, ir.Function):
        return f"{facet.name}()"
    return f"{name}()" if facet == "call" else f"{name}.{facet}" if facet in ("min", "max") else str(name)


def _parts(member: Entry) -> list[object]:
    """All that a member may add to a graph. A first value counts as one more prop of its name."""
    if member.kind == "first value":
        first = member.value
        return [ir.Prop(member.name, first.type, first)] if first and not isinstance(first, ir.Value) else []
    return [member.made, *member.pieces.lines] if member.pieces else [member.made]


def check_loops(an: Analysis) -> None:
    finder, kinds, assembler = LoopFinder(an), an.kinds, Assembler(an)
    finder.check_consts(cache(lambda key: assembler.type_def(kinds.shapes[key])), an.out.expressions)
    # Types share most of their members, and if all of them as one have no loop, then none has.
    as_one = _Graph(finder, chain.from_iterable(map(_parts, kinds.defined)), None)
    is_knotted = any(as_one.value_loops()) or any(as_one.birth_loops())
    unused = (shape for shape in kinds.shapes.values() if shape.holder.kinds.isdisjoint(kinds.concrete))
    for shape in (*kinds.types(), *unused):
        if is_knotted or shape.entry.node.singleton:
            finder.check_type(assembler.type_def(shape))
