"""Times ten times as many things under one aura, in one slot or on one holder, against ten runs of the fewer.

python benchmarks/crowds.py
"""

from speed import race

import hoyle

RULES = """
type hall {
  slot floor
  prop heat = 0
  for guest in floor where guest is dancer { modify guest.cheer += 1; guest.thirst += 1 per second }
}
type dancer { prop cheer = 0; prop thirst = 0; when cheer > 0 { signal cheered } }
type barge { slot hold capacity 1e9 of weight }
type crate { prop weight = 2 }
status gale { prop force = 0; stacking strongest force; modify parent.heat -= force }
status ember { stacking independent 1_000_000; modify parent.heat += 1 }

action aura(n: number) { let it = spawn hall; repeat n { spawn dancer into it; settle } }
action capacity(n: number) { let it = spawn barge; for i in 1..n { spawn crate(weight: i) into it } }
action strongest(n: number) {
  let it = spawn hall
  for i in 1..n { apply gale(force: i * 7 mod 1009) to it for (1 + i mod 50) * 1s; settle }
}
action independent(n: number) {
  let it = spawn hall
  for i in 1..n { apply ember to it for (1 + i mod 50) * 1s; settle }
}
"""
CROWDS = {
    "aura": "under one aura",
    "capacity": "in a slot with a `capacity`",
    "strongest": "as `strongest` statuses",
    "independent": "as `independent` statuses",
}


def play(rules, crowd, count):
    world = rules.world()
    world.call(crowd, count)
    world.advance("1min")
    if world.errors:
        raise SystemExit(str(world.errors[0]))


def growth(rules, crowd, rounds=3):
    def ten_small():
        for _ in range(10):
            play(rules, crowd, 2_000)

    ratio, times = race(lambda: play(rules, crowd, 20_000), ten_small, rounds)
    return 10 * ratio, times


if __name__ == "__main__":
    rules = hoyle.load_texts({"crowds.hoyle": RULES})
    for crowd, words in CROWDS.items():
        ratio, times = growth(rules, crowd)
        print(f"20,000 things {words} take {ratio:.1f}× the time of 2,000 ({times})", flush=True)
