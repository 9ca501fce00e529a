"""However a table is saved, it gives the same rows, or a message that names the cause."""

import datetime
import json
import random
import re

import pytest

from hoyle import limits
from tests.tables.sheets import CLEAN, ROWS, RULES, WANTED, mistake, mistakes, ods, read, rewritten, xlsx

OBJECTS = [
    {"Name": "Ice Lance", "cost": 1200, "reach": 2.5, "schools": ["fire", "Deep-Frost"], "rare": True},
    {"name": "Éclair", "cost": "3", "reach": None, "lore": {"by": []}},
]
SAVED = {
    "clean.csv": CLEAN,
    "germany.csv": "\ufeffZauber, alle;;;;\r\n;;;;\r\nName;Cost;Reach;Schools;Rare\r\n"
    "Ice Lance;1.200;2,5;Fire, Deep Frost;WAHR\r\n;;;;\r\nE\u0301clair ;3;;;FALSCH\r\n;;;;\r\n",
    "france.csv": "sep=;\nname;cost;reach;schools;rare\n"
    "Ice Lance;1\u202f200;250 %;fire|deep frost;VRAI\nÉclair;3",
    "total.csv": CLEAN + "Total,1203,2.5,,\n",
    "wide.csv": CLEAN.replace("2.5", "２．５").replace("fire", "Ｆｉｒｅ"),
    "thousands.csv": CLEAN.replace("1200", '"1,200"'),
    "typed.csv": "name, cost, reach, schools, rare\n"
    'Ice Lance, 1.2E+03, 5/2, "fire; deep_frost", x\nÉclair, +3\n',
    "notes.csv": 'why,RARE,name,cost,reach,schools\n"a\n""b""",1,Ice-Lance,1200,2 1/2,"fire\ndeep_frost"\n'
    "more to come,,,,,\n,0,Éclair,3.0,,\n",
    "tabs.TSV": "name\tcost\treach\tschools\trare\n"
    "Ice Lance\t1200\t2,5\tfire,deep_frost\tTRUE\rÉclair\t3\t\t\t",
    "objects.json": json.dumps(OBJECTS, indent=1),
    "book.xlsx": xlsx(Spells=ROWS, Notes=[["#REF!"]]),
    "book.ods": ods(Spells=[*ROWS, 1_000_000], Notes=[["x"]]),
}


@pytest.mark.parametrize("name", SAVED)
def test_each_way_of_saving_gives_the_same_rows(name):
    assert read(SAVED[name], name) == WANTED
    assert mistakes(SAVED[name], name) == []


