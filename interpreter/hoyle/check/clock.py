"""Settles the length of a tick."""

from hoyle import ir, numbers
from hoyle.bundle import Mod
from hoyle.check.analysis import Analysis, Unit
from hoyle.check.folding import fold
from hoyle.check.scope import Scope, fixed
from hoyle.diagnostics import Note, Place
from hoyle.syntax import nodes


def tick_length(cx: Scope, place: Place) -> int:
    if cx.an.clock is None:
        cx.out.error(
            "bad-clock", "the clock cannot be given in ticks", place, "use a unit such as `s` or `min`"
        )
    return cx.an.clock or numbers.SECOND


def period_length(cx: Scope, period: str, place: Place) -> int:
    return tick_length(cx, place) if period == "tick" else numbers.PERIODS[period]


def settle_clock(an: Analysis) -> int:
    """The program's own clock, or else that of its packs, or else one second."""
    clocks = []
    for module in an.names.modules:
        for node in module.declarations:
            if isinstance(node, nodes.Clock):
                cx = Scope(an, Unit(an.out, None), module, mode=fixed("the clock"))
                if length := _length(cx, node):
                    clocks.append((module, node, length))
                an.keep(cx.out)
    of_mods = [each for each in clocks if type(each[0].pack) is Mod]
    clocks = [each for each in clocks if each not in of_mods]
    packs = {module.pack for module, _, _ in clocks}
    standing = [c for c in clocks if not any(an.names.builds_on(pack, c[0].pack) for pack in packs)]
    seen = set()
    for module, node, length in standing:
        first_module, first, first_length = standing[0]
        if module.pack != first_module.pack and length != first_length:
            message = f"the packs {first_module.pack} and {module.pack} have different clocks"
            place = _last_use(an, {first_module.pack, module.pack}) or node.place
            notes = [
                Note(f"the clock of {one.pack} is {numbers.show_duration(tick)}", clock.place)
                for one, clock, tick in (standing[0], (module, node, length))
            ]
            an.out.error("two-clocks", message, place, "give the program a `clock` of its own", *notes)
        elif length != first_length or module.file in seen:
            message = "a program has one clock, and this is a second"
            note = Note(f"the other clock is here: {numbers.show_duration(first_length)}", first.place)
            an.out.error(
                "two-clocks", message, node.place, f"the other is at {first.place}; remove one", note
            )
        seen.add(module.file)
    tick = standing[0][2] if standing else numbers.SECOND
    for node in (node for _, node, length in of_mods if length != tick):
        message = f"a mod cannot change the game's clock, which is {numbers.show_duration(tick)}"
        an.out.error("two-clocks", message, node.place, "remove this line")
    return tick


def _last_use(an: Analysis, packs: set[str | None]) -> Place | None:
    """The program's last `use` of one of the packs: a line that its author can act on."""
    places = [
        node.place
        for module in an.names.modules
        if module.pack is None
        for node in module.declarations
        if isinstance(node, nodes.Use) and not node.is_path and node.target in packs
    ]
    return places[-1] if places else None


def _length(cx: Scope, node: nodes.Clock) -> int | None:
    value = cx.value(
        node.value, ir.NUMBER if node.per else ir.DURATION, "a count of ticks" if node.per else "the clock"
    )
    top, bottom = fold(cx.an, value), numbers.ONE
    if top is None:
        if not cx.out.diagnostics and value.type is not ir.UNKNOWN:
            cx.out.error(
                "bad-clock", "the clock cannot be worked out", value.place, "write it as in `clock 1s`"
            )
        return None
    if node.per:
        top, bottom = period_length(cx, node.per, node.place), top
    elif isinstance(value, ir.Binary) and value.op == "/":
        top, bottom = fold(cx.an, value.left), fold(cx.an, value.right)
    if top * bottom <= 0:
        cx.out.error("bad-clock", "the clock's tick must be longer than 0s", value.place)
        return None
    length, rest = divmod(int(top) * numbers.ONE, int(bottom))
    if rest:
        message = "this clock's tick is not a whole number of steps, so time would drift"
        help = "use a count made of 2s, 3s and 5s, such as 10, 24, 30 or 60"
        cx.out.error("bad-clock", message, value.place, help)
        return None
    return length
