"""The game that CI freezes with PyInstaller. It uses a pack, in text and in YAML."""

import sys

import hoyle

rules = hoyle.load_texts({"a.hoyle": "use injuries\ntype 樽 { prop 水 = 1; 水 += 1 per tick }"})
rules.prepare()
world = rules.world(seed=1)
barrel = world.spawn("樽")
world.advance("3 ticks")
assert "is 4" in str(world.why(barrel, "水"))
assert rules.restore(world.save()).save() == world.save()
assert "lark" not in sys.modules
print(f"A frozen game runs, with {len(rules.types())} types.")
