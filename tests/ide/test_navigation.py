from pathlib import Path

import pytest

from hoyle import bundle
from hoyle.ide.navigation import definitions, highlights, references
from tests.ide.helpers import at, brief, opened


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


def test_what_a_recipe_makes_up_is_no_reference():
    assert brief(references(*at("things.yaml", "  ‸log:"))) == ["scenarios.hoyle:21", "things.yaml:31"]
