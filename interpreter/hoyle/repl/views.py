"""Pictures of a live world: its tree, one object, and what can be done."""

from collections.abc import Iterator, Sequence
from itertools import islice

from hoyle.output.terminal import ALERT_STYLES, Style, pad, paint, plain, width
from hoyle.runtime.builtins.decisions import spelled
from hoyle.runtime.state.asking import Asked
from hoyle.runtime.state.objects import Object
from hoyle.session.asking import how_to_answer
from hoyle.session.live import LiveWorld
from hoyle.session.survey import Survey, props_of, slots_of

_GAUGE = 20
_MOST_LINES = 200
_MOST_LISTED = 8


def columns(rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> list[str]:
    """Painted cells in line. A row's last cell may run on, and an empty column takes no room."""
    rows = [row[: max((n + 1 for n, cell in enumerate(row) if cell), default=0)] for row in rows]
    widths = [
        max((width(row[n]) for row in rows if n < len(row) - (n not in right)), default=0)
        for n in range(max(map(len, rows), default=0))
    ]
    return [
        "  ".join(
            pad(cell, widths[n], n in right) for n, cell in enumerate(row) if cell or widths[n]
        ).rstrip()
        for row in rows
    ]


def _cut(lines: Iterator[str], advice: str) -> list[str]:
    kept = list(islice(lines, _MOST_LINES))
    return kept + [paint(f"… and more; {advice}", "faint")] * (next(lines, None) is not None)


class Views(Survey):
    def __init__(self, live: LiveWorld) -> None:
        super().__init__(live.world, live.names())

    def _title(self, thing: Object) -> str:
        name = self.names.get(thing.id)
        return f"{paint(name, 'name')} {paint(f'({thing})', 'faint')}" if name else plain(str(thing))

    def tree(self, root: Object | None = None) -> list[str]:
        roots = [root] if root else [thing for thing in self.world.objects.values() if thing.parent is None]
        lines = _cut(
            (line for thing in roots for line in self._branch(thing, "", "")), "`:tree x` shows a part"
        )
        return lines or ["the world is empty"]

    def _branch(self, thing: Object, first: str, rest: str) -> Iterator[str]:
        remarks = ", ".join(paint(*remark) for remark in self.remarks(thing))
        yield f"{paint(first, 'faint')}{self._title(thing)}  {remarks}".rstrip()
        held = [(name, inner) for name, slot in slots_of(thing) for inner in slot.read()]
        for count, (name, inner) in enumerate(held, 1):
            fork, stem = ("└─", "   ") if count == len(held) else ("├─", "│  ")
            yield from self._branch(inner, f"{rest}{fork} {name}: ", rest + stem)

    def question(self, asked: Asked) -> list[str]:
        """With its options by number."""
        program, rows = self.world.program, []
        for number, option in enumerate(asked.options, 1):
            title = self._title(option) if isinstance(option, Object) else plain(self.option(asked, option))
            rows.append([paint(f"{number:>4}", "name"), title, paint(self.about(asked, option), "faint")])
        doc = self.doc(program.functions[asked.node.name]) or ""
        call = spelled(asked, program, self.names)
        heading = f"{paint(call, 'strong')}  {plain(' '.join(doc.split()))}".rstrip()
        return [
            heading,
            *_cut(iter(columns(rows)), "`answer … with …` gives any"),
            paint(how_to_answer(asked), "faint"),
        ]

    def sheet(self, thing: Object) -> list[str]:
        slot, owner = thing.slot, thing.parent
        place = (
            f" in {self.handle(owner)}.{slot.spec.name if slot.spec else 'statuses'}"
            if slot and owner
            else ""
        )
        state = "" if thing.active else paint(", gone" if thing.gone else ", dormant", "warn")
        props = [self._prop(thing, name) for name in props_of(thing)]
        held = [[plain(name), self._listed(slot.read())] for name, slot in slots_of(thing)]
        rows = [*columns(props, right=[1]), *columns(held)]
        return [self._title(thing) + plain(place) + state, *(f"  {row}" for row in rows)]

    def _listed(self, things: Sequence[Object]) -> str:
        more = [f"and {len(things) - _MOST_LISTED:,} more"] * (len(things) > _MOST_LISTED)
        return ", ".join([*map(self._title, things[:_MOST_LISTED]), *more]) or paint("empty", "faint")

    def _prop(self, thing: Object, name: str) -> list[str]:
        spec, value = thing.kind.props[name], self.world.peek(thing, name)
        kind, figure = spec.node.type, plain(self.figure(thing, name))
        if spec.keeps:
            return [plain(name), str(len(value)), "", "", "", paint("records kept", "faint")]
        if not spec.numeric and width(figure) > 12:
            return [plain(name), "", "", "", "", figure]
        low, high, base = self.ends(thing, name)
        stage = self.stage(thing, name)
        style = ALERT_STYLES[stage.alert] if stage else None
        gauge = span = ""
        if value is not None and low is not None and high is not None:
            gauge, span = (
                _gauge(value - low, high - low, style),
                "..".join(self.brief(e, kind) for e in (low, high)),
            )
        stored = f"stored {self.brief(base, kind)}" if base not in (None, value) else ""
        remark = paint("derived" if spec.derived else stored, "faint")
        return [
            plain(name),
            figure,
            gauge,
            paint(span, "faint"),
            paint(stage.name if stage else "", style),
            remark,
        ]

    def options(self, thing: Object | None, agent: Object | None) -> list[str]:
        """For an object and all that it holds, or for the whole world: each as what to type."""
        things = (x for x in self.world.objects.values() if thing is None or thing in x.lineage())
        rows = list(
            islice((_option(*offer) for x in things for offer in self.offers(x, agent)), _MOST_LINES + 1)
        )
        nothing = f"{self._title(thing) if thing else 'the world'} has no interaction or skill"
        return _cut(iter(columns(rows)), "`:can x` shows a part") or [nothing]


def _option(words: str, objection: str | None, remark: str = "") -> list[str]:
    mark = paint("no", "grave") if objection else paint("yes", "good")
    return [mark, plain(words), plain(objection) if objection else paint(remark, "faint")]


def _gauge(part: int, whole: int, style: Style | None) -> str:
    """It is empty or full only at the very ends."""
    full = _GAUGE if part >= whole else min(_GAUGE - 1, -(-part * _GAUGE // whole))
    return paint("█" * full, style or "name") + paint("·" * (_GAUGE - full), "faint")
