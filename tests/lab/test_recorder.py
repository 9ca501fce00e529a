"""What a recording holds."""

import pytest

from hoyle.lab.recorder import record
from hoyle.lab.recording import Band, Shown
from hoyle.numbers import ONE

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
        recording = record(loaded.engine(), loaded.scenarios[0], **more)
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


def test_a_long_series_is_thinned_but_keeps_its_spikes(recorded):
    body = "for n in 1..3000 { home.spike = 1000 if n == 777 else n mod 2; wait 1s }"
    [spike] = [series for series in recorded(body).series if series.prop == "spike"]
    assert len(spike.points) <= 4000
    assert max(spike.values) == 1000 * ONE


def test_past_the_limit_moments_are_only_counted(recorded, monkeypatch):
    monkeypatch.setattr("hoyle.limits.MOMENTS", 5)
    recording = recorded("repeat 10 { signal ping }")
    assert (len(recording.moments), recording.unrecorded) == (5, 6)
