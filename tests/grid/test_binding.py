"""The pack `grid`: its formulas in the language, and the index that follows pieces."""

import pytest

BOARD = """
use grid
type board {
  slot things accepts any
  slot more accepts any
  dormant slot box accepts any
}
type pawn: piece { prop light = 0 }
type rock: piece { prop light = 0 }
type ghost { prop position: point = point(0, 0) }
type lamp: piece {
  prop radius = 1.5
  for other in pieces_within(parent, position, radius) { modify other.light += 1 }
}
type trap: piece {
  derived victims = [p for p in pieces_on(parent, here) where p != self]
  when count(victims) > 0 { signal sprung }
}
status blinked { modify parent.position = point(7, 7) }
"""


def scenario(body):
    return BOARD + 'scenario "it" {\nlet b = spawn board\n' + body + "\n}"


@pytest.mark.parametrize(
    "claim",
    [
        "tile_of(point(0.6, 2.5)) == tile(1, 2) and centre(tile(1, 2)) == point(1, 2)",
        "distance(point(0, 0), point(3, 4)) == 5 and steps_between(tile(0, 0), tile(3, 4)) == 4",
        "between(point(1, 1), point(3, 0)) == offset(2, -1) and forward(down) == offset(-1, 0)",
        "shifted(tile(5, 5), offset(1, 2), up) == tile(7, 4)",
        "seen_from(tile(5, 5), up, tile(7, 4)) == offset(1, 2)",
        "[turned(up), opposite(up), mirrored(up), mirrored(left)] == [left, down, up, right]",
        "inside(area(0, 0, 2, 2), tile(2, 0)) and not inside(area(0, 0, 2, 2), tile(3, 0))",
        "confined(point(-1, 1.5), area(0, 0, 2, 2)) == point(0, 1.5)",
        'tiles_of(extended(range_of(["o#"]), 1), tile(0, 0), left) == [tile(0, -1), tile(0, -2)]',
        'glyph_at(["ab"], tile(0, 1)) == "b" and tiles_with(["ab"], "a") == [tile(0, 0)]',
        'draw(turned_map(cropped(["abc"], area(0, 0, 0, 1)), left), [mark(tile(0, 0), "x")]) == ["x a"]',
        'path_cost(terrain(["..."], [".": 2]), tile(0, 0), tile(0, 2)) == 4',
        'tile_path(terrain(["..."], [".": 1], [tile(0, 1)]), tile(0, 0), tile(0, 2)) == none',
        "advance(point(0, 0), [point(0, 2)], 0.5) == progress(point(0, 0.5), [point(0, 2)])",
        "toward(point(0, 0), point(0, 1), 2) == point(0, 1) and ahead(point(0, 0), offset(0, 1), 2).col == 2",
        'pushed(terrain(["..#"], [".": 1]), point(0, 0), forward(right), 9) == point(0, 1.4)',
        "distance(none, point(0, 0)) == none and distance(point(none, 0), point(0, 0)) == none",
        "path_length(point(0, 0), [none]) == none and pieces_within(b, point(none, 0), 1) == none",
    ],
)
def test_formulas(passes, claim):
    passes(scenario(f"expect {claim}"))


def test_pieces_come_oldest_first_from_every_waking_slot(passes):
    passes(
        scenario("""
        let old = spawn pawn(position: point(0, 1)) into b.more
        let young = spawn rock(position: point(0.2, 0)) into b.things
        spawn pawn(position: point(0, 0)) into b.box
        spawn ghost into b
        spawn pawn into b
        expect pieces_in(b, [tile(0, 0), tile(0, 1), tile(0, 0)]) == [old, young]
        expect pieces_within(b, point(0, 0), 0.5) == [young]
        expect pieces_within(b, point(0, 0), 1000) == [old, young]
        """)
    )


@pytest.mark.parametrize("radius", [1.5, 20])
def test_an_aura_follows_both_ends(passes, radius):
    passes(
        scenario(f"""
        let glow = spawn lamp(position: point(0, 0), radius: {radius}) into b
        let p = spawn pawn(position: point(0, 90)) into b
        expect p.light == 0
        p.position = point(0, {radius} - 0.1)
        expect p.light == 1
        p.position = point(0.1, {radius})
        expect p.light == 0
        glow.position = point(0.1, 0)
        expect p.light == 1
        p.position = none
        expect p.light == 0
        """)
    )