@pytest.mark.parametrize(
    ("old", "new", "code", "line", "words"),
    [
        ("deep_frost", "deep_forst", "bad-cell", 2, "column D `schools`.*did you mean `deep_frost`"),
        ("name,cost", "name,cots", "missing-column", 1, "column B `cots`.*did you mean `cost`"),
        ("name,cost", "nmae,cost", "missing-column", 1, "did you mean `name`"),
        ("reach", "Reach (m)", "unread-column", 1, "did you mean `reach`"),
        ("rare\n", "Cost\n", "bad-table", 1, "two columns"),
        ("Éclair,3", "Éclair,", "bad-cell", 3, "`cost` is blank"),
        ("Éclair", "ice lance", "duplicate-key", 3, "spells.csv:2"),
        ("Éclair", "", "bad-cell", 3, "needs a name"),
        ("Éclair", "#NAME?", "bad-cell", 3, "gives the error"),
        ("Éclair", "spell", "duplicate-name", 3, "row 3, column A"),
        (",3,", ",reach * 2,", "bad-cell", 3, "must be a number"),
        (",3,", ",#BEZUG!,", "bad-cell", 3, "gives the error `#BEZUG!`"),
        (",3,", ",=B2/2,", "bad-cell", 3, "no stored result"),
        (",3,", ",04-Jan,", "bad-cell", 3, "into a date"),
        (",3,", ",1/4/2024,", "bad-cell", 3, "into a date"),
        (",3,", ",1/0,", "bad-cell", 3, "division by zero"),
        (",3,", ",1e999,", "bad-cell", 3, "limit on size"),
        (",3,", ",1,5,", "bad-table", 3, "more cells than the header"),
        (",3,", ',"3,', "bad-table", 3, "closing quote"),
        ("1200,2.5", '"1,200",2', "bad-cell", 2, "may mean 1.2 or 1200"),
        (CLEAN, "name;cost\nA;1.200", "bad-cell", 2, "may mean 1.2 or 1200"),
        (CLEAN, 'name,cost,notes\nA,"1,200","1,5"', "bad-cell", 2, "does not settle"),
        (CLEAN, 'name,cost\nA,"1,200"\nB,"1,5"\nC,1.5', "bad-cell", 2, "does not settle"),
        (CLEAN, "", "missing-column", 1, "is empty"),
        (CLEAN, "name|cost\nA|1", "missing-column", 1, "commas, semicolons or tabs"),
    ],
)
def test_a_mistake_is_told_once_in_its_cell(old, new, code, line, words):
    found = mistake(CLEAN.replace(old, new))
    assert (found.code, found.file, found.line) == (code, "spells.csv", line)
    assert re.search(words, str(found))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_named(encoding):
    found = mistake(CLEAN.replace("É", "E" if encoding == "utf-16-le" else "É").encode(encoding))
    assert found.code == "not-utf8"
    assert "CSV UTF-8" in found.help


def test_a_row_called_total_that_is_no_sum_is_a_row():
    assert list(read(CLEAN + "Total,7,,,\n")) == [*WANTED, "total"]


def test_one_cause_has_one_error_with_a_count():
    rows = "".join(f"Spell {n},{n} gp,{chr(97 + n % 26)}\n" for n in range(300))
    found = mistakes("name,cost,reach\n" + rows)
    assert [(d.line, d.place.of.name, "300 in all" in d.message) for d in found] == [
        (2, "cost", True),
        (2, "reach", True),
    ]
    assert [d.line for d in mistakes("name,cost,schools\nA,1,frie\nB,1,fier\nC,1,frie\n")] == [2, 3]


def test_a_table_that_cannot_be_read_raises_nothing_further():
    rules = (
        RULES
        + 'extend ice_lance { prop chill = 1 }\nscenario "s" { let a = spawn éclair; expect a.cost == 3 }'
    )
    for content in "", CLEAN.replace("name", "nom"), CLEAN.replace(",3,", ",1,5,"):
        assert len(mistakes(content, "spells.csv", rules)) == 1


def test_a_line_break_in_a_cell_moves_the_line_and_not_the_row():
    found = mistake('name,notes,cost\nA,"x\ny",1\nB,,free\n')
    assert (found.line, found.place.in_text()[1:], found.place.of.position) == (3, (4, 4, 4, 8), 2)


