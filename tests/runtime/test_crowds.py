"""The work that a newcomer costs does not grow with the crowd that it joins."""

import pytest

import hoyle

RULES = hoyle.load_texts(
    {
        "crowds.hoyle": """
        type hall {
          slot floor capacity 1e9 of weight
          prop heat = 0
          for guest in floor { modify guest.cheer += 1; guest.thirst += 1 per second }
        }
        type dancer { prop cheer = 0; prop thirst = 0; prop weight = 1; when cheer > 0 { parent.heat += 1 } }
        status gale { prop force = 0; stacking strongest force; modify parent.heat += force }
        status ember { stacking independent 1_000_000; modify parent.heat += 1 }
        action dancers(it: hall, n: number) { repeat n { spawn dancer into it; settle } }
        action gales(it: hall, n: number) { for i in 1..n { apply gale(force: i) to it; settle } }
        action embers(it: hall, n: number) { repeat n { apply ember to it; settle } }
        """
    }
)


@pytest.mark.parametrize("crowd", ["dancers", "gales", "embers"])
def test_a_crowd_fits_a_budget_in_proportion(crowd, monkeypatch):
    monkeypatch.setattr("hoyle.limits.WORK", 25 * 2_000)
    world = RULES.world()
    hall = world.spawn("hall")
    world.call(crowd, hall, 2_000)
    assert (hall["heat"], world.errors) == (2_000, [])
