"""Reads one sheet of an xlsx or ods file.

Calamine gives the values. It shows an error, or a formula that was never worked out, as a blank, and it
makes room for every cell up to the furthest. So the XML is gone through first, for those and for its size.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse

from python_calamine import CalamineError, CalamineWorkbook

from hoyle import limits
from hoyle.diagnostics import CheckError, Place, misspelt
from hoyle.syntax import nodes
from hoyle.tables.cells import ERROR
from hoyle.tables.sheets import Fault, Row, Sheet, folded, limit_size, refusal

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_MOST_HELD = 1_500_000  # Elements of XML at once: more than a spreadsheet has rows.
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, EOFError, LookupError, ValueError)


class _Survey:
    """One sheet's size so far, and its `faults` by row and column from 0."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.faults: dict[tuple[int, int], Fault] = {}
        self.height = self.width = self.characters = 0

    def note(self, rows: range, columns: range, length: int, fault: Fault | None) -> None:
        self.height, self.width = max(self.height, rows.stop), max(self.width, columns.stop)
        self.characters += length * (rows.stop - rows.start) * (columns.stop - columns.start)
        limit_size(self.file, self.height, self.height * self.width, self.characters)
        if fault is not None:
            self.faults.update(((row, column), fault) for row in rows for column in columns)


def read_workbook(data: bytes, file: str, wanted: nodes.Text | None) -> Sheet:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        limit_size(file, unpacked=sum(member.file_size for member in archive.infolist()))
        if "content.xml" in archive.namelist():
            surveys = _survey_ods(archive, file)
            name = _choose(list(surveys), wanted, file)
            survey = surveys[name]
        else:
            parts = _parts_of_xlsx(archive, file)
            name = _choose(list(parts), wanted, file)
            survey = _survey_xlsx(archive, parts[name], file)
        sheet = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_name(name)
        grid = sheet.to_python(skip_empty_area=False)
    except (*_DAMAGE, RuntimeError):
        message = "this is no xlsx or ods workbook, or it is damaged or has a password"
        raise refusal("bad-table", message, file, "open it, and save it again with no password") from None
    found = {
        row: {at: value for at, cell in enumerate(cells) if (value := _value(cell)) != ""}
        for row, cells in enumerate(grid)
    }
    for (row, column), fault in survey.faults.items():
        found.setdefault(row, {})[column] = fault
    rows = [Row(at + 1, found[at], partial(_span, file, at + 1)) for at in sorted(found) if found[at]]
    return Sheet(rows, name)


def _value(cell: object) -> object:
    """A spreadsheet shows fifteen digits, and those after are the noise of its arithmetic."""
    if isinstance(cell, float | int) and not isinstance(cell, bool):
        return Decimal(f"{cell:.15g}")
    return cell.strip() if isinstance(cell, str) else cell


def _span(file: str, line: int, position: int) -> Place:
    return Place(file, line, position + 1, line, position + 2)


def _choose(names: list[str], wanted: nodes.Text | None, file: str) -> str:
    if wanted is None or wanted.value in names:
        return wanted.value if wanted else names[0]
    for name in names:
        if folded(name) == folded(wanted.value):
            return name
    message = f"`{file}` has no sheet `{wanted.value}`"
    mistake = misspelt("bad-table", message, wanted.place, wanted.value, names)
    raise CheckError([mistake._replace(help=mistake.help or f"it has {', '.join(names[:20])}", fix=None)])


def _ended(archive: zipfile.ZipFile, file: str, part: str, *tags: str) -> Iterator[tuple[str, Element]]:
    """Each element with one of these tags, which is emptied once it has been seen."""
    with archive.open(part) as stream:
        held = 0
        for _, element in iterparse(stream):
            if (held := held + 1) > _MOST_HELD:
                limit_size(file, cells=limits.TABLE_CELLS + 1)
            if (tag := element.tag.rpartition("}")[2]) in tags:
                yield tag, element
                held -= sum(1 for _ in element.iter()) - 1
                element.clear()


def _parts_of_xlsx(archive: zipfile.ZipFile, file: str) -> dict[str, str]:
    """Where each sheet is kept, by its name."""
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.attrib["Target"].lstrip("/").removeprefix("xl/") for link in links}
    return {
        sheet.attrib["name"]: f"xl/{targets[value]}"
        for _, sheet in _ended(archive, file, "xl/workbook.xml", "sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _survey_xlsx(archive: zipfile.ZipFile, part: str, file: str) -> _Survey:
    survey, shared, row = _Survey(file), "xl/sharedStrings.xml", 0
    texts = _ended(archive, file, shared, "si") if shared in archive.namelist() else ()
    lengths = [sum(map(len, text.itertext())) for _, text in texts]
    for _, element in _ended(archive, file, part, "row"):
        row, column = int(element.get("r", row + 1)), 0
        for cell in element:
            column += 1
            if address := re.fullmatch(r"([A-Z]{1,3})(\d+)", cell.get("r", "").upper()):
                row = int(address[2])
                column = sum((ord(letter) - 64) * 26**at for at, letter in enumerate(address[1][::-1]))
            if inside := {child.tag.rpartition("}")[2]: child.text for child in cell}:
                kind, value, fault = cell.get("t"), inside.get("v"), None
                if kind == "e":
                    fault = Fault(value or "#N/A")
                elif "f" in inside and not (value or "is" in inside or (kind == "str" and "v" in inside)):
                    fault = Fault()
                length = lengths[int(value)] if kind == "s" and value else 0
                survey.note(range(row - 1, row), range(column - 1, column), length, fault)
    return survey


def _survey_ods(archive: zipfile.ZipFile, file: str) -> dict[str, _Survey]:
    """Of every sheet, since calamine reads them all."""
    surveys: dict[str, _Survey] = {}
    survey, rows, cells, characters = _Survey(file), range(0), 0, 0
    for tag, element in _ended(archive, file, "content.xml", "table", "table-row"):
        if tag == "table":
            cells, characters = cells + survey.height * survey.width, characters + survey.characters
            limit_size(file, cells=cells, unpacked=characters)
            surveys[element.get(f"{_TABLE}name", "")], survey, rows = survey, _Survey(file), range(0)
            continue
        rows, columns = _repeated(rows, element.get(f"{_TABLE}number-rows-repeated")), range(0)
        for cell in element:
            columns = _repeated(columns, cell.get(f"{_TABLE}number-columns-repeated"))
            has_value, has_formula = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_TABLE}formula")
            if has_value or has_formula:
                text = "".join(piece for line in cell.findall(f"{_TEXT}p") for piece in line.itertext())
                fault = None
                if has_formula and (ERROR.fullmatch(text) or not (has_value or len(cell))):
                    fault = Fault(text)
                spaces = sum(abs(int(run.get(f"{_TEXT}c", 1))) for run in cell.iter(f"{_TEXT}s"))
                survey.note(rows, columns, len(text) + spaces, fault)
    return surveys


def _repeated(before: range, count: str | None) -> range:
    return range(before.stop, before.stop + max(1, int(count or 1)))
