"""Small tables, and workbooks made from rows."""

import io
import zipfile

import openpyxl
from odf import opendocument, table, text

import hoyle
from hoyle.program import load_texts

RULES = """
enum school { fire, deep_frost }
trait spell {
  prop cost: number
  prop reach = 1
  prop schools: [school] = []
  prop rare = false
}
table spells: [type spell] from "FILE" key name
"""
CLEAN = 'name,cost,reach,schools,rare\nIce Lance,1200,2.5,"fire, deep_frost",yes\nÉclair,3,,,\n'
ROWS = [
    ["Spells of the north"],
    [],
    ["Name", "Cost", "Reach", "Schools", "Rare", "Notes"],
    ["Ice Lance", 1200, 2.5, "Fire, Deep Frost", True],
    ["Éclair", 3, None, None, False, "new"],
]
WANTED = {"ice_lance": [1200, 2.5, ["fire", "deep_frost"], True], "éclair": [3, 1, [], False]}


def files(content, name="spells.csv", rules=RULES):
    return {"game.hoyle": rules.replace("FILE", name), name: content}


def read(*given):
    rules = hoyle.load_texts(files(*given))
    world = rules.world()
    made = {kind: world.spawn(kind) for kind in rules.consts["spells"]}
    return {kind: [made[kind][prop] for prop in ("cost", "reach", "schools", "rare")] for kind in made}


def mistakes(*given):
    return load_texts(files(*given)).diagnostics


def mistake(*given):
    (only,) = mistakes(*given)
    return only


def xlsx(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def ods(**sheets):
    """A cell that is a dict gives its attributes, and a row that is a number is so many empty ones."""
    book, saved = opendocument.OpenDocumentSpreadsheet(), io.BytesIO()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            count, cells = (row, []) if isinstance(row, int) else (1, row)
            sheet.addElement(line := table.TableRow(numberrowsrepeated=count))
            for value in cells or [None]:
                line.addElement(_ods_cell(value))
    book.write(saved)
    return saved.getvalue()


def _ods_cell(value):
    match value:
        case None:
            return table.TableCell()
        case bool():
            given = {"valuetype": "boolean", "booleanvalue": value}
        case str():
            given = {"valuetype": "string", "shown": value}
        case dict():
            given = dict(value)
        case _:
            given = {"valuetype": "float", "value": value}
    shown = given.pop("shown", None)
    cell = table.TableCell(**given)
    if shown:
        cell.addElement(text.P(text=shown))
    return cell


def rewritten(workbook, old, new):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as source, zipfile.ZipFile(saved, "w") as target:
        parts = {name: source.read(name) for name in source.namelist()}
        assert any(old in part for part in parts.values())
        for name, part in parts.items():
            target.writestr(name, part.replace(old, new))
    return saved.getvalue()
