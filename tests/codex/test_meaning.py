"""What lowered rules do when they run."""

import pytest

from hoyle.numbers import ONE
from tests.codex.helpers import MILL


@pytest.fixture
def runs(passes):
    """`runs(codex, statements, declarations)`: the statements pass as a scenario."""
    return lambda codex, steps, text="": passes(
        f'{text}\nscenario "s" {{\n{steps}\n}}', files={"a.yaml": codex}
    )


def test_the_mill(passes):
    assert len(passes(files={path.name: path.read_text("utf-8") for path in MILL.iterdir()})) == 12


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("{prop: p, gt: 1, lte: 2}", True),
        ("{prop: p, gt: 1, lt: 2}", False),
        ("{prop: p, neq: 1}", True),
        ("{prop: p, not_in: [1, 3]}", True),
        ("{prop: p, in: [1, 2]}", True),
        ("{prop: flag, eq: true}", True),
        ("{prop: mood, neq: none}", False),
        ("{prop: p, eq: {subject: parent, prop: top}}", True),
        ("{prop: mood, eq: {subject: parent, prop: air}}", True),
        ("{prop: mood, eq: {prop: air}}", False),
        ("{prop: p, lt: flag + 2}", True),
        ("{prop: nowhere, neq: 1}", False),
        ("{prop: nowhere, not_in: [wet]}", False),
        ("{prop: top, neq: 1}", False),
        ("{not: {prop: top, neq: 1}}", True),
        ("{prop: p, neq: {prop: top}}", False),
        ("{prop: top, eq: {subject: actor, prop: top}}", False),
        ("{subject: actor, prop: p, neq: 1}", False),
        ("{subject: ancestor, prop: top, eq: 2}", True),
        ("{prop: p, in_stage_or_above: low}", True),
        ("{prop: p, in_stage: low}", False),
        ("{in_slot: inside}", True),
        ("{subject: parent, in_slot: inside}", False),
        ("{subject: actor, in_slot: inside}", False),
        ("{subject: parent, slot: inside, matches: {object: a}}", True),
        ("{slot: inside, matches: {object: a}}", False),
        ("{subject: parent, matches: {object: box}}", True),
        ("{matches: {tag: nothing_has_it}}", False),
        ("{all: []}", True),
        ("{any: []}", False),
        ("p == 2 and parent is box", True),
        ("{test: p > 2}", False),
    ],
)
def test_conditions(runs, condition, holds):
    codex = f"""
    object_defs:
      box: {{slots: {{inside: {{}}}}, props: {{top: {{value: 2}}, air: {{value: none}}}}}}
      a:
        props:
          p: {{value: 2, stages: [{{name: low}}, {{name: high, min: 2}}]}}
          flag: {{value: true}}
          mood: {{value: none}}
        actions: {{go: {{conditions: [{condition}]}}}}
    """
    outcome = "none" if holds else "unmet"
    runs(codex, f"let b = spawn box; let x = spawn a into b; let why = try do x.go; expect why == {outcome}")


def test_same_slot_is_where_self_was_when_the_effects_began(runs):
    codex = """
    object_defs:
      room: {slots: {floor: {}}}
      trace: {}
      moth:
        props: {goal: {value: 0}, flights: {value: 0}}
        actions:
          fly:
            move: {subject: self, to_prop: goal}
            pick: [{weight: 0, spawn: {object: trace}}, {weight: -1}]
          moult: {add: {self: {flights: 1}}, spawn: {object: trace}}
    """
    runs(
        codex,
        """let here = spawn room; let there = spawn room
        let m = spawn moth(goal: there) into here
        do m.fly
        expect m in there.floor and here has trace
        let loose = spawn moth
        do loose.moult
        expect count(instances(trace)) == 2""",
    )