def with_cost(value):
    return [*ROWS[:4], ["Éclair", value]]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.xlsx", xlsx(Spells=with_cost("#REF!")), "gives the error `#REF!`"),
        ("a.xlsx", xlsx(Spells=with_cost("=1+2")), "no stored result"),
        ("a.xlsx", xlsx(Spells=with_cost(datetime.date(2024, 1, 4))), "into a date"),
        ("a.ods", ods(Spells=with_cost({"formula": "of:=1+2"})), "no stored result"),
        ("a.ods", ods(Spells=with_cost({"valuetype": "date", "datevalue": "2024-01-04"})), "into a date"),
        (
            "a.ods",
            ods(
                Spells=with_cost({"formula": "of:=1/0", "valuetype": "float", "value": 0, "shown": "#DIV/0!"})
            ),
            "gives the error `#DIV/0!`",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_of_a_workbook_is_shown_in_its_cell(name, content, words):
    found = mistake(content, name)
    assert (found.file, found.line, found.column) == (name, 5, 2)
    assert found.message.startswith("sheet `Spells`, row 5, column B `Cost`: ")
    assert words in found.message


def test_a_text_in_a_workbook_does_not_show_what_its_point_means():
    assert "may mean 1.2 or 1200" in mistake(xlsx(S=with_cost("1.200")), "a.xlsx").message
    assert read(xlsx(S=with_cost("0.125")), "a.xlsx")["éclair"][0] == 0.125


def test_a_formula_gives_its_stored_result():
    assert read(rewritten(xlsx(Spells=with_cost("=1+2")), b"<v />", b"<v>3</v>"), "a.xlsx") == WANTED
    assert read(ods(S=with_cost({"formula": "of:=1+2", "valuetype": "float", "value": 3})), "a.ods") == WANTED


@pytest.mark.parametrize(("name", "make"), [("a.xlsx", xlsx), ("a.ods", ods)])
def test_a_sheet_is_chosen_by_its_name(name, make):
    book = make(Cover=[["Read me"]], Spells=ROWS)
    assert read(book, name, RULES.replace(" key", ' sheet "spells" key')) == WANTED
    assert "`Cover`" in mistake(book, name).message
    found = mistake(book, name, RULES.replace(" key", ' sheet "Spels" key'))
    assert (found.file, found.help) == ("game.hoyle", "did you mean `Spells`?")


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        ('[\n{"name": "A",\n "cost": "free"}]', 3, "key `cost`"),
        ('[\n{"name": "A", "cost": 1},\n{"name": "B"}]', 3, "is blank"),
        ('[{"name": "A", "cost": NaN}]', 1, "must be a number"),
        ('[{"name": "A", "cost": 1,\n"Cost": 2}]', 2, "twice"),
        ('[{"name": "A", "cost": 1},\n]', 2, "not JSON"),
        ('{"name": "A"}', 1, "a list of objects"),
        ("[\n1]", 2, "must be an object"),
        ("[" * 100_000, 1, "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_in_json_is_on_its_line(content, line, words):
    found = mistake(content, "a.json")
    assert (found.line, words in found.message) == (line, True)


def test_a_table_past_a_limit_is_refused(monkeypatch):
    far = rewritten(xlsx(S=ROWS), b'r="F5"', b'r="XFD99999"')
    wide = ods(S=[*ROWS, 100_000, [{"valuetype": "float", "value": 1, "numbercolumnsrepeated": 16_000}]])
    assert "cells" in mistake(far, "a.xlsx").message
    assert "cells" in mistake(wide, "a.ods").message
    assert "cells" in mistake(rewritten(wide, b"16000", b"9" * 30), "a.ods").message
    assert "rows" in mistake(rewritten(wide, b'repeated="1"', b'repeated="%d"' % 10**30), "a.ods").message
    with monkeypatch.context() as patch:
        patch.setattr("hoyle.tables.workbooks._MOST_HELD", 100)
        assert read(SAVED["book.xlsx"], "a.xlsx") == WANTED
        assert "cells" in mistake(xlsx(S=[*ROWS, [1] * 100]), "a.xlsx").message
    monkeypatch.setattr(limits, "TABLE_ROWS", 1)
    assert all("limit on rows" in mistake(content, name).message for name, content in SAVED.items())
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000)
    assert "unpacked" in mistake(SAVED["book.xlsx"], "a.xlsx").message
    monkeypatch.setattr(limits, "TABLE_BYTES", 10)
    assert "file size" in mistake(CLEAN).message


@pytest.mark.parametrize("name", ["germany.csv", "notes.csv", "objects.json", "book.xlsx", "book.ods"])
def test_a_damaged_file_raises_nothing(name):
    chance, whole = random.Random(1), SAVED[name]
    whole, codes = whole if isinstance(whole, bytes) else whole.encode(), set()
    for _ in range(60):
        at = chance.randrange(len(whole))
        damaged = whole[:at] + chance.choice([b"", b'"', b"\n", b";", b"]", b"9"]) + whole[at + 1 :]
        codes.update(d.code for d in mistakes(damaged, name))
    assert "bad-table" in codes
