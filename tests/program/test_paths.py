"""Which files form which programs, and how `use` finds more."""

import os
import pickle

import pytest

from hoyle import bundle, limits
from hoyle.program import (
    Files,
    ParseCache,
    WrongCall,
    build,
    load,
    load_all,
    load_plan,
    load_texts,
    plan_around,
)


def files_of(loaded):
    return [source.file for source in loaded.snapshot.sources]


def errors_of(loaded):
    return [(d.code, d.file, d.line, d.help) for d in loaded.diagnostics if d.severity == "error"]


@pytest.fixture
def packs(write, monkeypatch):
    """Two packs of the test's own, in place of the bundled ones."""
    top = write(
        {
            "bundle/rules/weather/sky.hoyle": 'const rain = 3\nconst spare = 1\nscenario "its own" {}',
            "bundle/codex/weather/clouds.yaml": "object_defs:\n  cloud: {}\n",
            "bundle/rules/tides/sea.hoyle": "const rain = 5",
        }
    ).resolve()
    monkeypatch.setattr(bundle, "RULES", top / "bundle/rules")
    monkeypatch.setattr(bundle, "CODEX", top / "bundle/codex")


def test_a_folder_means_its_rule_files_but_not_hidden_ones(write):
    write(
        {
            "g/a.hoyle": "",
            "g/深 い/b.yml": "",
            "g/c.YAML": "",
            "g/.d.hoyle": "?",
            "g/.e/f.hoyle": "?",
            "g/x.md": "?",
        }
    )
    loaded = load("g")
    assert files_of(loaded) == ["g/a.hoyle", "g/c.YAML", "g/深 い/b.yml"]
    assert loaded.diagnostics == []


def test_a_folder_of_projects_is_a_program_each(write):
    write({"all/a/hoyle.toml": "", "all/a/x.hoyle": "type t {}", "all/loose.hoyle": "type t {}"})
    write({"all/a/inner/hoyle.toml": "", "all/a/inner/y.hoyle": "type t {}"})
    programs = load_all(["all", "all/a"])
    assert list(map(files_of, programs)) == [["all/loose.hoyle"], ["all/a/x.hoyle"], ["all/a/inner/y.hoyle"]]
    assert all(loaded.ok for loaded in programs)
    assert files_of(load("all/a")) == ["all/a/x.hoyle"]
    with pytest.raises(WrongCall, match="2 programs"):
        load("all")


def test_no_path_means_the_nearest_project_or_else_here(write):
    write({"game/hoyle.toml": "", "game/a.hoyle": "", "game/deep/b.hoyle": "", "other/c.hoyle": ""})
    assert files_of(load_plan(plan_around("game/deep/b.hoyle")))[1].endswith("game/deep/b.hoyle")
    os.chdir("game/deep")
    assert files_of(load([])) == ["../a.hoyle", "../deep/b.hoyle"]
    os.chdir("../../other")
    assert files_of(load([])) == ["c.hoyle"]


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("rule/fire.hoyle", "did you mean `rules/fire.hoyle`"),
        ("rules/fire", "did you mean `rules/fire.hoyle`"),
        ("notes.txt", "not a rule file"),
        ("", "not a path"),
        ("x" * 5000, "there is no file"),
    ],
    ids=range(5),
)
def test_a_wrong_path_is_a_wrong_call(write, path, said):
    write({"rules/fire.hoyle": "", "notes.txt": ""})
    with pytest.raises(WrongCall, match=said):
        load(path)


def test_a_folder_with_no_rules_is_an_error(write):
    assert [d.code for d in load(".").diagnostics] == ["no-rules"]
    write({"diver.hoyle.txt": "type diver {}"})
    assert load(".").diagnostics[0].help == "`diver.hoyle.txt` is not read; rename it to `diver.hoyle`"


def test_a_file_loads_once_by_any_route(write):
    top = write(
        {"a/x.hoyle": 'use "../b"\nuse "../link/y.hoyle"\ntype x {}', "b/y.hoyle": 'use "../a"\ntype y {}'}
    )
    (top / "link").symlink_to("b")
    (top / "b/loop").symlink_to("..")
    (top / "a/twin.hoyle").symlink_to("x.hoyle")
    loaded = load(["a/x.hoyle", top / "a/x.hoyle", "link"])
    assert loaded.ok
    assert len(files_of(loaded)) == 2


def test_a_chain_of_uses_has_a_limit(write):
    write({f"{n}.hoyle": f'use "{n + 1}.hoyle"' for n in range(limits.USE_DEPTH + 1)})
    assert [(d.code, d.file) for d in load("0.hoyle").diagnostics] == [
        ("limit", f"{limits.USE_DEPTH - 1}.hoyle")
    ]


def test_a_linked_file_uses_what_lies_beside_the_real_one(write):
    top = write({"lib/x.hoyle": 'use "y.hoyle"', "lib/y.hoyle": ""})
    (top / "x.hoyle").symlink_to("lib/x.hoyle")
    assert files_of(load("x.hoyle")) == ["lib/y.hoyle", "x.hoyle"]


def test_yaml_is_read_in_path_order_and_after_what_it_uses(write):
    write({"z/b.yaml": "", "z/a/c.yaml": "", "z/a.yaml": "", "m/mod.yaml": "", "m/needs.hoyle": 'use "../z"'})
    write({"main.hoyle": 'use "z/b.yaml"\nuse "m/mod.yaml"\nuse "z"'})

    def order(*paths):
        return [file for file in files_of(load(paths)) if file.endswith("yaml")]

    assert order("z", "m") == order("m") == ["z/a/c.yaml", "z/a.yaml", "z/b.yaml", "m/mod.yaml"]
    assert order("main.hoyle") == ["z/b.yaml", "m/mod.yaml", "z/a/c.yaml", "z/a.yaml"]


