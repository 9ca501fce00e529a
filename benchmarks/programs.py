"""Writes programs of any length, in files of about 250 lines, in the manner of a survival game's content."""

from pathlib import Path

BASE_CODEX = """\
traits:
  carried:
    tags: [item]
    props:
      weight: {value: 100}
      volume: {value: 100}
object_defs:
  survivor:
    slots:
      hand: {cell: {accept: {tag: item}}, cell_count: 6}
    props:
      satiety:
        value: 300
        range: {min: 0, max: 1000}
        stages:
          - {name: hungry, alert: caution}
          - {name: full, min: 900}
      cheer: {value: 0}
  knife:
    traits: [carried]
    tags: [blade]
"""

FOOD = """\
  # Keeps for a while, and can be cut in two.
  food_{n}:
    traits: [carried]
    props:
      weight: {{value: {n}}}
      freshness:
        value: 96
        range: {{min: 0, max: 96}}
        stages:
          - {{name: rotten, alert: danger}}
          - name: fresh
            min: 48
            passives:
              - modify: {{parent: {{cheer: 1}}}}
        passives:
          - conditions: [{{in_slot: hand}}]
            add:
              self:
                freshness: -0.5
        on_min:
          destroy: self
    actions:
      eat:
        conditions:
          - reason: too_full
            not: {{subject: actor, prop: satiety, in_stage: full}}
        duration: 15
        add:
          actor:
            satiety: {n}
        destroy: self
    combinations:
      cut:
        with: {{tag: blade}}
        duration: 5
        pick:
          - weight: {{prop: freshness}}
            spawn: {{object: food_{before}, count: 2}}
          - weight: 10
            signal: spoiled
        destroy: self
"""

BASE_RULES = """\
trait tool { prop wear = 0 in 0..100 }

type worker {
  prop skill_level = 1
  prop output = 0
  slot belt accepts tool
}
"""

TOOL = """
## Wears with use, and helps less as it does.
type tool_{n}: tool {{
  prop edge = {n} in 0..100_000 {{
    stage blunt alert caution
    stage keen from 50 {{ boost parent.output by 10% }}
  }}
  derived worth = edge * (1 - wear / 100)

  passive carried when self in parent.belt {{
    modify parent.output += worth
    wear += 0.5 per hour
  }}

  interaction sharpen takes 15min {{
    require wear < 90 else worn_out
    edge += 5 * (agent.skill_level ?? 1)
    if chance(5%) {{ spawn tool_{before} }}
  }}
}}
"""


def _write(folder: Path, lines: int, suffix: str, base: str, head: str, entry: str) -> None:
    (folder / f"base{suffix}").write_text(base, "utf-8")
    size = entry.count("\n")
    count, each = -(-lines // size), 250 // size
    for first in range(0, count, each):
        entries = (entry.format(n=n, before=max(0, n - 1)) for n in range(first, min(first + each, count)))
        (folder / f"part_{first // each}{suffix}").write_text(head + "".join(entries), "utf-8")


def write_codex(folder: Path, lines: int) -> None:
    _write(folder, lines, ".yaml", BASE_CODEX, "object_defs:\n", FOOD)


def write_rules(folder: Path, lines: int) -> None:
    _write(folder, lines, ".hoyle", BASE_RULES, "", TOOL)
