"""Maps and ranges written as glyphs."""

import pytest

from hoyle.grid.geometry import GridError
from hoyle.grid.maps import cropped, draw, glyph_at, painted, tiles_with, turned_map
from hoyle.grid.ranges import extended, range_of, tiles_of
from hoyle.numbers import ONE
from tests.grid.helpers import at, plain

MAP = ("abc", "def")


def test_row_zero_is_the_bottom():
    assert [glyph_at(MAP, at(*tile)) for tile in [(0, 0), (1, 2), (2, 0), (0, -1), (0, 3)]] == [
        "d",
        "c",
        None,
        None,
        None,
    ]
    assert plain(tiles_with(MAP, "fa")) == [(1, 0), (0, 2)]


def test_cropping_keeps_coordinates():
    assert cropped(MAP, at(0, 1) + at(0, 1)) == ("", " e")
    assert cropped(MAP, at(-5, -5) + at(9, 9)) == MAP
    assert cropped(MAP, at(0, -5) + at(1, -3)) == ("", "")


def test_a_map_turns_as_offsets_do():
    assert turned_map(MAP, "right") == MAP
    assert turned_map(MAP, "up") == ("cf", "be", "ad")
    assert turned_map(MAP, "left") == ("fed", "cba")
    assert turned_map(("a", "de"), "down") == ("da", "e ")


def test_later_marks_cover_earlier_ones():
    marks = [(at(0, 0), "1"), (at(0, 0), "2"), (at(7, 7), "x"), (None, "x")]
    assert draw(MAP, marks) == ("a b c", "2 e f")


def test_a_drawing_makes_room_for_long_marks_and_drops_margins():
    assert draw(("", "  ab", "  cd"), [(at(1, 2), "12")]) == ("12 b", "c  d")
    assert draw(("ab",), [], 3 * ONE) == ("a   b",)
    assert draw((), []) == ()


def test_a_range_is_read_around_its_owner():
    assert plain(range_of(("#.", "@#"))) == [(1, 0), (0, 0), (0, 1)]
    assert plain(range_of(("#o#",))) == [(0, -1), (0, 1)]


@pytest.mark.parametrize(("picture", "cause"), [("##", "has 0"), ("@o", "has 2"), ("@x", "not `x`")])
def test_a_bad_picture_is_explained(picture, cause):
    with pytest.raises(GridError, match=cause):
        range_of((picture,))


def test_a_range_extends_forward_before_it_turns():
    longer = extended(range_of(("#.", "@#")), ONE)
    assert plain(longer) == [(1, 0), (0, 0), (0, 1), (1, 1), (0, 2)]
    assert plain(tiles_of(longer, at(5, 5), "up")) == [(5, 4), (5, 5), (6, 5), (6, 4), (7, 5)]
    assert extended(longer, -ONE) == longer


def test_sizes_have_a_limit():
    with pytest.raises(GridError, match="a range passed the limit"):
        extended(range_of(("@",)), 10**9 * ONE)
    with pytest.raises(GridError, match="a map passed the limit"):
        tiles_with(("." * 1000,) * 1000, ".")


def test_painting_changes_only_tiles_of_the_map():
    marks = [(at(0, 0), "x"), (at(0, 0), "yz"), (at(1, 0), "x"), (at(5, 5), "x"), (None, "x"), (at(0, 1), "")]
    assert painted((" b", "de"), marks) == (" b", "ye")
