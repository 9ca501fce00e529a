"""Finds effective values, first values and consts that depend on themselves."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from hoyle.check import ir
from hoyle.check.analysis import Analysis
from hoyle.check.declarations.assembly import unused_traits
from hoyle.diagnostics import Note, Place
from hoyle.trees import Placed, walk

# A facet of a prop, `(facet, name)`; a member formula, `("call", name)`; or a function's use of an object.
Node = Hashable

# How the object in question is named: None for `self`, a singleton's name for that too, or a parameter.
Alias = ir.Local | str | None


class Edge(NamedTuple):
    """`to` is read by the line at `place`."""

    to: Node
    place: Place


def cycles(
    starts: Iterable[Node], edges: Callable[[Node], Sequence[Edge]]
) -> Iterator[list[tuple[Node, Place]]]:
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
        self.reads: dict[tuple[Placed, Alias], list[Node]] = {}
        self.edges: dict[tuple[Placed | None, Place, Alias], list[Edge]] = {}
        self.selfish: dict[tuple[ir.Prop, Alias], bool] = {}
        self.reported: set[frozenset[Place]] = set()

    def reads_of(self, root: Placed, alias: Alias) -> list[Node]:
        if isinstance(root, ir.Value):
            return []
        if (root, alias) not in self.reads:
            is_it = partial(_is_the_object, alias)
            found: list[Node] = []
            for part in walk(root):
                if isinstance(part, ir.Read | ir.InStage) and is_it(part.target):
                    facet = getattr(part, "facet", "value")
                    found.append(("value" if facet == "stage" else facet, part.name))
                elif isinstance(part, ir.MethodCall) and is_it(part.receiver):
                    found.append(("call", part.name))
                elif isinstance(part, ir.Call):
                    found += [(part.function, None)] if is_it(part.receiver) else []
                    pairs = zip(part.function.parameters, part.arguments, strict=False)
                    found += [(part.function, local) for (local, _), given in pairs if is_it(given)]
            self.reads[root, alias] = list(dict.fromkeys(found))
        return self.reads[root, alias]

    def edges_from(self, root: Placed | None, place: Place, alias: Alias) -> list[Edge]:
        key = root, place, alias
        if key not in self.edges:
            self.edges[key] = [Edge(node, place) for node in self.reads_of(root, alias)] if root else []
        return self.edges[key]

    def reads_itself(self, prop: ir.Prop, alias: Alias) -> bool:
        """Whether its first value or an end of its range reads anything of its own object."""
        if (prop, alias) not in self.selfish:
            parts = (prop.first, prop.low, prop.high)
            self.selfish[prop, alias] = any(self.reads_of(part, alias) for part in parts if part)
        return self.selfish[prop, alias]

    def check_type(self, type: ir.TypeDef) -> None:
        own = type.name if type.singleton else None
        reads = partial(self.edges_from, alias=own)
        modifiers: dict[str, list[Edge]] = {}
        for line in type.lines:
            if isinstance(line, ir.Modifier) and _is_the_object(own, line.target.target):
                for part in (*line.scope, line.value):
                    modifiers.setdefault(line.target.name, []).extend(reads(part, line.place))

        def edges(node: Node, at_birth: bool) -> list[Edge]:
            assert isinstance(node, tuple)
            facet, name = node
            if facet == "call" or isinstance(facet, ir.Function):
                function = type.functions.get(name) if facet == "call" else facet
                alias = own if facet == "call" else name or own
                return (
                    self.edges_from(function.body, function.place, alias)
                    if function and function.pure
                    else []
                )
            if not (prop := type.props.get(name)):
                return []
            if facet in ("min", "max"):
                return reads(prop.low if facet == "min" else prop.high, prop.place)
            if facet == "base":
                return reads(prop.first, prop.first.place) if at_birth else []
            if prop.derived:
                return reads(prop.first, prop.place) + ([] if at_birth else modifiers.get(name, []))
            found = reads(prop.low, prop.place) + reads(prop.high, prop.place)
            return found + ([Edge(("base", name), prop.first.place)] if at_birth else modifiers.get(name, []))

        moving = [p for p in type.props.values() if modifiers.get(p.name) or self.reads_itself(p, own)]
        for loop in cycles([("value", p.name) for p in moving], lambda node: edges(node, False)):
            help = "read `.base` at one point of the loop, or use a rate or `when` in place of `modify`"
            self.report("value-loop", "the effective value of", loop, help)
        births = [("base", p.name) for p in moving if not p.derived and self.reads_of(p.first, own)]
        for loop in cycles(births, lambda node: edges(node, True)):
            if any(isinstance(node, tuple) and node[0] == "base" for node, _ in loop):
                self.report("value-loop", "the first value of", loop, "give one of them a plain first value")

    def check_consts(self, program: ir.Program) -> None:
        def edges(node: Node) -> list[Edge]:
            assert isinstance(node, tuple)
            owner = program.consts[node[1]] if node[0] == "const" else node[0]
            parts = list(walk(owner.value if isinstance(owner, ir.Const) else owner.body))
            found: list[Node] = [("const", part.name) for part in parts if isinstance(part, ir.ConstOf)]
            found += [(part.function, None) for part in parts if isinstance(part, ir.Call)]
            return [Edge(to, owner.place) for to in dict.fromkeys(found)]

        for loop in cycles([("const", name) for name in program.consts], edges):
            self.report("const-loop", "the const", loop, "give one of them a plain value")

    def report(self, code: str, noun: str, loop: list[tuple[Node, Place]], help: str) -> None:
        steps = [(_name(node), place, _is_value(node)) for node, place in loop]
        places = frozenset(place._replace(column=0, end_column=0) for _, place, _ in steps)
        if not any(is_value for _, _, is_value in steps) or places in self.reported:
            return
        self.reported.add(places)
        last = max(range(len(steps)), key=lambda i: (steps[i][2], steps[i][1]))
        steps = steps[last:] + steps[:last]
        names = [*dict.fromkeys(name for name, _, _ in steps), steps[0][0]]
        chain = " -> ".join(
            f"`{name}`" for name in (names if len(names) < 20 else [*names[:18], "…", names[-1]])
        )
        others = {place: name for name, place, _ in steps[1:10] if place.file and place != steps[0][1]}
        notes = [Note(f"`{name}` reads the next here", place) for place, name in others.items()]
        message = f"{noun} `{names[0]}` depends on itself, in the loop {chain}"
        self.an.out.error(code, message, steps[0][1], help, *notes)


def _is_the_object(alias: Alias, value: ir.Expr | None) -> bool:
    if isinstance(value, ir.Narrow):
        value = value.value
    if isinstance(alias, ir.Local):
        return isinstance(value, ir.LocalOf) and value.local is alias
    return isinstance(value, ir.Self) or (isinstance(value, ir.Singleton) and value.name == alias)


def _is_value(node: Node) -> bool:
    return isinstance(node, tuple) and node[0] in ("value", "base", "const", "min", "max")


def _name(node: Node) -> str:
    assert isinstance(node, tuple)
    facet, name = node
    if isinstance(facet, ir.Function):
        return f"{facet.name}()"
    return f"{name}()" if facet == "call" else f"{name}.{facet}" if facet in ("min", "max") else str(name)


def check_loops(an: Analysis, program: ir.Program) -> None:
    finder = LoopFinder(an)
    finder.check_consts(program)
    for type in (*program.types.values(), *unused_traits(an)):
        finder.check_type(type)
