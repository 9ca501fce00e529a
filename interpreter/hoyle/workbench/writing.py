"""Writes a tuned value back to the one literal or cell that gave it."""

import json
import re
from pathlib import Path

from hoyle import program
from hoyle.diagnostics import CellPlace, Place
from hoyle.output.files import write_file
from hoyle.program import Files, WrongCall
from hoyle.program.files import CONFIG, pack_of, real
from hoyle.syntax import nodes
from hoyle.syntax.tokens import LINE_BREAK
from hoyle.trees import walk
from hoyle.workbench.knobs import Knob, Knobs
from hoyle.workbench.project import Project

_QUOTED = re.compile(r"""(\s*)(["']?)(.*?)\2(\s*)""", re.DOTALL)
_AFTER_KEY = re.compile(r"""["']?[ \t]*=[ \t]*("[^"\n]*"|'[^'\n]*'|[^\s,#}]+)""")
_BARE = re.compile(r"-?\d+(\.\d+)?|true|false")  # What JSON and TOML take with no quotes.


def write_back(project: Project, name: str, was: str, value: str) -> str:
    """Says what it has done, or raises `WrongCall`. `was` is the value that the page showed for the file.

    Nothing is written unless the new text gives just the values that the setting gave.
    """
    with project.lock:
        project.reread()
        if project.is_old:
            raise WrongCall("nothing is written while the rules have errors")
        version, value = project.good, value.strip()
        knobs, knob = version.knobs, version.knobs.all.get(name)
        if knob is None:
            raise WrongCall(f"the rules no longer have `{name}`")
        if (now := knobs.data(knob)["value"]) != was:
            message = f"the file has been edited since, and `{name}` is now {now} there, so it is left alone"
            raise WrongCall(message, "tune it again to replace that")
        wanted = Knobs(version.tuned({name: value}))
        place = _destination(knobs, knob, value)
        try:
            before = Path(place.file).read_bytes()
            text = _edited(before.decode(), place, knobs, knob, value)
            loaded = program.load_plan(version.plan, files=Files({place.file: text}))
            is_right = loaded.ok and _values(Knobs(loaded)) == _values(wanted)
            as_read = Files({place.file: before}).read(Path(place.file), len(before) + 1)
            if as_read != version.texts[place.file] or Path(place.file).read_bytes() != before:
                raise WrongCall(f"`{place.file}` has just been edited, so it is left alone", "try again")
        except OSError as error:
            raise WrongCall(f"cannot read `{place.file}`: {error.strerror}") from None
        if not is_right:
            message = f"writing {value} at {place} would not do the same as setting `{name}`"
            raise WrongCall(message, "other values may share it; change it there by hand")
        write_file(Path(place.file), text)
        project.reread()
    return f"Wrote {name} = {value} to {Path(place.file).name}."


def _values(knobs: Knobs) -> dict[tuple[str, str], object]:
    """By each type that has it, since a setting changes which of them share a knob."""
    types = knobs.program.types
    return {
        (owner, knob.node.name): knobs.value(knob)
        for knob in knobs.all.values()
        for owner in [each.name for each in knob.owners if each.name in types] + [""] * (not knob.owners)
    }


def _destination(knobs: Knobs, knob: Knob, value: str) -> Place:
    """A bundled pack is never changed, so its values go to the settings, at a place whose line is 0."""
    place, loaded = knobs.place(knob), knobs.loaded
    if pack := pack_of(real(place.file)):
        if loaded.snapshot.configs and not loaded.snapshot.excerpt:
            return Place(loaded.snapshot.configs[0].file, 0, 0, 0, 0)
        advice = f"put `{knob.name} = {_json(value)}` under [settings] in a {CONFIG}"
        raise WrongCall(f"`{knob.name}` belongs to the bundled pack {pack}", advice)
    if isinstance(place, CellPlace) and place.file not in loaded.texts:
        advice = f"in `{Path(place.file).name}`, change {place.cell} to {value}"
        raise WrongCall("a workbook is changed only by its spreadsheet", advice)
    if not knobs.is_literal(knob):
        message = f"`{knob.name}` is worked out by `{knobs.written(knob)}`, which a number would replace"
        raise WrongCall(message, f"change it by hand, at {place}")
    return place


def _json(value: str) -> str:
    return value if _BARE.fullmatch(value) else json.dumps(value, ensure_ascii=False)


def _edited(text: str, place: Place, knobs: Knobs, knob: Knob, value: str) -> str:
    """`text` is as on the disk, with its own line ends and any byte order mark."""
    if not place.line:
        return _with_setting(text, knob.name, value)
    starts = [int(text.startswith("\ufeff")), *(found.end() for found in LINE_BREAK.finditer(text))]
    span = place.in_text()
    start, end = starts[span.line - 1] + span.column - 1, starts[span.end_line - 1] + span.end_column - 1
    is_setting = knobs.setting(knob) is not None
    if is_setting and (found := _AFTER_KEY.match(text, end)):
        start, end = found.span(1)
    parts = _QUOTED.fullmatch(text[start:end])
    assert parts is not None
    lead, quote, old, trail = parts.groups()
    if value.startswith('"') and (quote or isinstance(place, CellPlace)):
        value = value[1:-1]
    if is_setting or (isinstance(place, CellPlace) and place.of.in_json):
        quote = quote or '"' * (not _BARE.fullmatch(value))
    elif isinstance(place, CellPlace):
        value = _as_cell(value, old, _decimal_mark(knobs, place))
        quote = quote or '"' * ("," in value and "," in (text[start - 1 : start], text[end : end + 1]))
    return f"{text[:start]}{lead}{quote}{value}{quote}{trail}{text[end:]}"


def _decimal_mark(knobs: Knobs, place: Place) -> str | None:
    parts = (part for module in knobs.loaded.modules for part in walk(module))
    return next((p.mark for p in parts if isinstance(p, nodes.TableCell) and p.place == place), "")


def _as_cell(value: str, old: str, mark: str | None) -> str:
    """As the file writes its others. With no `mark`, it has semicolons, and so most likely commas."""
    if value in ("true", "false"):
        pairs = (("no", "yes"), ("No", "Yes"), ("0", "1"), ("false", "true"))
        return next((pair for pair in pairs if old in pair), ("FALSE", "TRUE"))[value == "true"]
    return value.replace(".", ",") if mark in (",", None) else value


def _with_setting(text: str, name: str, value: str) -> str:
    end = "\r\n" if "\r\n" in text else "\n"
    line = f"{name if name.isascii() else _json(name)} = {_json(value)}"
    if table := re.search(r"^\ufeff?\[settings\][^\r\n]*", text, re.MULTILINE):
        return f"{text[: table.end()]}{end}{line}{text[table.end() :]}"
    gap = end * (1 if text.endswith("\n") else 2 if text else 0)
    return f"{text}{gap}[settings]{end}{line}{end}"
