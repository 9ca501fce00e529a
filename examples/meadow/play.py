"""Eight seconds in real time. Each frame writes where the sheep are, and reads only what has changed."""

import sys
import time
from pathlib import Path

import hoyle

rules = hoyle.load(Path(__file__).with_name("meadow.hoyle"))
rules.prepare()
world = rules.world()
flock = {world.spawn("sheep"): pace for pace in (30, 15, 8)}
feed = world.watch("grazing", "shaggy")

began = time.monotonic()
while world.now < 8:
    with world.batch():
        for sheep, pace in flock.items():
            sheep["x"] = min(25, pace * world.now)
    world.advance("1 tick")

    for sheep, prop, _, now in feed.changes():
        print(f"{world.now:4.1f}s  {sheep} is {'now' if now else 'no longer'} {prop}")
        if prop == "shaggy" and now:
            world.start(sheep, "shear")

    if "--fast" not in sys.argv:
        time.sleep(max(0, began + world.now - time.monotonic()))
