"""What a recording holds."""

from bisect import bisect_right
from fractions import Fraction

import pytest

from hoyle.numbers import MINUTE, ONE, rounded
from hoyle.timeline.recording import Band, Shown, recording_data
from hoyle.timeline.runs import record
from hoyle.timeline.tracks import Tracks, _Track

RULES = """
    event knock(on_door: hut, loud: duration) cancellable
    record row(who: text, owner: hut, wait: duration)
    type hut {
      prop heat = 10 in 0..10 {
        stage cold alert danger { on enter { signal shiver; spawn ice into self } }
        stage warm from 4
      }
      prop steady = 1
      prop spike = 0
      slot inside
      heat -= 1 per tick
      interaction stoke with log takes 2s { require heat < 5 else warm_enough; heat = 10; destroy instrument }
      mutation frozen when heat < 3 {}
    }
    type log {}
    type ice { on spawn { after 1s { become log } } }
    status damp { stacking stack 3 }
    duration skill glow { duration = 1s; trigger manual }
"""


@pytest.fixture
def recorded(load):
    def recorded(body, **more):
        loaded = load(f'{RULES}scenario "s" {{\nlet home = spawn hut\n{body}\n}}')
        recording = record(loaded.model(), loaded.scenarios[0], **more)
        assert recording.result.passed, recording.result.message
        return recording

    return recorded


def told(recording):
    return [(moment.time / ONE, moment.kind, moment.text) for moment in recording.moments]


STORY = """
    let wood = spawn log
    move wood into home
    expect refused { do home.stoke with wood }
    wait 7s
    do home.stoke with wood by home
    wait 3s
"""


def test_the_timeline_is_in_order_with_the_names_that_the_scenario_gave(recorded):
    assert told(recorded(STORY)) == [
        (0, "spawn", "home (hut #1)"),
        (0, "spawn", "wood (log #2)"),
        (0, "move", "wood → home.inside"),
        (0, "refused", "`stoke` on home: warm_enough"),
        (7, "stage", "home.heat: warm → cold"),
        (7, "signal", "shiver from home"),
        (7, "spawn", "ice #3 in home.inside"),
        (8, "mutation", "home gains frozen"),
        (8, "become", "ice #3 → log"),
        (9, "do", "home.stoke with wood by home"),
        (9, "gone", "wood"),
        (9, "stage", "home.heat: cold → warm"),
    ]


def test_a_name_given_in_a_loop_names_nothing(recorded):
    assert recorded("repeat 2 { let wood = spawn log }").objects == {1: "home", 2: "log #2", 3: "log #3"}


def test_a_series_has_the_corners_of_what_moved(recorded):
    jumped, stepped = recorded(STORY), recorded(STORY, step=True)
    [heat] = jumped.series
    assert heat.title == "home.heat"
    assert heat.bands == (Band("cold", None, "danger"), Band("warm", 4 * ONE, "safe"))
    assert [(time / ONE, value / ONE) for time, value in heat.points] == [(0, 10), (9, 1), (9, 10), (12, 7)]
    assert (stepped.series, stepped.moments) == (jumped.series, jumped.moments)


def test_set_up_is_not_part_of_a_course_and_gauges_come_first(recorded):
    body = "home.steady = 5\nhome.heat = 8\nwait 1s\nhome.spike = 1"
    assert [(s.prop, s.values[0] / ONE) for s in recorded(body).series] == [
        ("heat", 8),
        ("spike", 0),
        ("steady", 1),
    ]


def test_statuses_skills_and_events(recorded):
    body = """
        repeat 2 { apply damp to home for 2s }
        activate spawn glow into home
        emit knock(on_door: home, loud: 90s)
        wait 2s
    """
    assert [line for line in told(recorded(body)) if line[1] != "spawn"] == [
        (0, "status", "home gets damp for 2s"),
        (0, "status", "home gets damp (2 stacks) for 2s"),
        (0, "skill", "glow of home starts"),
        (0, "event", "knock(on_door: home, loud: 1min 30s)"),
        (1, "skill", "glow of home ends"),
        (2, "status", "home loses damp"),
    ]


