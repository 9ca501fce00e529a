"""Series as drawings."""

from click import unstyle
from hypothesis import given, settings
from hypothesis import strategies as st

from hoyle.numbers import HOUR, LARGEST, ONE
from hoyle.output.terminal import width
from hoyle.timeline.charts import render_charts
from hoyle.timeline.recording import Band, Series, Span

BANDS = (Band("low", None, "danger"), Band("high", 50 * ONE, "safe"), Band("never", 500 * ONE, "safe"))
FALLING = Series(1, "ann", "air", False, BANDS, ((0, 100 * ONE), (4 * HOUR, 0)))


def drawn(series, end, columns=60, **more):
    return [unstyle(line) for line in render_charts(series, end, columns, **more)][1:]


def dots(row):
    return [at for at, character in enumerate(row) if "\u2800" < character <= "\u28ff"]


def test_a_chart_has_its_scale_stages_and_times():
    title, *rows, axis, times = drawn([FALLING], 4 * HOUR)
    assert title == "ann.air  100 → 0"
    assert (rows[0][:7], rows[-1][:7]) == ("  100 ┤", "    0 ┤")
    assert [row.partition("┈ ")[2] for row in rows] == ["", "", "high ≥ 50", "", ""]
    starts = [dots(row)[0] for row in rows]
    assert starts == sorted(set(starts))
    assert (starts[0], dots(rows[-1])[-1]) == (7, len(axis) - 1)
    assert times.split()[:4] == ["0", "1h", "2h", "3h"]
    assert axis[times.index("2h")] == "┬"


def test_a_chart_grows_to_part_stages_that_are_close():
    bands = tuple(Band(f"s{start}", start * ONE, "safe") for start in (40, 55))
    text = "\n".join(drawn([FALLING._replace(bands=bands)], 4 * HOUR))
    assert text.index("s55 ≥ 55") < text.index("s40 ≥ 40")


def test_one_prop_of_two_objects_shares_a_scale():
    twin = FALLING._replace(owner="bob", points=((0, 0), (HOUR, 10 * ONE)))
    lines = drawn([FALLING, FALLING._replace(prop="luck"), twin], 4 * HOUR)
    assert [line.split()[0] for line in lines if "→" in line] == ["ann.air", "bob.air", "ann.luck"]
    assert lines[lines.index("bob.air  0 → 10") + 1].startswith("  100 ┤")


def test_nothing_is_drawn_where_there_was_no_value():
    gapped = FALLING._replace(points=((0, 0), (HOUR, ONE), (HOUR, None), (3 * HOUR, None), (3 * HOUR, 0)))
    _, *rows, _, times = drawn([gapped], 4 * HOUR)
    assert not any(times.index("2h") in dots(row) for row in rows)


def test_a_span_is_drawn_from_its_lowest_to_its_highest():
    busy = FALLING._replace(points=((0, ONE), (0, None), (HOUR, ONE)), spans=(Span(0, ONE, 0, 9 * ONE),))
    title, *rows, _, _, note = drawn([busy], HOUR)
    assert title == "ann.air  1 → 1, lowest 0, highest 9"
    assert all(dots(row)[0] == 5 for row in rows)
    assert "lowest and highest" in note


def test_a_line_has_the_colour_of_the_stage_that_it_is_in():
    _, _, top, *_, bottom, _, _ = render_charts([FALLING], 4 * HOUR, 60)
    assert ["\x1b[31m" in row for row in (top, bottom)] == [False, True]


def test_figures_tell_close_ends_apart_and_vast_ones_have_an_exponent():
    close = FALLING._replace(points=((0, 5 * ONE), (HOUR, 5 * ONE + ONE // 1000)))
    assert drawn([close], HOUR)[0] == "ann.air  5 → 5.001"
    vast = FALLING._replace(points=((0, 0), (10**300 * ONE, 125 * 10**297 * ONE)))
    title, *_, times = drawn([vast], 10**300 * ONE)
    assert (title, times.split()[:2]) == ("ann.air  0 → 1.25e299", ["0", "5e294d"])


def test_many_series_are_cut_short():
    lines = drawn([FALLING] * 30, 4 * HOUR)
    assert sum("└" in line for line in lines) == 6
    assert lines[-1].startswith("10 more moved")
    assert sum("└" in line for line in drawn([FALLING] * 30, 4 * HOUR, everything=True)) == 30


def test_with_no_time_there_is_only_the_course():
    assert drawn([FALLING._replace(points=((0, ONE), (0, 9 * ONE), (0, 2 * ONE)))], 0) == [
        "ann.air  1 → 2, highest 9"
    ]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(1, LARGEST), st.lists(st.integers(-LARGEST, LARGEST), min_size=2, max_size=6, unique=True))
def test_any_chart_fits_its_width(end, values):
    points = tuple((end * n // len(values), value) for n, value in enumerate(values))
    assert max(map(width, drawn([FALLING._replace(points=points)], end, 80)[1:])) <= 80
