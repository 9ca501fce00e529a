"""Reads what a cell holds as a number, a duration, a bool, a text or a list, as any locale writes them."""

import datetime
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from hoyle import numbers
from hoyle.syntax.tokens import UNIT_WORDS, shortened
from hoyle.tables.sheets import NARROW, Fault
from hoyle.values import Dice

ERROR = re.compile(r"#[¡¿]?[^\W\d_a-z]+(?:/0)?[!?]|#(?:N/[AD]|NV|Н/Д)|Err:\d{3}")
_DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[ T].*)?|0\d/\d\d|\d\d?月\d\d?日|\d\d?(?::\d\d){1,2}(?: [AP]M)?"
    r"|\d\d?(?:-|\. ?)[^\W\d]{3,5}\.?(?:-\d\d)?|[^\W\d]{3,5}-\d\d"
)
_NUMBER = re.compile(r"([-+−–]?) ?([.,]?\d(?:[\d.,'’\s]*\d)?)([eE][-+]?\d{1,9})?\s?(%?)")
_SPAN = re.compile(r"\s*([\d.,]+)\s*([^\W\d]+)")
# By the decimal mark. The other mark, a space or an apostrophe may part the thousands, or India's lakhs.
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{other}'’\s]\d{{3}})+|[1-9]\d?(?:{other}\d\d)+{other}\d{{3}})(?:{mark}(\d+))?"
    )
    for mark, other in ((r"\.", ","), (",", r"\."))
}
# After the first few, these are TRUE and FALSE as spreadsheets in other languages save them.
_TRUTHS = {
    word: truth
    for truth, words in (
        (True, "true yes y x 1 on ✓ wahr vrai verdadero vero verdadeiro waar sant sand prawda pravda истина"),
        (False, "false no n - 0 off falsch faux falso onwaar falskt falsk fałsz nepravda ложь"),
    )
    for word in words.split()
}


class BadCell(Exception):
    """With no `message`, it is simply not what was wanted."""

    def __init__(self, message: str | None = None, help: str | None = None) -> None:
        self.message, self.help = message, help


def quote(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return f"`{shortened(' '.join(str(value).split()))}`"


def _a_date(value: object) -> BadCell:
    help = "format the column as text and type it again, or write a fraction as `=1/4`"
    return BadCell(f"the spreadsheet turned this cell into a date or a time, {quote(value)}", help)


def _no_result() -> BadCell:
    help = "open the sheet in a spreadsheet and save it, which stores the results; a cell is never run"
    return BadCell("this cell is a formula with no stored result", help)


def _not_read(text: str, help: str | None = None) -> BadCell:
    if text.startswith("="):
        return _no_result()
    return _a_date(text) if _DATE.fullmatch(text) else BadCell(None, help)


def text_of(value: object) -> str:
    """Every reading starts here, so no kind of value lets a fault of the spreadsheet through."""
    if isinstance(value, Fault) and not value.text:
        raise _no_result()
    if isinstance(value, Fault) or (isinstance(value, str) and ERROR.fullmatch(value)):
        shown = quote(value.text if isinstance(value, Fault) else value)
        raise BadCell(f"this cell's formula gives the error {shown}", "mend the formula in the spreadsheet")
    if isinstance(value, str):
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise BadCell("this text holds half of a character")
        return value.strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, Decimal):
        return f"{value:f}" if abs(value.adjusted()) < 30 else str(value)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        raise _a_date(value)
    raise BadCell


def _narrowed(value: object) -> str:
    text = text_of(value)
    return text if text.isascii() else text.translate(NARROW)


def _readings(digits: str) -> dict[str, Decimal]:
    """What the digits come to, by each decimal mark with which they make sense."""
    found = {}
    for mark, pattern in _DIGITS.items():
        if parts := pattern.fullmatch(digits):
            found[mark[-1]] = Decimal(f"0{''.join(filter(str.isdecimal, parts[1]))}.{parts[2] or 0}")
    return found


def decimal_mark(values: Iterable[object], trusts_point: bool) -> str | None:
    """The mark that the numbers in these cells show, "" if they leave a point standing, or else None."""
    shown: set[str] = set()
    for text in {value for value in values if isinstance(value, str) and not value.isdecimal()}:
        if (found := _NUMBER.match(text)) and len(marks := _readings(found[2])) == 1:
            shown.update(marks)
    return shown.pop() if len(shown) == 1 else None if shown or not trusts_point else ""


