"""What waits costs nothing: the clock visits only the ticks on which something happens."""

import gc

import pytest

import hoyle
from hoyle.runtime.chance import Chance
from hoyle.runtime.reactive.agenda import NEVER, Agenda
from hoyle.runtime.time import clock

RULES = """
clock 30 per second
type hero {
  prop health = 100_000 in 0..100_000 { stage hurt; stage well from 99_000 { on exit { signal hurt } } }
  prop power = 1
  prop food = 0 in 0..10
  prop fat = 0
  derived vigour = min(health * 0.5, 49_900) + power
  slot skills
  when vigour < 49_000 { signal weak }
  transfer 1 from food to fat per tick
  on tick when health < 10 { signal dying }
}
status poisoned { parent.health -= 1 per second }
duration skill slow_burn {
  cost = 3600
  duration = 1h
  gain 1 per second
  trigger when ready
  passive when active { boost parent.power by 50% }
}
"""


@pytest.fixture
def ticks(monkeypatch):
    visited, tick = [], clock._tick
    monkeypatch.setattr(clock, "_tick", lambda world, number: (visited.append(number), tick(world, number)))
    return visited


def test_an_hour_of_status_and_of_charging_takes_a_few_ticks(ticks):
    world = hoyle.load_texts({"a.hoyle": RULES}).world()
    hero = world.spawn("hero")
    skill = world.spawn("slow_burn", into=hero)
    world.apply("poisoned", hero, duration="1h")
    world.advance("2h 30min")
    assert (hero["health"], skill["activations"], skill["points"]) == (96_400, 1, 1800)
    assert (world.signals("hurt"), world.signals("weak")) == (1, 1)
    assert len(ticks) < 12


def test_step_visits_every_tick(ticks, outcomes):
    outcomes('scenario "s" { wait 10s }', step=True)
    assert ticks == list(range(1, 11))


def test_objects_that_come_and_go_leave_nothing_behind():
    """Each spark is some twenty parts, so two thousand that stayed would show."""
    rules = """
    singleton type sky {
      prop wind = 1
      prop age = 0
      slot air
      age += 1 per tick
      every 1s { spawn spark into air }
    }
    status glow { modify parent.heat += now / 1d }
    type spark {
      prop heat = 5_000_000 in 0..9_000_000 { stage dim; stage hot from 9 { on exit { signal dim } } }
      heat -= sky.wind per tick
      modify parent.age += 1
      on spawn { apply glow to self for 9d; after 9d { signal late }; after 3s { destroy self } }
    }
    """
    world = hoyle.load_texts({"a.hoyle": rules}).world()
    world.spawn("sky")
    sizes = []
    for _ in range(3):
        world.advance(1_000)
        gc.collect()
        sizes.append(sum(str(type(each).__module__).startswith("hoyle.runtime") for each in gc.get_objects()))
    assert not world.errors
    assert sizes[2] < sizes[0] + 1_000


def test_the_generator_is_splitmix64():
    chance = Chance(1234567)
    assert [chance.bits() for _ in range(3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]


def test_an_agenda_keeps_one_booking_for_each_thing():
    agenda = Agenda()
    for time in range(1_000, 0, -1):
        agenda.book("moved", time + 5)
    agenda.book("early", 2)
    agenda.book("cancelled", 1)
    agenda.book("cancelled", NEVER)
    assert (agenda.first(), agenda.take(5), agenda.take(6), agenda.first()) == (
        2,
        ["early"],
        ["moved"],
        NEVER,
    )
