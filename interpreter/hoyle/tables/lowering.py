"""Turns a `table` and its file into a const, with a type for each row where types are wanted."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from hoyle.diagnostics import CheckError, Column, Diagnostic, listed
from hoyle.numbers import NumberError
from hoyle.syntax import nodes
from hoyle.tables import cells
from hoyle.tables.csv_files import read_csv
from hoyle.tables.json_files import read_json
from hoyle.tables.sheets import Row, Sheet, find_header, folded, near_heading, refusal, type_name

KEY = " key"  # What the key column fills, which is no name of an author's.
_TOTAL = re.compile(
    r"(?:(?:grand )?total[es]?|sum|summe|gesamt|somme|suma|итого|合計|合计|합계):?", re.IGNORECASE
)


class Field(NamedTuple):
    """A field or a prop that a column may fill. One that `is_number` can show the file's decimal mark."""

    name: str
    is_needed: bool
    is_number: bool = False


class Wanted(NamedTuple):
    """A row is a record of `fields`, or a type with `trait`. `given` are the first values of `extend`s."""

    fields: Sequence[Field]
    trait: nodes.Ref | None = None
    given: Collection[tuple[str, str]] = ()


def lower(
    table: nodes.Table, wanted: Wanted | None, file: str, content: str | bytes | None, out: list[Diagnostic]
) -> list[nodes.Node]:
    """With nothing `wanted` or no `content`, a mistake has been reported, and the table is empty."""
    rows, types = nodes.TableRows(place=table.path.place), None
    if wanted and content is not None:
        fields = [*wanted.fields, Field(KEY, True)] if table.key else wanted.fields
        headings = {f.name: table.key.text if table.key and f.name == KEY else f.name for f in fields}
        try:
            sheet = _read(table, file, content, {folded(heading) for heading in headings.values()})
            types = _Lowering(sheet, file, fields, headings, out).fill(rows, wanted)
        except CheckError as error:
            out += error.diagnostics
    const = nodes.Const(
        table.name, rows, table.type, doc=table.doc, override=table.override, place=table.place
    )
    item = getattr(table.type, "item", None) or getattr(table.type, "value", None)
    if types is None and (isinstance(item, nodes.TypeType) or any(d.place == table.type.place for d in out)):
        return [const, nodes.Broken(place=table.place)]  # Any unknown name may be one of its rows.
    return [const, *(types or ())]


def _read(table: nodes.Table, file: str, content: str | bytes, names: Collection[str]) -> Sheet:
    if isinstance(content, bytes):
        from hoyle.tables.workbooks import read_workbook

        return read_workbook(content, file, table.sheet)
    if table.sheet:
        message = f"only a workbook has sheets, and `{file}` is none"
        raise CheckError([Diagnostic("bad-table", message, table.sheet.place, "remove `sheet`")])
    is_json = PurePath(file).suffix.lower() == ".json"
    return read_json(content, file) if is_json else read_csv(content, file, names)


