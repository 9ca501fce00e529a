from pathlib import Path
from textwrap import dedent

import pytest

from hoyle import bundle
from hoyle.ide.navigation import definitions, highlights, references
from hoyle.ide.renaming import rename
from tests.ide.helpers import apply, at, brief, opened


@pytest.mark.parametrize(
    ("file", "marked", "places"),
    [
        ("things.yaml", "{agent: {‸warmth", "camp.hoyle:15"),
        ("things.yaml", "fuel > chill‸", "camp.hoyle:1"),
        ("things.yaml", "{object: ‸blanket", "camp.hoyle:43"),
        ("things.yaml", "{set: ‸stove.", "things.yaml:8"),
        ("things.yaml", "stove.props.‸fuel", "things.yaml:13"),
        ("scenarios.hoyle", "do fire.‸light", "things.yaml:23"),
        ("scenarios.hoyle", "is ‸embers", "things.yaml:16"),
        ("scenarios.hoyle", "== ‸no_fuel", "things.yaml:26"),
        ("scenarios.hoyle", "spawn ‸jar__content_water", "things.yaml:42"),
        ("scenarios.hoyle", "by ‸ann", "scenarios.hoyle:19"),
        ("hoyle.toml", "‸chill", "camp.hoyle:1"),
        ("camp.hoyle", "‸const", ""),
    ],
)
def test_definitions(file, marked, places):
    assert brief(definitions(*at(file, marked))) == places.split()


def test_a_pack_s_name_leads_into_the_pack():
    (place,) = definitions(*opened(more_hoyle="use injuries\nformula f(w: ‸wound) = 1"))
    assert Path(place.file).is_relative_to(bundle.RULES / "injuries")


def test_references_cross_files_and_syntaxes():
    found = at("camp.hoyle", "const ‸chill")
    assert brief(references(*found)) == ["camp.hoyle:1", "camp.hoyle:28", "hoyle.toml:2", "things.yaml:27"]
    assert brief(references(*found, with_declarations=False))[0] == "camp.hoyle:28"
    assert brief(highlights(*found)) == ["camp.hoyle:1", "camp.hoyle:28"]


def test_what_a_recipe_makes_up_is_no_reference_but_the_name_of_its_type_is():
    found = brief(references(*at("things.yaml", "  ‸log:")))
    assert found == ["scenarios.hoyle:21", "scenarios.hoyle:26", "things.yaml:31"]


@pytest.mark.parametrize(("marked", "span"), [("  ‸jar:", (17, 20)), ("  ‸water:", (30, 35))])
def test_a_variant_s_name_refers_to_both_of_its_types(marked, span):
    (place,) = [place for place in references(*at("things.yaml", marked)) if place.file.endswith(".hoyle")]
    assert (place.line, place.column, place.end_column) == (26, *span)


@pytest.mark.parametrize("marked", ["where: {name: ‸blazing", "- {name: ‸blazing", "in_stage: ‸blazing"])
def test_a_patch_s_where_and_what_it_replaces_are_references(marked):
    lines = [place.line for place in references(*at("things.yaml", marked)) if place.file.endswith(".yaml")]
    assert lines == [17, 26, 45, 45]


def test_names_deep_in_a_patch_are_references():
    text = """\
        object_defs:
          pot:
            props: {‸heat: {value: 1}}
            passives: [{conditions: [1 < heat], add: {self: {heat: 1}}}]
            on_spawn: {add: {self: {heat: 1}}}
        patch_object_defs:
          - {remove: pot.passives, where: {conditions: ["1 < heat"], add: {self: {heat: 1}}}}
          - {set: pot.on_spawn.add.self.heat, value: 2}
        """
    workspace, point = opened(more_yaml=text)
    assert [place.line for place in references(workspace, point)] == [3, 4, 4, 5, 7, 7, 8]
    apply(workspace, rename(workspace, point, "glow"))
    assert workspace.text(point.path) == dedent(text).replace("‸", "").replace("heat", "glow")
