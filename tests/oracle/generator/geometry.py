"""Generated expressions over the pack `grid`. Each thing is a piece, and the board of those that it holds."""

from tests.oracle.generator.dice import filled_in

MAPS = """\
const plan = ["..~.", ".#..", "....", "~.#."]
const fan: [grid.offset] = range_of([".#", "@#", "#."])"""

# Each name in braces is a method that writes such a value.
FIGURES = (
    "distance({point}, {point})",
    "steps_between({tile}, {tile})",
    "{point}.row",
    "rotated({offset}, {facing}).col",
    "seen_from({tile}, {facing}, {tile}).row",
    "toward({point}, {point}, {length}).col",
    "ahead({point}, {offset}, {length}).row",
    "pushed({ground}, {point}, {offset}, 1.5).col",
    'count(tiles_of(extended(range_of(["o#"]), 2), {tile}, {facing}))',
    'count(tiles_with(painted(plan, [mark(tile(0, 1), "#")]), "#"))',
    'count(tiles_with(cropped(turned_map(plan, {facing}), area(0, 1, 2, 3)), "~#"))',
    'count([row for row in draw(plan, [mark({tile}, "x")]) where row > "."])',
    '(3 if glyph_at(plan, {tile}) == "." else 7)',
    "(2 if passable({ground}, {tile}) else 8)",
    "(1 if in_sight({ground}, {point}, {point}) else 6)",
    "(path_cost({ground}, {tile}, {tile}) + count(tile_path({ground}, {tile}, {tile})))",
    "path_length({point}, smooth_path({ground}, {point}, {tile}))",
    "advance({point}, [{point}, {point}], {length}).position.row",
)
PIECES = (
    "pieces_on({board}, {tile})",
    "pieces_in({board}, tiles_of(fan, {tile}, {facing}))",
    "pieces_within({board}, {point}, {length})",
    "pieces_within({board}, {point}, {length})",
)
STEPS = (
    "{point}",
    *["point({part}, {part})"] * 2,
    "toward({own}, {point}, 0.7)",
    "confined(ahead({own}, {offset}, 1), area(0, 0, 3, 3))",
    "advance({own}, smooth_path({ground}, {own}, {tile}), 0.8).position",
)


class Geometry:
    def filled(self, template, scope, **given):
        return filled_in(template, lambda name: given.get(name) or getattr(self, name)(scope))

    def figure(self, scope):
        return self.filled(self.one(*FIGURES), scope)

    def pieces(self, scope):
        return self.filled(self.one(*PIECES), scope)

    def walk(self, scope):
        own = f"{self.one(*scope.things)}.position" if scope.things else self.member(scope, "position")
        return f"{own} = {self.filled(self.one(*STEPS), scope, own=own) if self.maybe(0.93) else 'none'}"

    def board(self, scope):
        return self.one("parent" if scope.me == "thing" else "cast.p1", "cast.p1", self.thing(scope))

    def part(self, scope):
        return f"({self.reading(scope)} mod 4)" if self.maybe(0.4) else self.one(*"0123", "0.5", "1.5", "2.2")

    def length(self, scope):
        return self.one("1", "1.5", "2", "7", self.part(scope))

    def point(self, scope):
        return self.weighted(
            (5 * scope.reads("position"), lambda: self.member(scope, "position")),
            (2, lambda: self.filled("point({part}, {part})", scope)),
            (0.5, lambda: f"centre({self.tile(scope)})"),
        )

    def tile(self, scope):
        return self.weighted(
            (3 * scope.reads("position"), lambda: self.member(scope, "here")),
            (1, lambda: f"tile_of({self.point(scope)})"),
            (2, lambda: f"tile({self.count(0, 3)}, {self.count(0, 3)})"),
        )

    def facing(self, scope):
        return (
            f"grid.direction.{self.one('right', 'up', 'left', 'down')}" if self.maybe(0.7) else "turned(up)"
        )

    def offset(self, scope):
        return self.filled(self.one("forward({facing})", "between({point}, {point})", "offset(1, -1)"), scope)

    def ground(self, scope):
        more = self.one("", ", [{tile}]", ", [{tile}], 4")
        return self.filled(f'terrain(plan, [".": 1, "~": 3]{more})', scope)