def test_effects_and_transfers_reach_an_ancestor(runs):
    codex = """
    object_defs:
      pond:
        props: {water: {value: 5, range: {min: 2, max: 9}}, mud: {value: 0}, state: {value: calm}}
        slots: {inside: {capacity: 1}}
      reed:
        props: {sap: {value: 0, range: {min: 0, max: 1}}, state: {value: 3}}
        passives:
          - transfer:
              {from: ancestor, from_prop: water, to_prop: sap, amount: 2, allow_overflow: true,
               linked_add: {ancestor: {mud: 4}}}
        actions:
          stir:
            conditions: [{prop: state, gt: 2}, {subject: parent, prop: state, eq: calm}]
            set: {ancestor: {state: rough}, actor: {mud: 1}}
            add: {self: {state: 1}}
    """
    runs(
        codex,
        """let p = spawn pond; let r = spawn reed into p
        wait 5 ticks
        expect [p.water, p.mud, r.sap] == [2, 6, 1]
        do r.stir
        expect p.state == rough and r.state == 4""",
    )


def test_spawn_into_child_takes_the_first_content_with_room(runs):
    codex = """
    object_defs:
      nest:
        slots: {inside: {}}
        actions: {lay: {spawn: {object: egg, count: 3, into: child}}}
      cup: {slots: {hollow: {cell_count: 1, cell: {max: 1}}}}
      egg: {}
    """
    runs(
        codex,
        """let n = spawn nest; let a = spawn cup into n; let b = spawn cup into n
        do n.lay
        expect a has egg and b has egg and n has egg""",
    )


def test_an_overlay_on_a_trait_in_text(runs):
    text = """
    trait lamp {
      prop oil = 10 in 0..10 {
        stage low
        stage full from 5 { modify glow += 1 }
        oil -= 1 per tick
        on min { signal out }
      }
      prop glow = 0
      prop title = ""
      slot wicks holds 1 put_in 2s
      interaction trim takes 1s {
        require oil > 0 else dry
        glow += 10
      }
    }
    trait tall: lamp { oil = 8 }
    """
    codex = """
    object_defs:
      torch:
        traits: [tall]
        props:
          oil: {range: {min: 0, max: 20}}
          title: {value: Old torch}
        slots: {wicks: {holds: 2}}
        interactions: {trim: {duration: 3s}}
    """
    runs(
        codex,
        """let t = spawn torch
        expect [t.oil, t.oil.max, t.glow] == [8, 20, 1]
        expect t.title == "Old torch"
        repeat 2 { spawn torch(oil: 20) into t }
        expect count(t.wicks) == 2
        do t.trim
        expect [t.oil, t.glow] == [5, 11]
        wait 5s
        expect signals(out) == 1
        expect refused dry { do t.trim }""",
        text,
    )


def test_an_overlay_on_members_in_a_string(runs):
    codex = """
    traits:
      named: {hoyle: 'prop title = ""; prop rank = 1 in 0..3'}
    object_defs:
      duke: {traits: [named], values: {title: The duke}, props: {rank: {range: {min: 2, max: 9}}}}
    """
    runs(codex, 'let d = spawn duke; expect d.title == "The duke" and d.rank == 2')


def test_a_trait_may_leave_the_range_of_its_range_end_to_its_types(runs):
    codex = """
    traits:
      brief: {props: {life: {on_min: {destroy: self}, passives: [{add: {self: {life: -1}}}]}}}
    object_defs:
      spark: {traits: [brief], props: {life: {value: 2, range: {min: 0, max: 2}}}}
    """
    runs(codex, "let s = spawn spark; wait 1 tick; expect s.life == 1; wait 1 tick; expect s is gone")