def test_what_is_shown(recorded):
    moment = recorded('wait 1s\nshow "at", now, ["#.", ".#"], [row("ann", home, 2h)], [1]').moments[-1]
    assert (moment.time, moment.text) == (ONE, "at 1s [1]")
    assert moment.shown == (
        Shown((("#.",), (".#",))),
        Shown((("ann", "home", "2h"),), ("who", "owner", "wait")),
    )


SAW = """
    clock 1min
    type tank { prop level = 0 in 0..100 { on max { level = 0 } }; level += 7 per minute }
    scenario "s" { let t = spawn tank; wait 30d }
"""


def only_series(load, text):
    loaded = load(text)
    recording = record(loaded.model(), loaded.scenarios[0])
    [series] = recording.series
    return recording, series


def claims(series, times):
    """The lowest and highest that a series allows at each time."""
    corners, starts = [time for time, _ in series.points], [span.start for span in series.spans]
    for time in times:
        span = series.spans[bisect_right(starts, time) - 1] if starts else None
        at = bisect_right(corners, time) - 1
        start, first = series.points[at]
        if span and span.start <= time <= span.end:
            yield span.low, span.high
        elif start == time:
            yield first, first
        else:
            stop, last = series.points[at + 1]
            yield (first + Fraction((last - first) * (time - start), stop - start),) * 2


def test_a_long_series_has_its_value_at_every_tick(load):
    _, level = only_series(load, SAW)
    minutes = range(30 * 24 * 60 + 1)
    assert list(claims(level, (m * MINUTE for m in minutes))) == [(m % 15 * 7 * ONE,) * 2 for m in minutes]
    assert list(level.outline())[1:4] == [(14 * MINUTE, 98 * ONE), (15 * MINUTE, 98 * ONE), (15 * MINUTE, 0)]


@pytest.mark.parametrize("limit", ["CHART_CORNERS", "CHARTED_CORNERS"])
def test_past_a_limit_busy_times_become_spans_and_the_rest_stays_exact(load, monkeypatch, limit):
    monkeypatch.setattr(f"hoyle.limits.{limit}", 0)
    recording, noise = only_series(
        load,
        """
        type box { prop n = 0 }
        scenario "s" {
          let b = spawn box
          for t in 0..11999 { b.n = 1000 if t == 777 else 5 if t in 5000..7000 else t * t mod 11; wait 1s }
        }
        """,
    )
    truth = [1000 if t == 777 else 5 if 5000 <= t <= 7000 else t * t % 11 for t in range(12000)]
    found = list(claims(noise, range(0, 12000 * ONE, ONE)))
    assert all(low <= value * ONE <= high for value, (low, high) in zip(truth, found, strict=True))
    assert (found[6000], found[3000], found[777][1]) == ((5 * ONE, 5 * ONE), (0, 9 * ONE), 1000 * ONE)
    assert len(noise.points) <= 4000
    assert recording_data(recording)["series"][0]["spans"][0].keys() == {"start", "end", "low", "high"}


def test_rounding_makes_no_corner_and_a_slow_bend_is_not_lost():
    line, bend = _Track(None, Tracks()), _Track(None, Tracks())
    for tick in range(3000):
        line.add(tick, rounded(tick * ONE, 7))
        bend.add(tick, tick * tick // 2)
    assert len(line.points) == 2
    assert len(bend.points) > 100


def test_a_rate_moves_from_tick_to_tick_after_a_wait_that_ends_between_two(recorded):
    [heat] = recorded("wait 0.5s\nwait 4.5s").series
    assert list(claims(heat, range(0, 6 * ONE, ONE))) == [((10 - t) * ONE,) * 2 for t in range(6)]


def test_no_limit_on_objects_loses_or_straightens_one_with_a_name(recorded, monkeypatch):
    monkeypatch.setattr("hoyle.limits.CHARTED_OBJECTS", 3)
    monkeypatch.setattr("hoyle.limits.CHARTED_PROPS", 0)
    recording = recorded("repeat 5 { spawn log }\nlet far = spawn hut\nwait 20s")
    [heat] = [series for series in recording.series if series.owner == "far"]
    assert heat.points == ((0, 10 * ONE), (10 * ONE, 0), (20 * ONE, 0))


def test_past_the_limit_moments_are_only_counted(recorded, monkeypatch):
    monkeypatch.setattr("hoyle.limits.MOMENTS", 5)
    recording = recorded("repeat 10 { signal ping }")
    assert (len(recording.moments), recording.unrecorded) == (5, 6)
