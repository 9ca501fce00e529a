"""Inputs that once gave a traceback, a hang, or a message that named no cause."""

import json

import pytest

import hoyle


def test_half_a_character_from_a_host_is_named(diagnose):
    for name, text in {"a.yaml": 'use: ["\ud800"]', "a.hoyle": 'use "\ud800"'}.items():
        (found,) = diagnose(files={name: text})
        assert found.message == f"cannot read `{name}`: it holds U+D800, which is half of a character"


def test_a_long_saved_list_keeps_the_items_that_fit():
    rules = hoyle.load_texts({"a.hoyle": "type t { prop xs: [number] = [] }"})
    world = rules.world()
    thing = world.spawn("t")
    data = json.loads(world.save())
    data["objects"][0]["props"]["xs"] = ["1"] * 5_000 + [True]
    assert list(rules.restore(json.dumps(data), drop=True).object(thing).props["xs"]) == [1] * 5_000


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("```toml\nstrict = true\n```", "this is a Markdown code fence"),
        ("strict =\xa0true", "a no-break space (U+00A0) cannot stand here"),
        ("paths = [“a.hoyle”]", "a left double quotation mark (U+201C) cannot stand here"),
    ],
)
def test_a_config_pasted_from_a_page_names_the_cause(diagnose, config, cause):
    (found,) = diagnose("", files={"hoyle.toml": config})
    assert found.message == f"this is not valid TOML: {cause}"


def test_a_save_survives_a_host_that_has_only_floats():
    rules = hoyle.load_texts({"a.hoyle": "type t { every 1s { } }"})
    world = rules.world()
    world.spawn("t")
    assert rules.restore(json.dumps(json.loads(world.save(), parse_int=float))).save() == world.save()


def test_a_gone_object_whose_type_gains_a_memory_can_be_saved_again():
    text = "type t { prop mate: t = none; action leave() { destroy mate } %s }"
    world = hoyle.load_texts({"a.hoyle": text % ""}).world()
    world.spawn("t", mate=world.spawn("t")).call("leave")
    edited = hoyle.load_texts({"a.hoyle": text % "; memory seen keeps 3 { n: number }; mutation odd { }"})
    once = edited.restore(world.save()).save()
    assert edited.restore(once).save() == once


def test_near_misses_stop_even_where_few_names_could_be_meant(diagnose):
    found = diagnose("trait brave {}\n" + "".join(f"type t{n}: bravve {{}}\n" for n in range(300)))
    assert [d.fix for d in found if d.code == "unknown-name"].count("brave") == 200


def test_near_misses_stop_in_yaml_too(diagnose):
    found = diagnose(files={"a.yaml": "use: [&grid grid" + ", *gird" * 300 + "]"})
    assert [d.fix for d in found] == ["grid"] * 200 + [None] * 100


@pytest.mark.parametrize("name", ["activations", "points", "stored"])
def test_a_skill_with_no_count_is_a_damaged_save(name):
    rules = hoyle.load_texts({"a.hoyle": "instant skill s { trigger manual }"})
    world = rules.world()
    world.spawn("s")
    data = json.loads(world.save())
    data["objects"][0]["props"][name] = None
    with pytest.raises(hoyle.SaveError, match=f"`{name}` of s #1 should be a number"):
        rules.restore(json.dumps(data))


@pytest.mark.parametrize("form", ["passive", "instant"])
@pytest.mark.parametrize("name", ["initial", "stored"])
def test_a_skill_whose_count_began_as_none_is_restored(form, name):
    text = f"type t {{ prop n: number = none; slot s }}\n{form} skill k {{ {name} = parent.n }}"
    rules = hoyle.load_texts({"a.hoyle": text})
    world = rules.world()
    world.spawn("k", into=world.spawn("t"))
    assert rules.restore(world.save()).save() == world.save()


def test_a_timer_that_lost_its_event_is_a_damaged_save():
    text = "event hit(n: number)\ntype t { prop sum = 0; on hit { after 1s { sum += n } } }"
    rules = hoyle.load_texts({"a.hoyle": text})
    world = rules.world()
    world.spawn("t")
    world.emit("hit", n=2)
    data = json.loads(world.save())
    data["timers"][0]["locals"]["event"] = None
    with pytest.raises(hoyle.SaveError, match="has no event"):
        rules.restore(json.dumps(data))


def test_a_skill_that_is_made_passive_is_always_active_and_never_ready(passes):
    text = "{} skill k {{ cost = 1; initial = 1 }}"
    world = hoyle.load_texts({"a.hoyle": text.format("instant")}).world()
    skill = world.spawn("k")
    world.reload(hoyle.load_texts({"a.hoyle": text.format("passive")}))
    assert (skill["active"], skill["ready"]) == (True, False)
    world.activate(skill)
    assert (skill["active"], skill["ready"], world.signals("started")) == (True, False, 1)
    passes("""
        instant skill trick { cost = 1; initial = 1 }
        passive skill habit {}
        scenario "there and back" {
          let s = spawn trick
          become habit for s
          expect s.active and not s.ready
          activate s
          expect s.active and not s.ready
          become trick for s
          expect not s.active and s.ready
        }
    """)
