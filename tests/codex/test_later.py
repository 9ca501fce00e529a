"""The forms that the codex format gained in its later versions."""

from textwrap import dedent

import pytest

import hoyle
from tests.codex.helpers import errors, findings, said


@pytest.fixture
def runs(passes):
    return lambda codex, steps, text="": passes(
        f'{text}\nscenario "s" {{\n{steps}\n}}', files={"a.yaml": codex}
    )


def rules(codex):
    return hoyle.load_texts({"a.yaml": dedent(codex)})


FORGE = """
clock: 1min
object_defs:
  smith:
    props:
      craft: {value: 0, stages: [{name: raw, min: null}, {name: able, min: 5}, {name: master, min: 9}]}
      soot: {value: 0}
      grip: {value: 0}
  hammer:
    props: {knack: {value: 0, base: {subject: agent, prop: craft}}}
    passives: [{modify: {agent: {grip: 2}, patient: {ring: 1}}}]
  anvil:
    props:
      ring: {value: 0}
      noted: {value: 0}
      minutes:
        value: 10
        passives:
          - conditions: [{subject: agent, prop: craft, in_stage_or_above: able}]
            modify: {self: {minutes: -4}}
    passives: [{add: {agent: {soot: 1}}}]
    interactions:
      beat:
        trigger: {drag: {object: hammer}}
        conditions:
          - {subject: agent, prop: grip, eq: 2}
          - {subject: instrument, prop: knack, lt: 20, reason: proud}
        duration: {prop: minutes}
        passives: [{add: {patient: {noted: 100}}}]
        set: {self: {noted: noted + ring + agent.grip}}
"""


def test_passives_know_who_takes_part_from_the_conditions_to_the_last_effect(runs):
    runs(
        FORGE,
        """let a = spawn anvil; let idle = spawn anvil; let h = spawn hammer; let spare = spawn hammer
        let s = spawn smith(craft: 7)
        do a.beat with h by s
        expect now == 6min and s.soot == 6 and a.noted == 603
        expect [a.minutes, a.ring, s.grip, h.knack] == [10, 0, 0, 0]
        s.craft = 20
        expect refused proud { do a.beat with h by s }
        wait 5min
        expect s.grip == 0 and s.soot == 6""",
    )


def test_overlapping_tasks_hand_the_roles_back(runs):
    runs(
        FORGE,
        """let a = spawn anvil; let slow = spawn smith; let quick = spawn smith(craft: 7)
        let one = spawn hammer; let other = spawn hammer
        start a.beat with one by slow
        wait 1min
        start a.beat with other by quick
        expect [a.minutes, a.ring, other.knack, (spawn copy of other).knack] == [6, 2, 7, 0]
        wait 7min
        expect [a.minutes, a.ring, quick.grip, slow.grip] == [10, 1, 0, 2]
        destroy one
        wait 1min
        expect [a.ring, slow.grip, slow.soot, quick.soot] == [0, 0, 2, 6]""",
    )


def test_a_host_is_told_the_agents_own_time_and_a_save_keeps_the_roles():
    forge = rules(FORGE)
    world = forge.world()
    anvil, hammer, smith = world.spawn("anvil"), world.spawn("hammer"), world.spawn("smith", craft=7)
    (option,) = world.interactions(anvil, hammer, smith)
    assert option.takes == 360 and smith["grip"] == 0
    world.start(anvil, "beat", hammer, smith)
    saved = world.save()
    again = forge.restore(saved)
    (smith,) = again.objects("smith")
    assert smith["grip"] == 2
    again.advance("10min")
    assert (smith["grip"], smith["soot"]) == (0, 6)


def test_a_refusal_is_explained_with_the_roles_that_it_met():
    world = rules(FORGE).world()
    anvil, hammer, smith = world.spawn("anvil"), world.spawn("hammer"), world.spawn("smith", craft=30)
    with pytest.raises(hoyle.Refused, match="knack is 30"):
        world.do(anvil, "beat", hammer, smith)
    assert hammer["knack"] == 0


def test_deftness_changes_the_time_and_not_the_progress_and_a_step_may_only_wait(runs):
    codex = """
    clock: 1min
    in_progress_tags: [ware, fixture]
    object_defs:
      shed: {slots: {floor: {}}}
      potter:
        props: {throwing: {value: 0, stages: [{name: raw}, {name: able, min: 5}, {name: master, min: 9}]}}
      wheel: {tags: [fixture]}
      jug:
        tags: [ware, vessel]
        recipes:
          thrown:
            deftness: {skill: throwing, from_stage: able, minutes: -8}
            steps:
              - {requires: [{not: {tag: ware}, consume: false}], duration: 20}
              - {duration: 5}
              - {duration: 30}
          found: {steps: [{duration: 1}]}
    """
    runs(
        codex,
        """let s = spawn shed; let j = spawn jug__thrown into s; let w = spawn wheel into j.materials
        let p = spawn potter(throwing: 9)
        expect j is ware and j is wip and j is not vessel and j is not fixture
        do j.work by p
        expect now == 12min and j.progress == 20 and w.parent == s
        do j.work by p
        expect now == 12min and j.progress == 25
        do j.work by spawn potter
        expect now == 42min and j is jug
        let f = spawn jug__found
        do f.work
        expect f is jug""",
    )