def test_the_index_follows_every_way_of_coming_and_going(passes):
    passes(
        scenario("""
        let other = spawn board
        let snare = spawn trap(position: point(7, 7)) into b
        let p = spawn pawn(position: point(7, 7)) into b
        for away in [1, 2, 3, 4] {
          expect snare.victims == [p] and signals(sprung) == away
          if away == 1 { move p into other }
          if away == 2 { move p into b.box }
          if away == 3 { become ghost for p }
          if away == 4 { p.position = point(0, 0) }
          expect snare.victims == []
          move p into b.more
          become rock for p
          if away == 4 { apply blinked to p for 1s }
        }
        expect snare.victims == [p]
        wait 1s
        expect snare.victims == [] and pieces_on(b, tile(0, 0)) == [p]
        move b into other
        p.position = point(7, 7)
        expect snare.victims == [p]
        destroy p
        expect snare.victims == []
        destroy b
        expect pieces_on(b, tile(7, 7)) == [] and pieces_on(other, tile(7, 7)) == [snare]
        """)
    )


def test_the_index_follows_moves_within_a_tile_and_onto_its_edges(passes):
    passes(
        scenario("""
        let p = spawn pawn into b
        for spot in [
          point(1, 1), point(1.4, 0.6), point(1.5, 1), point(1, 1), point(0.5, 1), point(1, 1), point(1, 1.5),
          point(1, 1), point(1, 0.5), point(1, 1), none, point(1, 1.1), point(1, none), point(1, 1.2)
        ] {
          p.position = spot
          expect pieces_on(b, tile(1, 1)) == ([p] if tile_of(spot) == tile(1, 1) else [])
          if tile_of(spot) != none { expect pieces_within(b, spot, 0) == [p] }
        }
        apply blinked to p
        expect pieces_on(b, tile(7, 7)) == [p]
        remove blinked from p
        p.position = point(1, 1.3)
        expect pieces_on(b, tile(7, 7)) == [] and pieces_on(b, tile(1, 1)) == [p]
        """)
    )


def test_a_mistake_is_told_on_the_authors_line(outcomes):
    (outcome,) = outcomes('use grid\nscenario "it" {\n  let rows = ["##"]\n  show range_of(rows)\n}')
    assert "needs one `@`" in outcome.message
    assert (outcome.place.file, outcome.place.line) == ("test.hoyle", 4)


def test_a_program_without_the_pack_keeps_the_names(passes, diagnose):
    passes('formula distance(a: number) = a\ntype tile {}\nscenario "it" { expect distance(1) == 1 }')
    assert diagnose("formula f() -> number = builtin")


def test_cached_answers_match_fresh_ones_over_a_random_history(passes):
    passes(
        BOARD
        + """
        type eye: piece {
          prop spots: [point] = []
          prop radius = choose([-1, 0, 1, 2.5, 9])
          derived seen = [pieces_within(parent, spot, radius) for spot in spots + [position]]
          derived beside = pieces_in(parent, tiles_of(range_of(["#o#"]), here))
        }
        action somewhere() -> point { return point(random_int(-6, 6) / 2, random_int(-6, 6) / 2) }
        scenario "it" {
          let b = spawn board
          repeat 400 {
            let p = choose(b.things)
            pick {
              1 => { spawn eye(position: somewhere()) into b }
              0.7 => { destroy p }
              5 => { p.position = somewhere() }
              1 => { apply blinked to p }
              3 => { for each in b.things { remove blinked from each } }
              2 => { repeat random_int(1, 6) { p.spots += [somewhere()] } }
              1 => { p.spots = [] }
            }
            for e in b.things {
              expect e.seen == [
                [o for o in b.things where distance(o.position, spot) <= e.radius]
                for spot in e.spots + [e.position]
              ]
              expect e.beside == [
                o for o in b.things where o.here.row == e.here.row and abs(o.here.col - e.here.col) == 1
              ]
            }
          }
        }
        """
    )


def test_work_on_maps_counts_toward_the_limit(outcomes):
    rows = 'const wide = ["' + "." * 250 + '" for row in 1..250]\n'
    loop = "repeat 1000 { let part = cropped(wide, area(0, 0, 9, 9)) }"
    (outcome,) = outcomes("use grid\n" + rows + "action crop() { " + loop + ' }\nscenario "it" { crop() }')
    assert "limit" in outcome.message