def test_only_the_scenarios_of_named_files_run(write):
    write({"a.hoyle": 'use "b.hoyle"\nscenario "a" {}', "b.hoyle": 'scenario "b" {}'})
    assert [s.name for s in load("a.hoyle").scenarios] == ["a"]
    assert [s.name for s in load(["a.hoyle", "b.hoyle"]).scenarios] == ["a", "b"]


def test_a_misspelt_use_is_one_error_and_the_rest_is_still_checked(write):
    write(
        {
            "a.hoyle": '\nuse "comon.hoyle"\ntype b: base {}\ntype c: nothing {}',
            "common.hoyle": "trait base {}",
        }
    )
    first, second = (d for d in load("a.hoyle").diagnostics if d.severity == "error")
    assert (first.code, first.place[1:], first.fix) == ("missing-file", (2, 6, 2, 17), "common.hoyle")
    assert second.line == 4


def test_a_missing_use_brings_no_follow_on_noise(write):
    write({"a.hoyle": 'use "far"\ntype b: base {}\nscenario "s" { spawn cog; expect signals(hi) == fee }'})
    assert [(d.code, d.line) for d in load("a.hoyle").diagnostics] == [("missing-file", 1)]


def test_a_pack_is_its_rules_and_its_codex(packs, write):
    write({"a.hoyle": 'use weather\nuse weather\nscenario "mine" { spawn cloud; expect rain == 3 }'})
    loaded = load("a.hoyle")
    assert [module.pack for module in loaded.modules if module.file != "a.hoyle"] == ["weather"] * 2
    assert [s.name for s in loaded.scenarios] == ["mine"]
    assert loaded.diagnostics == []


@pytest.mark.parametrize("path", ["weather", "bundle/rules/weather", "bundle/rules/weather/sky.hoyle"])
def test_a_pack_can_be_named_as_a_path(packs, path):
    loaded = load(path)
    assert "weather.cloud" in loaded.program.types
    assert [s.name for s in loaded.scenarios] == ["its own"]


def test_a_folder_of_packs_is_a_program_each(packs):
    assert [{m.pack for m in loaded.modules} for loaded in load_all(["bundle"])] == [{"weather"}, {"tides"}]


@pytest.mark.parametrize(
    ("line", "code", "advice"),
    [
        ("use waether", "unknown-pack", "did you mean `weather`?"),
        ('use "weather"', "missing-file", "a pack is loaded without quotes: `use weather`"),
        ("use common", "unknown-pack", 'a file or folder is loaded with quotes: `use "common.hoyle"`'),
        ("use physics", "unknown-pack", "the packs are tides, weather"),
        ('use "notes.txt"', "missing-file", "rules are in .hoyle, .yaml and .yml files"),
    ],
)
def test_a_wrong_use_says_what_to_write(packs, write, line, code, advice):
    write({"a.hoyle": f'{line}\nscenario "s" {{ spawn cloud }}', "common.hoyle": "", "notes.txt": ""})
    assert errors_of(load("a.hoyle")) == [(code, "a.hoyle", 1, advice)]


def test_a_const_of_two_packs_is_set_by_its_full_name(packs, write):
    write({"a.hoyle": "use weather\nuse tides"})
    assert load("a.hoyle", {"tides.rain": 9, "spare": 2}).ok
    with pytest.raises(WrongCall, match=r"`tides\.rain` or `weather\.rain`"):
        load("a.hoyle", {"rain": 9})


def test_a_host_can_confine_use(packs, write):
    top = write({"mod/a.hoyle": 'use weather\nuse "../base"\nuse "../private.hoyle"\nuse "../nothing"'})
    write({"base/b.hoyle": "", "private.hoyle": "hidden words"})
    (top / "base/link.hoyle").symlink_to("../private.hoyle")
    loaded = load("mod", files=Files(confine=["mod", "base"]))
    assert [error[:3] for error in errors_of(loaded)] == [
        ("unreadable-file", "base/link.hoyle", 1),
        ("forbidden-path", "mod/a.hoyle", 3),
        ("forbidden-path", "mod/a.hoyle", 4),
    ]
    assert "hidden words" not in str(loaded.texts)


def test_texts_in_memory_never_reach_the_disk(write):
    write({"disk.hoyle": "type d {}"})
    loaded = load_texts({"a.hoyle": 'use "lib"\nuse "disk.hoyle"', "lib/b.hoyle": "type b {}"})
    assert list(loaded.program.types) == ["b"]
    assert [error[:3] for error in errors_of(loaded)] == [("missing-file", "a.hoyle", 2)]


def test_unsaved_buffers_stand_in_and_only_they_are_parsed_again(write):
    write({"g/a.hoyle": "type a {}", "g/b.hoyle": "type b {}"})
    cache = ParseCache()
    before = load("g", cache=cache)
    after = load(
        "g", files=Files({"g/b.hoyle": "\ufefftype c {}\r\n", "g/new/d.hoyle": "type d {}"}), cache=cache
    )
    assert sorted(after.program.types) == ["a", "c", "d"]
    assert after.modules[0] is before.modules[0]


def test_a_snapshot_travels_without_its_files(write):
    top = write(
        {
            "a.hoyle": 'use "b.yaml"\nconst n = 1\nscenario "s" { spawn thing_1 }',
            "b.yaml": "object_defs: {thing_1: {}}",
        }
    )
    shipped = pickle.dumps(load("a.hoyle", {"n": 2}).snapshot)
    for path in top.iterdir():
        path.unlink()
    rebuilt = build(pickle.loads(shipped))
    assert rebuilt.ok
    assert [s.name for s in rebuilt.scenarios] == ["s"]
    assert rebuilt.snapshot.settings[0][:2] == ("n", "2")