@lru_cache(10_000)
def _steps(text: str, mark: str | None, unit: int) -> int:
    found = _NUMBER.fullmatch(text) if len(text) < 1_000 else None
    if not found or not (readings := _readings(found[2])):
        if re.match(r"\d*[dD]\d", text):
            raise BadCell(None, "for dice, declare it with `: dice` after its name")
        raise _not_read(text, "a number is written as `12`, `-1.5`, `1/4` or `40%`, with no unit")
    sign, digits, exponent, percent = found.groups("")
    if len(set(readings.values())) > 1:
        if not (mark or (mark == "" and "." in digits)):
            low, high = sorted(f"{each.normalize():f}" for each in readings.values())[:2]
            message = f"{quote(text)} may mean {low} or {high}, and the file does not settle which"
            raise BadCell(message, "write it with no mark for thousands, or with a fourth decimal")
        readings = {"": readings[mark or "."]}
    steps = numbers.from_decimal(f"{readings.popitem()[1]:f}{exponent}", unit // 100 if percent else unit)
    return steps if sign in ("", "+") else -steps


def number(value: object, mark: str | None) -> int:
    text = _narrowed(value)
    if isinstance(value, Decimal):
        return numbers.from_decimal(value)
    if "/" in text and not _DATE.fullmatch(text):
        if not (parts := re.fullmatch(r"([-+−]?)(?:(\d{1,99}) )?(\d{1,99}) ?/ ?(\d{1,99})", text)):
            raise _not_read(text, "leave it blank for the default")
        whole, top, bottom = (int(part or 0) for part in parts.groups()[1:])
        steps = numbers.given((whole * bottom + top) * numbers.ONE, bottom)
        return steps if parts[1] in ("", "+") else -steps
    return _steps(text, mark, numbers.ONE)


def duration(value: object, mark: str | None) -> tuple[int, bool]:
    """Its steps, and whether they count ticks."""
    if isinstance(value, datetime.timedelta):
        return numbers.from_decimal(round(value.total_seconds(), 3)), False
    text = _narrowed(value)
    sign, rest = (-1, text[1:]) if text.startswith(("-", "−")) else (1, text.removeprefix("+"))
    parts = _SPAN.findall(rest.lower()) if len(rest) < 100 and not _SPAN.sub("", rest) else []
    if len(parts) == 1 and parts[0][1] in ("tick", "ticks"):
        return sign * _steps(parts[0][0], mark, numbers.ONE), True
    units = [numbers.UNITS.get(UNIT_WORDS.get(word, word), 0) for _, word in parts]
    if not units or not all(units):
        raise _not_read(text, "give it a unit, as in `3s`, `1h 30min` or `2 ticks`")
    total = sum(_steps(digits, mark, unit) for (digits, _), unit in zip(parts, units, strict=True))
    return sign * numbers.bounded(total), False


def dice(value: object, mark: str | None) -> Dice:
    text = _narrowed(value).replace("−", "-").replace("–", "-")
    if re.search(r"[dD]\d", text):
        return Dice.parse(text)
    try:
        return Dice.of((), number(value, mark))
    except BadCell as bad:
        raise bad if bad.message else BadCell(None, "dice are written as `2d6`, `1d20 + 5` or `3`") from None


def truth(value: object) -> bool:
    text = _narrowed(value)
    found = _TRUTHS.get(re.sub(r"(?<=\d)[.,]0+$", "", text.casefold()))
    if found is None:
        raise _not_read(text, "write `TRUE`, `yes`, `x` or `1`; or `FALSE`, `no` or `0`")
    return found


def items(value: object, of_numbers: bool) -> list[object]:
    """Among numbers that are parted by another sign, a comma is part of the number."""
    if isinstance(value, list):
        return value
    if isinstance(value, dict):
        return [value]
    text = text_of(value)
    if not isinstance(value, str):
        return [value]
    parting = r"[;|\n]|,\s" if of_numbers and re.search(r"[;|\n]|,\s", text) else r"[,;|\n]"
    if of_numbers and parting == r"[,;|\n]" and re.search(r"\d,0\d", text):
        raise BadCell(f"{quote(text)} may be one number or several", "part the items with `;`")
    return [item for part in re.split(parting, text) if (item := part.strip())]