class _Lowering:
    """`columns` has those that the header names, by what they fill; `lacking` are needed, and not there."""

    def __init__(
        self, sheet: Sheet, file: str, fields: Sequence[Field], names: dict[str, str], out: list[Diagnostic]
    ) -> None:
        self.sheet, self.out, self.has_lost_rows = sheet, out, False
        self.needed = {field.name for field in fields if field.is_needed}
        self.is_json = bool(sheet.rows) and not sheet.rows[0].number
        count, position = find_header(
            sheet.rows[: 1 if self.is_json else None], {*map(folded, names.values())}
        )
        if not sheet.rows or not (count or self.is_json or len(names) < 2):
            where = f"the sheet `{sheet.name}`" if sheet.name else "this table"
            wanted = listed((f"`{name}`" for name in dict.fromkeys(names.values())), "or")
            message = f"no row of {where} names a column {wanted}" if sheet.rows else f"{where} is empty"
            help = "it needs a header, whose cells are parted by commas, semicolons or tabs"
            if sheet.name:
                help = 'give it a header, or name another sheet with `sheet "…"`'
            raise refusal("missing-column", message, file, help)
        self.header, self.rows = sheet.rows[position], sheet.rows[position + 1 :]
        self.columns: dict[str, Column] = {}
        self.match(names)
        self.lacking = sorted(self.needed.difference(self.columns))
        amounts = [self.columns[f.name].position for f in fields if f.is_number and f.name in self.columns]
        self.mark = cells.decimal_mark(
            (r.cells.get(at) for r in self.rows for at in amounts), sheet.separator != ";" and not sheet.name
        )
        if not self.is_json and len(self.rows) > 2 and any(map(self.is_total, self.rows[-1].cells)):
            self.rows.pop()

    def is_total(self, position: int) -> bool:
        """Whether the last row says that it is a total, and this column bears it out."""
        last = self.rows[-1].cells
        if not _TOTAL.fullmatch(str(last[min(last)])):
            return False
        try:
            *parts, total = (cells.number(row.cells.get(position, "0"), self.mark) for row in self.rows)
        except (cells.BadCell, NumberError):
            return False
        return bool(total) and abs(sum(parts) - total) <= len(parts)

    def column(self, position: int, name: str = "") -> Column:
        heading = " ".join(str(self.header.cells.get(position, "")).split())
        return Column(self.sheet.name, position, heading, name, self.is_json)

    def error(self, code: str, message: str, row: Row, column: Column, help: str | None = None) -> None:
        self.out.append(Diagnostic(code, message, row.place(column), help))

    def match(self, names: dict[str, str]) -> None:
        found: dict[str, list[int]] = {}
        for position, heading in self.header.cells.items():
            found.setdefault(folded(str(heading)), []).append(position)
        read = {folded(name) for name in names.values()}
        others = {
            str(self.header.cells[at[0]]): at[0] for heading, at in found.items() if heading not in read
        }
        for fills, name in names.items():
            first, *again = found.get(folded(name), [-1])
            if first >= 0:
                self.columns[fills] = self.column(first, name)
            for position in again:
                message = f"two columns are called `{name}`"
                self.error("bad-table", message, self.header, self.column(position), "rename or remove one")
        missing = {name: fills for fills, name in names.items() if fills not in self.columns}
        for name, fills in missing.items() if self.rows or not self.is_json else ():
            near = near_heading(name, others)
            place = self.header.place(self.column(others[near] if near else -1))
            help = f"did you mean `{name}`?" if near else f"add one, or give `{name}` a default"
            if fills in self.needed:
                help = help if near or fills != KEY else "add one, or name another after `key`"
                if others and not near:
                    help += f"; nothing reads {listed(map(cells.quote, others), 'or')}"
                self.out.append(Diagnostic("missing-column", f"no column is called `{name}`", place, help))
            elif near:
                message = f"this column is not read, and `{name}` keeps its default"
                self.out.append(Diagnostic("unread-column", message, place, help, "warning"))

    def filled(self) -> Iterator[tuple[Row, dict[str, nodes.TableCell]]]:
        """Each row with its cells. A blank one is there only if it is needed."""
        width = self.header.width
        is_even = self.sheet.separator == "," and any(row.width == width for row in self.rows)
        for row in self.rows:
            if self.needed and not (
                self.is_json or any(c.position in row.cells for c in self.columns.values())
            ):
                continue  # It has only notes.
            if row.width > width and (is_even or max(row.cells) >= width):
                help = f"put quotes round a cell that holds `{self.sheet.separator}`, or add a heading"
                self.error(
                    "bad-table", "this row has more cells than the header", row, self.column(width), help
                )
                self.has_lost_rows = True
                continue
            yield (
                row,
                {
                    name: nodes.TableCell(row.cells.get(column.position), self.mark, place=row.place(column))
                    for name, column in self.columns.items()
                    if column.position in row.cells or name in self.needed
                },
            )

    def fill(self, rows: nodes.TableRows, wanted: Wanted) -> list[nodes.Node] | None:
        """Gives the rows their items, and returns their types; None if those cannot be named."""
        if KEY in self.lacking or (self.lacking and not wanted.trait):
            return None
        names = {name: nodes.Ident(name, place=self.header.place(c)) for name, c in self.columns.items()}
        rows.headings = tuple(ident for name, ident in names.items() if name != KEY)
        types: dict[str, nodes.Definition] = {}
        for row, found in self.filled():
            key = found.pop(KEY, None)
            if not wanted.trait:
                rows.items.append((key, nodes.TableCell(found, place=row.place(self.column(-1)))))
            elif key and (name := self.name_of(key, types)):
                body: list[nodes.Node] = [
                    nodes.FirstValue(names[prop], cell, place=cell.place)
                    for prop, cell in found.items()
                    if cell.value is not None or (name.text, prop) not in wanted.given
                ]
                body += (nodes.Broken(nodes.Ident(prop)) for prop in self.lacking)
                types[name.text] = nodes.Definition(
                    name, "type", (wanted.trait,), tuple(body), place=key.place
                )
                rows.items.append((key, nodes.Ref(name, kind="type", place=key.place)))
        return [*types.values(), *[nodes.Broken()] * (self.has_lost_rows and bool(wanted.trait))]

    def name_of(self, key: nodes.TableCell, types: dict[str, nodes.Definition]) -> nodes.Ident | None:
        code, help = "bad-cell", None
        try:
            name = "" if key.value is None else type_name(cells.text_of(key.value))
            if name and name not in types:
                return nodes.Ident(name, place=key.place)
            message = "this row needs a name, with a letter or a digit in it"
            if name:
                code, message = "duplicate-key", f"two rows have the name `{name}`"
                help = f"the other is at {types[name].place}; rename or remove one"
        except cells.BadCell as bad:
            message, help = (
                bad.message or f"a row's name must be a text, not {cells.quote(key.value)}",
                bad.help,
            )
        self.out.append(Diagnostic(code, message, key.place, help))
        self.has_lost_rows |= code == "bad-cell"
        return None