def test_tables_are_read_by_their_types(runs):
    text = """
    enum element { fire, water }
    record offset(row: number, col: number = 7)
    trait unit {
      prop reach: [offset] = []
      prop kind = element.fire
      prop brave = false
      prop wait_for = 1s
    }
    """
    codex = """
    records:
      wave: {foe: type unit, label: {type: text, default: first wave}, at: "[element: duration]"}
    consts:
      pace: 2
      rows: {type: "[text]", value: ["a.#", on]}
      waves: {type: "[wave]", value: [{foe: imp, at: {fire: 1.5s}}]}
    object_defs:
      imp:
        traits: [unit]
        values: {reach: [[1, 2], {row: 3}], kind: water, brave: true, wait_for: pace * 1s}
        props: {speed: {value: pace}}
        derived: {double: speed * 2}
    """
    runs(
        codex,
        """let i = spawn waves[0].foe
        expect i.reach == [offset(row: 1, col: 2), offset(row: 3, col: 7)]
        expect i.kind == water and i.brave and i.wait_for == 2s and i.double == 4
        expect rows == ["a.#", "on"]
        expect waves[0].label == "first wave" and waves[0].at[fire] == 1.5s""",
        text,
    )


def test_a_status_a_skill_and_a_mutation(runs):
    codex = """
    object_defs:
      hero: {props: {speed: {value: 10}, power: {value: 100}}, slots: {skills: {}}}
    statuses:
      slowed:
        stacking: stack 2
        passives: [{multiply: {parent: {speed: 50%}}}]
    skills:
      frenzy:
        kind: duration
        cost: 3
        duration: 2s
        gain: 1 per second
        trigger: when ready
        while_active: [{boost: {parent: {power: 100%}}}]
        on_start: {run: "remember uses(slow: parent has slowed)"}
        on_end: {run: apply slowed to parent}
        memory: {uses: {keeps: 5, fields: {slow: bool}}}
        mutations:
          dogged:
            share: {at_least: 50%, of: uses, match: slow, after: 2}
            passives: [{modify: {self: {cost: -1}}}]
    """
    runs(
        codex,
        """let h = spawn hero; let s = spawn frenzy into h
        wait 3s
        expect h.power == 200 and not s has dogged
        wait 7s
        expect [h.power, h.speed, s.cost] == [100, 2.5, 2]""",
    )


def test_a_string_in_an_interaction_s_passive_can_name_its_roles(runs):
    codex = """
    clock: 1min
    object_defs:
      sleeper: {props: {rest: {value: 0}, depth: {value: 3}}}
      bed:
        actions:
          sleep:
            duration: 10
            passives: [{conditions: [agent.rest < 12], add: {agent: {rest: agent.depth}}}]
    """
    runs(codex, "let s = spawn sleeper; let b = spawn bed\ndo b.sleep by s\nexpect s.rest == 12")


def test_what_an_interaction_does_while_its_time_passes(runs):
    codex = """
    clock: 1min
    object_defs:
      sleeper: {props: {rest: {value: 0}}}
      bed:
        interactions:
          sleep:
            trigger: menu
            duration: 2 * 5.4
            announce: hush
            passives: [{add: {agent: {rest: 2}}}]
          collapse: {trigger: menu, duration: 5, announce: {self: creak}, signal: crash}
        hoyle: "when now == 72min { destroy self }"
    """
    runs(
        codex,
        """let b = spawn bed; let s = spawn sleeper
        do b.sleep by s
        wait 1h
        expect s.rest == 20 and now == 70min
        expect refused interrupted { do b.collapse }
        expect [signals(hush), signals(creak), signals(crash)] == [1, 1, 0]""",
    )


def test_no_room_reason_base_and_conditions_in_a_range_end(runs):
    codex = """
    object_defs:
      coal: {props: {fuel: {value: 6}}}
      grate:
        props:
          lit: {value: 0}
          glow: {value: 1, base: {prop: fuel}}
          burns: {value: {object: coal}}
          fuel:
            value: 0
            range: {min: 0, max: 10}
            on_max: {conditions: [{prop: lit, eq: 1}], signal: roars}
        combinations:
          feed:
            with: {object: coal}
            no_room_reason: too_big
            transfer: {amount: 99, from: dragged, from_prop: fuel, to_prop: fuel}
    """
    runs(
        codex,
        """let g = spawn grate; let a = spawn coal; let b = spawn coal
        do g.feed with a
        expect g.glow == 7 and a is g.burns
        expect refused too_big { do g.feed with b }
        g.fuel = 10; g.fuel = 0; g.lit = 1; g.fuel = 10
        expect signals(roars) == 1""",
    )