def test_equipment_takes_one_thing_for_each_part_and_layer(runs):
    codex = """
    traits: {outer: {layer: top}}
    object_defs:
      dummy: {slots: {equipment: {}, trunk: {}}}
      vest: {covers: chest, layer: under}
      gown: {covers: [chest, legs], layer: under}
      hose: {covers: [legs], layer: under}
      coat: {traits: [outer], covers: [chest]}
      sash: {covers: [chest]}
    """
    runs(
        codex,
        """let d = spawn dummy; let v = spawn vest; let g = spawn gown
        for x in [v, spawn hose, spawn coat, spawn sash, spawn sash, v] { put x into d.equipment }
        expect refused slot_full { put g into d.equipment }
        expect refused slot_full { put (spawn coat) into d.equipment }
        move g into d.equipment
        expect g.parent == none
        expect (spawn vest into d) in d.trunk
        put g into d.trunk
        let m = spawn model
        put v into m.equipment
        expect refused slot_full { put g into m.equipment }""",
        "type model { slot equipment }",
    )


@pytest.mark.parametrize("tag", ["location", "meadow"])
def test_what_resists_cannot_be_picked_up_and_gets_down(runs, tag):
    codex = f"""
    traits: {{wild: {{resists: [{{prop: temper, gt: 0}}]}}}}
    object_defs:
      lawn: {{tags: [{tag}], slots: {{grass: {{}}}}}}
      keeper: {{tags: [character], slots: {{arms: {{}}}}}}
      crate: {{slots: {{inside: {{}}}}}}
      goose: {{traits: [wild], props: {{temper: {{value: 1}}}}}}
    """
    runs(
        codex,
        """let l = spawn lawn; let k = spawn keeper into l; let g = spawn goose into l
        let c = spawn crate into k
        expect refused not_accepted { put g into k }
        move g into k
        expect g.parent == l
        g.temper = 0
        put g into c
        expect g.parent == c
        g.temper = 1
        expect g.parent == l""",
    )


def test_a_removed_slot_is_not_there(runs):
    codex = """
    traits: {bodied: {slots: {paws: {}, pouch: {}}, visible_slots: [paws, pouch]}}
    object_defs:
      eel: {traits: [bodied], remove_slots: [paws]}
      otter: {traits: [bodied]}
      pebble: {}
    """
    runs(
        codex,
        """let e = spawn eel; let o = spawn otter
        expect (spawn pebble into e) in e.pouch and (spawn pebble into o) in o.paws
        expect refused not_accepted { put (spawn pebble) into e.paws }""",
    )
    assert rules(codex).metadata("eel")["visible_slots"] == ["pouch"]


def test_a_match_can_be_negated_anywhere(runs):
    codex = """
    object_defs:
      sieve:
        slots: {mesh: {cell: {accept: {not: {tag: fine}}}}, pan: {cell: {accept: {not: {tag: unheard_of}}}}}
        interactions:
          tap:
            trigger: {drag: {not: {object: grit}}}
            conditions:
              - {slot: mesh, matches: {not: {object: grit}}, reason: only_grit}
              - {subject: instrument, matches: {not: {not: {tag: fine}}}, reason: coarse}
              - not: {subject: parent, matches: {not: {tag: fine}}}
      flour: {tags: [fine]}
      grit: {}
      husk: {}
    """
    runs(
        codex,
        """let s = spawn sieve; let f = spawn flour into s; let g = spawn grit into s
        expect s.pan == [f] and s.mesh == [g]
        expect refused wrong_instrument { do s.tap with g }
        expect refused only_grit { do s.tap with f }
        let h = spawn husk into s
        expect refused coarse { do s.tap with h }
        do s.tap with f""",
    )


POST = """
object_defs:
  depot: {singleton: true, slots: {shelf: {}}}
  note: {}
  rider: {props: {home: {value: 0}}, slots: {bag: {}}}
  dove:
    props:
      keeper: {value: 0}
      roost: {value: {object: depot}}
      wind: {value: 1, range: {min: 0, max: 1}, on_min: {destroy: [{subject: self, reason: spent}, parent]}}
    interactions:
      tame: {trigger: menu, set: {self: {keeper: {subject: agent}}, agent: {home: {subject: parent}}}}
      write: {trigger: menu, spawn: [{object: note, into: {prop: keeper}}, {object: note, into: parent}]}
      perch: {trigger: menu, move: {subject: self, to: agent}}
      home: {trigger: menu, move: {subject: self, to: {subject: agent, prop: home}}}
      rest: {trigger: menu, move: {subject: self, to_object: {prop: roost}}}
      lead:
        trigger: menu
        conditions: [{subject: {prop: keeper}, matches: {object: rider}, reason: stray}]
        move: {subject: {prop: keeper}, to_object: {subject: agent, prop: home}}
      raze: {trigger: menu, destroy: {subject: agent, prop: home, reason: fire}}
"""


