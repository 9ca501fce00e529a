"""Saves of format version 1, which release d4d4026 wrote. None of their files may ever be made anew."""

import json
import shutil
from pathlib import Path

import pytest

import hoyle
from hoyle import bundle
from hoyle.program import load, version_1
from hoyle.runtime.saves.blocks import Catalog
from hoyle.trees import walk

FOLDER = Path(__file__).parent / "saves"


def opened(pack):
    text = (FOLDER / f"packs/{pack}.json").read_text("utf-8")
    assert json.loads(text)["version"] == 1
    world = hoyle.load(FOLDER / f"packs/{pack}.hoyle").restore(text)
    assert world.changes == []
    return world, json.loads(text)


@pytest.mark.parametrize(
    ("pack", "time", "kind", "prop", "value"),
    [
        ("injuries", "3h", "fracture", "severity", 1238),
        ("mastery", "1min", "monster", "health", 820),
        ("battle", "1min", "harrier", "bullets", 8),
    ],
)
def test_a_save_of_each_pack_opens_whole_and_plays_on(pack, time, kind, prop, value):
    world, old = opened(pack)
    new = json.loads(world.save())
    times = [
        [(t["id"], t["due"]) for t in save["timers"] if t["id"] <= old["timers_made"]] for save in (old, new)
    ]
    assert times[0] == times[1]
    assert {x["id"] for x in old["objects"]} == {x["id"] for x in new["objects"]}
    world.emit("bell")
    world.advance(time)
    assert (world.objects("diary")[0]["marks"], world.objects(kind)[0][prop]) == (111, value)
    assert not world.errors


def test_a_save_of_bursts_and_of_a_finished_battle_opens_whole():
    world, _ = opened("bursts")
    world.advance("20s")
    assert [unit["damage_suffered"] for unit in world.objects("target")] == [13_200]
    assert [unit["damage_suffered"] for unit in world.objects("sentry")] == [1500]
    assert (world.signals("battle_end"), world.errors) == (1, [])


@pytest.fixture
def edit_pack(tmp_path, monkeypatch):
    shutil.copytree(bundle.RULES, tmp_path / "rules")
    monkeypatch.setattr(bundle, "RULES", tmp_path / "rules")

    def edit(old, new):
        path = tmp_path / "rules/mastery/techniques.hoyle"
        assert old in path.read_text("utf-8")
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")

    return edit


def test_a_save_opens_whole_under_a_pack_that_was_edited_since(edit_pack):
    edit_pack(
        "    after length {", "    after 1h { parent.health -= 99 }\n    after length {\n      signal edited"
    )
    world, _ = opened("mastery")
    world.advance("1min")
    assert (world.signals("edited"), world.objects("monster")[0]["health"]) == (1, 820)


def test_a_block_that_a_pack_has_lost_is_named(edit_pack):
    edit_pack("technique.land(parent, target, power)\n      destroy self", "parent.health -= 99")
    with pytest.raises(hoyle.SaveError, match=r"after length \{ technique.land"):
        opened("mastery")


def farm_with(old, new):
    text = (FOLDER / "farm.hoyle").read_text("utf-8")
    assert old in text
    return hoyle.load_texts({"farm.hoyle": text.replace(old, new)})


def test_a_block_is_found_by_its_hash_among_new_neighbours():
    rules = farm_with("    after gap", "    after gap { bird.eggs += 2 * eggs }\n    after gap")
    world = rules.restore((FOLDER / "version-1.json").read_text("utf-8"))
    world.advance("2h")
    assert world.objects("hen")[0]["eggs"] == 1415


def test_a_block_whose_hash_matches_nothing_is_gone():
    rules = farm_with("bird.eggs += eggs", "bird.eggs += 2 * eggs")
    with pytest.raises(hoyle.SaveError, match=r"`after …` in `action promise` of `farm`; .* save it again"):
        rules.restore((FOLDER / "version-1.json").read_text("utf-8"))


def test_the_hash_of_no_construct_drifts():
    loaded = load([FOLDER / "constructs.hoyle"])
    assert loaded.ok
    nodes, pinned = (
        Catalog(loaded.program).nodes,
        json.loads((FOLDER / "constructs.hashes").read_text("utf-8")),
    )
    assert nodes.keys() == pinned.keys()
    assert [node.words for key, node in nodes.items() if version_1.fingerprint(node) != pinned[key]] == []
    assert set(version_1._FORMS) - {type(part) for node in nodes.values() for part in walk(node)} == set()
