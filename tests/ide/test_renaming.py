import pytest

from hoyle.ide.renaming import CannotRename, renamable, rename
from hoyle.ide.view import Point
from hoyle.ide.workspace import Workspace
from hoyle.testing.scenarios import run_scenario
from tests.ide.helpers import CAMP, apply, at, brief, codes, count_of, opened


def every_kind():
    workspace, _ = at("camp.hoyle", "const ‸chill")
    view = workspace.view(CAMP / "camp.hoyle")
    found = {}
    for declaration in filter(view.is_written, view.index.declarations):
        point = Point(view.paths[declaration.place.file], *declaration.place[1:3])
        found.setdefault(f"{declaration.kind} {declaration.name}", point)
    return found


# How often a spelling remains, as another thing's name, a key of the codex, or a word of a title.
LEFT = {
    **{"parameter value": 6, "parameter hours": 3, "local ann": 4, "type stove": 1, "field cold": 2},
    **{"prop fuel": 2},
}
NAMES = every_kind()


def test_the_camp_has_every_kind_of_name():
    kinds = {name.rpartition(" ")[0] for name in NAMES}
    assert kinds == {
        *("const", "enum", "enum member", "record", "event", "field", "formula", "action", "parameter"),
        *("trait", "type", "tag", "prop", "stage", "derived", "slot", "memory", "mutation", "passive"),
        *("handler", "interaction", "signal", "reason", "local"),
    }


@pytest.mark.parametrize("name", NAMES)
def test_after_a_rename_the_program_checks_and_its_scenarios_pass(name):
    workspace, _ = at("camp.hoyle", "const ‸chill")
    old = name.rpartition(" ")[2]
    edits = rename(workspace, NAMES[name], "新しい名")
    apply(workspace, edits)
    assert codes(workspace) == {}
    assert count_of(workspace, "新しい名") == len(edits)
    assert count_of(workspace, old) == LEFT.get(name, 0)
    loaded = workspace.view(CAMP / "camp.hoyle").loaded
    model = loaded.model()
    assert [run_scenario(model, scenario).passed for scenario in loaded.scenarios] == [True, True]


def test_a_use_in_yaml_renames_a_declaration_in_text():
    edits = rename(*at("things.yaml", "{agent: {war‸mth"), "glow")
    assert {"camp.hoyle:15", "things.yaml:29", "scenarios.hoyle:1"} < set(brief(e.place for e in edits))


def test_namesakes_that_never_meet_are_left_alone():
    text = "type a { prop ‸size = 1 }\ntype b { prop size = 2 }\nformula f(x: a, y: b) = x.size + y.size\n"
    assert [edit.place[1:3] for edit in rename(*opened(more_hoyle=text), "bulk")] == [(1, 15), (3, 27)]


def test_namesakes_that_share_a_use_go_together():
    text = "type a { prop ‸size = 1 }\ntype b { prop size = 2 }\nformula f(x: any) = x.size\n"
    assert [edit.place.line for edit in rename(*opened(more_hoyle=text), "bulk")] == [1, 2, 3]


@pytest.mark.parametrize(
    ("marked", "new", "why"),
    [
        ("prop ‸warmth", "two words", "is not a name"),
        ("prop ‸warmth", "9lives", "is not a name"),
        ("prop ‸warmth", "a.b", "is not a name"),
        ("prop ‸warmth", "(a)", "is not a name"),
        ("prop ‸warmth", "a # b", "is not a name"),
        ("prop ‸warmth", "", "is not a name"),
        ("prop ‸warmth", "none", "reserved word"),
        ("prop ‸warmth", "sky", "prop `sky` exists already, at camp.hoyle:19"),
        ("prop ‸warmth", "mood", "would be an error at camp.hoyle"),
        ("prop ‸warmth", "amount", "both a field of `splash` and a member"),
        ("prop ‸mood", "chill", "would change what `chill` means at camp.hoyle:28"),
        ("type ‸blanket", "stove", "type `stove` exists already"),
        ("signal ‸yelped", "crackled", "signal `crackled` exists already"),
        ("else ‸too_cold", "no_fuel", "reason `no_fuel` exists already"),
        ("else ‸too_cold", "slot_full", "built in"),
        ("const chill = ‸1", "x", "nothing here"),
    ],
)
def test_a_bad_name_or_a_clash_is_refused(marked, new, why):
    with pytest.raises(CannotRename, match=why):
        rename(*at("camp.hoyle", marked), new)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("use injuries\nformula f(w: ‸wound) = 1", "bundled pack `injuries`"),
        ("formula f(s: soaked) = s.‸stacks", "built in"),
        ("formula f(x: log__split) = x.‸progress", "gets its name from the codex"),
        ("const c = ‸jar__content_water", "gets its name from the codex"),
    ],
)
def test_what_the_author_did_not_name_is_refused(text, why):
    with pytest.raises(CannotRename, match=why):
        renamable(*opened(more_hoyle=text))


def test_a_name_that_a_codex_key_relies_on_is_refused():
    text = """\
        object_defs:
          pebble: {props: {‸volume: {value: 1}}}
          pouch:
            slots:
              inside:
                capacity: 5
        """
    with pytest.raises(CannotRename, match=r"at more\.yaml:6 relies on the name `volume`"):
        rename(*opened(more_yaml=text), "bulk")


def test_an_override_of_a_pack_s_name_is_refused():
    workspace, _ = opened(more_hoyle="use injuries")
    const = next(
        d for d in workspace.view(CAMP / "more.hoyle").index.globals("injuries") if d.kind == "const"
    )
    with pytest.raises(CannotRename, match="bundled pack"):
        rename(*opened(more_hoyle=f"use injuries\noverride const ‸{const.name} = super()"), "other")


def test_a_mistake_that_may_hide_a_use_stops_it_and_no_other_does():
    workspace, point = at("camp.hoyle", "prop ‸warmth")
    workspace.edit(CAMP / "more.hoyle", "formula f(c: camper) = c.warmth +* 1")
    with pytest.raises(CannotRename, match=r"Mend the error at more\.hoyle:1 first"):
        rename(workspace, point, "glow")
    workspace.edit(CAMP / "more.hoyle", "formula f(c: camper) = c.mood +* 1")
    assert len(rename(workspace, point, "glow")) == count_of(workspace, "warmth")


def test_a_shared_file_is_renamed_in_every_project_that_uses_it(write):
    root = write(
        {
            "common/hoyle.toml": "",
            "common/size.hoyle": "const size = 1",
            "a/hoyle.toml": "",
            "a/a.hoyle": 'use "../common"\nconst a = size',
            "b/hoyle.toml": "",
            "b/b.hoyle": 'use "../common"\nconst b = size',
            "c/hoyle.toml": "",
            "c/c.hoyle": "const size = 2",
        }
    ).resolve()
    workspace, point = Workspace([root]), Point(root / "a/a.hoyle", 2, 11)
    assert brief(edit.place for edit in rename(workspace, point, "bulk")) == [
        "a.hoyle:2",
        "b.hoyle:2",
        "size.hoyle:1",
    ]
    with pytest.raises(CannotRename, match=r"b\.hoyle:2"):
        rename(workspace, point, "b")