def test_props_remember_objects_and_name_places(runs):
    runs(
        POST,
        """let d = spawn depot; let inn = spawn rider; let r = spawn rider; let b = spawn dove into inn
        do b.write
        expect count(instances(note)) == 1 and inn has note
        expect refused stray { do b.lead by r }
        do b.tame by r; do b.write
        expect b.keeper == r and r.home == inn and r has note
        do b.perch by r
        expect b.parent == r
        do b.home by r
        expect b.parent == inn
        do b.rest; do b.lead by r
        expect b.parent == d and r.parent == inn
        do b.raze by r
        expect inn is gone and inn.destroy_reason == "fire" and b.destroy_reason == none
        b.wind = 0
        expect d is gone and d.destroy_reason == none""",
    )


def test_a_host_reads_why_something_was_destroyed():
    dove = rules(POST).world().spawn("dove")
    dove["wind"] = 0
    assert dove.gone and dove["destroy_reason"] == "spent"


def test_a_branch_with_no_candidate_is_left_out(runs):
    codex = """
    object_defs:
      crumb: {}
      hen:
        slots: {beak: {}}
        actions:
          peck: {pick: [{weight: 99, among: {slot: beak}, signal: ate}, {weight: 1, signal: clucked}]}
          doze: {pick: [{weight: 0, among: {slot: beak}, signal: ate}, {weight: -1, signal: slept}]}
          gulp: {pick: [{weight: 1, among: {slot: beak}, signal: ate}]}
    """
    runs(
        codex,
        """let h = spawn hen
        repeat 20 { do h.peck; do h.doze; do h.gulp }
        expect [signals(ate), signals(clucked), signals(slept)] == [0, 20, 20]
        spawn crumb into h
        do h.doze; do h.gulp
        expect signals(ate) == 2""",
    )


def test_metadata_is_kept():
    codex = """
    card_filters: [{id: food, tags: [edible]}]
    object_defs:
      plum:
        art: fruit
        props:
          rot: {value: 0, worsens: up, stages: [{name: bad, min: 3}, {name: ok, min: null, situation: ripe}]}
    """
    assert not findings(codex)
    assert rules(codex).metadata()["card_filters"] == [{"id": "food", "tags": ["edible"]}]
    assert rules(codex).metadata("plum")["art"] == "fruit"


def test_a_tag_obliges_a_type_to_have_props():
    codex = """
    required_props: {cargo: [mass, bulk]}
    traits: {boxed: {tags: [cargo], props: {bulk: {value: 1}}}}
    object_defs:
      tea: {traits: [boxed], props: {mass: {value: 2}}, recipes: {dried: {steps: [{duration: 1}]}}}
      air: {traits: [boxed]}
    """
    (error,) = errors(codex)
    assert error.message == "`air` has the tag `cargo`, so it needs the prop `mass`"
    assert not errors(codex, "extend cargo { prop heft = 0 }\nextend air { prop mass = 0 }")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("actions: {go: {add: {patient: {p: 1}}}}", "no role `patient`"),
        ("actions: {go: {conditions: [{subject: patient, prop: p, gt: 0}]}}", "no role `patient`"),
        ("actions: {go: {set: {self: {p: {subject: agent, prop: p}}}}}", "no key `prop`"),
        ("actions: {go: {destroy: {reason: old}}}", "needs a `subject` or a `prop`"),
        ("resists: [{subject: agent, prop: p, gt: 0}]", "no role `agent`"),
        ("slots: {s: {}}, remove_slots: [s]", "both declares"),
        ("slots: {s: {cell: {accept: {tag: t, not: {tag: t}}}}}", "exactly one"),
        ("recipes: {r: {steps: [{duration: 1}], deftness: {skill: p, from_stage: high}}}", "needs `minutes`"),
        (
            "recipes: {r: {steps: [{duration: 1}], deftness: {skill: p, from_stage: hihg, minutes: 1}}}",
            "`high`?",
        ),
    ],
)
def test_a_later_form_that_is_wrong_or_unsettled_is_named(body, words):
    props = "props: {p: {value: 0, stages: [{name: high}]}}"
    (error,) = errors(f"object_defs: {{a: {{tags: [t], {props}, {body}}}}}")
    assert words in said(error)
