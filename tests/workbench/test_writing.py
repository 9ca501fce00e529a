"""Writing back changes one literal or cell and no other byte, or else says why not and changes nothing."""

from io import BytesIO
from pathlib import Path

import openpyxl
import pytest

from hoyle.program import WrongCall
from hoyle.workbench.writing import write_back

TABLE = """
trait beast { prop bite = 1; prop aim = 50%; prop pace = 1s; prop wild = false }
table beasts: [type beast] from "FILE" key name
"""


def shown(project, name):
    return project.good.knobs.find("", [name], None, 0)["named"][0]["value"]


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("file", "text", "name", "old", "new", "value"),
    [
        ("a.hoyle", "\ufeffconst fee = @ # 5\r\nconst other = 5\r\n", "fee", "5", "7.5", "7.5"),
        ("a.hoyle", 'const 名 = "😀"\ntype 樽 {\tprop 水 = @ in -9..9 }', "樽.水", "-3", "4", "4"),
        ("a.hoyle", "const rest = @\n", "rest", "90min", "45min", "45min"),
        ("a.hoyle", "const gear = @\n", "gear", "[1, 2]", "[3]", "[3]"),
        ("a.hoyle", "const title = @\n", "title", '"rat"', '"bog troll"', '"bog troll"'),
        ("a.hoyle", "enum mood { calm, cross }\nconst usual = @", "usual", "calm", "cross", "cross"),
        ("a.hoyle", "trait t { prop n = @ }\ntype a: t {}\ntype b: t { n = 1 }", "t.n", "1", "2", "2"),
        ("a.hoyle", "trait t { prop n = 1 }\ntype a: t {}\ntype b: t { n = @ }", "b.n", "1", "2", "2"),
        ("b.csv", "\ufeffName,Bite,Aim\r\nRat,2,60%\r\nBat,2,@\r\n", "bat.aim", "60%", "75%", "75%"),
        ("b.csv", 'Name,Notes,Bite\nRat,"two\nlines",2\nBat,"a, b", "@"\n', "bat.bite", "2", "3", "3"),
        ("b.csv", "Name;Bite;Pace\nRat;1,5;2s\nBat;@;1s\n", "bat.bite", "2", "2,25", "2.25"),
        ("b.csv", 'Name,Bite\nRat,"1,5"\nBat,@\n', "bat.bite", "2", '"2,5"', "2.5"),
        ("b.csv", "Name,Wild\nRat,@\n", "rat.wild", "no", "yes", "true"),
        ("b.tsv", "Name\tBite\nRat\t@", "rat.bite", "1/4", "0.5", "0.5"),
        ("b.json", '[{"name": "Rat",\n  "aim": @}]', "rat.aim", "0.5", '"60%"', "60%"),
        ("hoyle.toml", "[settings]\nfee = @ # Was 5.\n", "fee", "6", "8", "8"),
        ("hoyle.toml", '[settings]\nfee = "@"\n', "fee", "6%", "8%", "8%"),
    ],
)
def test_only_the_literal_changes(opened, file, text, name, old, new, value):
    rules = "const fee = 5" if file == "hoyle.toml" else TABLE.replace("FILE", file)
    project = opened({"a.hoyle": rules} | {file: text.replace("@", old).encode()})
    before = contents()
    assert write_back(project, name, shown(project, name), value) == f"Wrote {name} = {value} to {file}."
    assert contents() == before | {file: text.replace("@", new).encode()}
    assert shown(project, name) == value


def test_a_value_in_yaml(opened):
    text = "object_defs:\n  rat:\n    props:\n      bite: {value: @}  # Sharp.\n      size: {value: 2}\n"
    project = opened({"a.yaml": text.replace("@", "2")})
    write_back(project, "rat.bite", "2", "3")
    assert Path("a.yaml").read_text() == text.replace("@", "3")


@pytest.mark.parametrize(
    ("config", "after"),
    [
        ("strict = false", 'strict = false\n\n[settings]\nwashing_time = "30min"\n'),
        (
            "[settings] # Ours.\r\ncup = 200\r\n",
            '[settings] # Ours.\r\nwashing_time = "30min"\r\ncup = 200\r\n',
        ),
    ],
)
def test_a_value_of_a_bundled_pack_goes_to_the_settings(opened, config, after):
    project = opened({"a.hoyle": "use injuries", "hoyle.toml": config.encode()})
    write_back(project, "washing_time", "15min", "30min")
    assert Path("hoyle.toml").read_bytes() == after.encode()


def workbook():
    book, held = openpyxl.Workbook(), BytesIO()
    book.active.title = "Beasts"
    for row in (["Name", "Bite"], ["Rat", 2]):
        book.active.append(row)
    book.save(held)
    return held.getvalue()


@pytest.mark.parametrize(
    ("files", "name", "value", "said"),
    [
        ({"a.hoyle": "const a = 2\nconst b = a * 3"}, "b", "9", "worked out by `a * 3`"),
        ({"a.hoyle": "const b = 2 * 3"}, "b", "9", "worked out by `2 * 3`"),
        ({"a.hoyle": "const a = 2"}, "a", "2s +", "cannot be set"),
        ({"a.hoyle": "const a = 2; const b = 1"}, "a", "3 # b", "would not do the same"),
        ({"a.hoyle": "use injuries"}, "cup", "300", "put `cup = 300` under [settings]"),
        (
            {"a.hoyle": "type a { tags x }\ntype b { tags x }\nextend x { prop n = 1 }"},
            "a.n",
            "2",
            "would not do the same",
        ),
        (
            {"a.hoyle": TABLE.replace("FILE", "b.xlsx"), "b.xlsx": workbook()},
            "rat.bite",
            "3",
            "in `b.xlsx`, change sheet `Beasts`, row 2, column B `Bite` to 3",
        ),
    ],
)
def test_what_cannot_be_written_is_said(opened, files, name, value, said):
    project = opened(files)
    before = contents()
    with pytest.raises(WrongCall) as wrong:
        write_back(project, name, shown(project, name), value)
    assert said in str(wrong.value)
    assert contents() == before


def test_a_newer_edit_stands(opened, monkeypatch):
    project, file = opened({"a.hoyle": "const fee = 5\n"}), Path("a.hoyle")
    for text, said in (("const fee = 6\n", "is now 6"), ("const fee = \n", "have errors")):
        file.write_text(text)
        with pytest.raises(WrongCall, match=said):
            write_back(project, "fee", "5", "9")
        assert file.read_text() == text

    file.write_text("const added = 1\nconst fee = 5\n")  # An edit elsewhere in the file is kept.
    write_back(project, "fee", "5", "9")
    assert file.read_text() == "const added = 1\nconst fee = 9\n"

    file.write_text("const added = 2\nconst fee = 9\n")
    monkeypatch.setattr(project, "reread", lambda: None)  # As if it was saved in the midst of the write.
    with pytest.raises(WrongCall, match="just been edited"):
        write_back(project, "fee", "9", "10")
    assert file.read_text() == "const added = 2\nconst fee = 9\n"