def test_among_draws_by_weight(runs):
    codex = """
    object_defs:
      ball: {props: {size: {value: 0}, drawn: {value: 0}}}
      urn:
        slots: {inside: {}}
        actions:
          draw:
            pick:
              - weight: 1
                among: {slot: inside, matches: {object: ball}, weight: {subject: picked, prop: size}}
                add: {picked: {drawn: 1}}
          grab:
            pick: [{weight: 1, among: {slot: inside}, destroy: picked}]
    """
    outcome, *_ = runs(
        codex,
        """let u = spawn urn
        do u.draw; do u.grab
        let a = spawn ball into u; let b = spawn ball(size: 1) into u; let c = spawn ball(size: 3) into u
        repeat 400 { do u.draw }
        expect a.drawn == 0 and b.drawn + c.drawn == 400
        measure heavy = c.drawn
        do u.grab
        expect count(u.inside) == 2""",
    )
    assert 265 < outcome.measures["heavy"] / ONE < 335


def test_crafting_conditions_and_what_is_left_over(runs):
    codex = """
    crafting_conditions: [{subject: agent, prop: light, gte: 1, reason: too_dark}]
    object_defs:
      shed: {props: {light: {value: 0}}, slots: {fixed: {cell: {accept: {tag: fixture}}}, loose: {}}}
      saw: {}
      vice: {}
      bench:
        tags: [fixture]
        slots: {materials: {}}
        recipes:
          made:
            steps:
              - {requires: [{object: saw, consume: false}], duration: 1}
              - {requires: [{object: vice, consume: false}], duration: 1}
    """
    runs(
        codex,
        """let s = spawn shed; let job = spawn bench__made into s
        let a = spawn saw into job.materials; let b = spawn vice into job.materials
        expect refused too_dark { do job.work by s }
        s.light = 1
        do job.work by s
        expect a in s.loose and b in job.materials
        do job.work by s
        expect job is bench and b in s.loose""",
    )


def test_a_become_with_nowhere_to_go_refuses_a_combination(runs):
    codex = """
    traits: {dye: {tags: [dye]}, cut: {tags: [cut]}}
    object_defs:
      red: {traits: [dye]}
      short: {traits: [cut]}
      cloth: {tags: [soft], variation_axes: {hue: {of: {tag: dye}}, style: {of: {object: short}}}}
      wool: {tags: [soft]}
      vat: {combinations: {dip: {with: {tag: soft}, become: {subject: dragged, hue: red}}}}
    """
    runs(
        codex,
        """let v = spawn vat; let c = spawn cloth; let w = spawn wool; let s = spawn cloth__style_short
        expect refused unmet { do v.dip with w }
        expect refused unmet { do v.dip with s }
        do v.dip with c
        expect c is cloth__hue_red and c is dye""",
    )


def test_metadata_is_kept(load):
    more = "recipe_categories: [timber]\nlocation_types: {l: {object_def: loft, move_cost: 1.5}}"
    program = load(files={"a.yaml": (MILL / "mill.yaml").read_text("utf-8"), "b.yaml": more}).program
    assert program.metadata["recipe_categories"] == ["goods", "timber"]
    assert program.metadata["location_types"] == {"l": {"object_def": "loft", "move_cost": 1.5}}
    miller = program.types["miller"]
    assert miller.metadata == {"visible_slots": ["arms"]}
    assert miller.props["vigour"].metadata == {"tags": ["shown"], "gauge": {"min": "bad", "max": "good"}}
    assert program.types["yard"].interactions["ring"].metadata == {"showMenu": "never"}
    assert program.types["cart__built"].metadata["conditions"] == [
        {"subject": "actor", "prop": "vigour", "gte": 10}
    ]
