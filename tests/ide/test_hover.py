import re

import pytest

from hoyle.ide.hover import hover
from tests.ide.helpers import CAMP, at, opened


def said(workspace, point):
    return re.sub(r"\]\(file:[^)]*\)", "]", hover(workspace, point).markdown)


def test_a_prop_shows_its_type_range_stages_text_and_every_rule_that_changes_it():
    assert said(*at("scenarios.hoyle", "ann.war‸mth == 31")).split("\n") == [
        "```hoyle",
        "prop warmth: number = 30 in 0..40",
        "  stage freezing alert danger",
        "  stage cosy from 20",
        "```",
        "",
        r"How warm the body is, in \*degrees\*.",
        "",
        "Of `camper`, [`camp.hoyle:15`]",
        "",
        "---",
        "",
        "**Modified by**",
        "- `modify parent.warmth += thickness` in `type blanket`, [`camp.hoyle:45`]",
        "",
        "**Written by**",
        "- `warmth -= chill per tick` in `type camper, passive shivers`, [`camp.hoyle:28`]",
        "- `warmth -= amount` in `type camper, handler drenched`, [`camp.hoyle:32`]",
        "- `add: {agent: {warmth: 5}, self: {fuel: -20}}`"
        " in `type stove, interaction light`, [`things.yaml:29`]",
    ]


def test_each_way_of_changing_a_prop_is_listed_and_no_namesake_s():
    text = """\
        trait vat { prop ‸level = 1 }
        type tank: vat {
          level = 2
          boost level by 10%
          transfer 1 from level to parent.mood per tick
          on spawn { transfer 1 from parent.mood to level }
        }
        type tub: vat { override prop level = 3; on spawn { level *= 2 } }
        type dam { prop level = 1; modify level += 1 }
        action fill() { spawn tank(level: 5) }
        """
    lines = re.findall(r"^- .*more\.hoyle:(\d+)", said(*opened(more_hoyle=text)), re.MULTILINE)
    assert lines == ["4", "5", "6", "8", "3", "10"]


@pytest.mark.parametrize(
    ("file", "marked", "first_line"),
    [
        ("camp.hoyle", "-= ‸chill", "const chill: number = 1"),
        ("camp.hoyle", "emit ‸splash", "event splash(target: camper, var amount: number) cancellable"),
        ("camp.hoyle", "amount: ‸doubled", "formula doubled(value: number) -> number"),
        ("camp.hoyle", "type ‸camper", "type camper: living"),
        ("camp.hoyle", "== ‸rain", "weather.rain"),
        ("camp.hoyle", "= ‸weather.", "enum weather { clear, rain }"),
        ("camp.hoyle", "is ‸cosy", "stage cosy from 20"),
        ("camp.hoyle", "apply ‸soaked", "status soaked"),
        ("camp.hoyle", "remember ‸nights", "memory nights keeps 5 { cold: bool }"),
        ("scenarios.hoyle", "into ann‸.worn", "ann: camper"),
        ("scenarios.hoyle", "into ann.‸worn", "slot worn accepts blanket"),
        ("things.yaml", "{prop: ‸fuel", "prop fuel: number = 45 in 0..100"),
        ("things.yaml", "fuel > ‸chill", "const chill: number = 1"),
        ("things.yaml", "  ‸stove:", "type stove: burning"),
    ],
)
def test_each_kind_of_name_has_a_signature(file, marked, first_line):
    assert said(*at(file, marked)).split("\n")[1] == first_line


def test_a_key_of_a_codex_is_explained_by_the_schema():
    assert (
        said(*opened(more_yaml="object_defs:\n  a:\n    on_spawn: {spawn: {‸object: a}}"))
        == "The type to make."
    )


def test_a_link_leads_to_the_line():
    assert f"({(CAMP / 'camp.hoyle').as_uri()}#L45)" in hover(*at("camp.hoyle", "prop ‸warmth")).markdown


def test_an_author_s_text_stays_text():
    text = '## <img src=x> [a](b) `[code]` _a_ a_b * 2\nconst ‸c = "```"'
    assert said(*opened(more_hoyle=text)).split("\n") == [
        "````hoyle",
        'const c: text = "```"',
        "````",
        "",
        r"\<img src=x> \[a](b) `[code]` \_a\_ a_b * 2",
    ]


def test_what_a_recipe_declares_quotes_nothing():
    assert (
        said(*opened(more_hoyle="formula f(x: log__split) = x.‸progress")).split("\n")[1]
        == "prop progress: number"
    )


def test_a_keyword_has_none():
    assert hover(*at("camp.hoyle", "co‸nst")) is None


def test_a_doc_comment_is_filled_in(tmp_path):
    text = (
        "trait card {\n  ## From {cost}.\n  prop cost = 1\n}\n## Costs {cost}.\ntype jab: card { cost = 2 }\n"
    )
    assert "Costs 2." in said(*opened(tmp_path, a_hoyle=text.replace("jab", "j‸ab")))
    assert "From 1." in said(*opened(tmp_path, a_hoyle=text + "const c = jab.co‸st"))
    assert "const fee" in said(*opened(tmp_path, a_hoyle="const fee = 1\n## Costs {f‸ee}.\ntype inn {}"))
