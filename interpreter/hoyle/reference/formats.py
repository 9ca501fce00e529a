"""The reference as Markdown, as CSV and as one page, and the file that it goes to."""

import html
import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from hoyle.output.files import is_stream, spare_rules, write_file
from hoyle.output.sheets import as_csv
from hoyle.output.terminal import plain
from hoyle.program import Loaded, WrongCall
from hoyle.program.files import real
from hoyle.reference.entries import LISTS, RELATIONS, Data, tables

_SUFFIXES = {".html": "html", ".htm": "html", ".md": "markdown", ".json": "json", ".csv": "csv"}
SECTIONS = (
    *("Status", "Skill", "Interactions", "Stages", "Effects", "Reactions", "Mutations", "Values", "Slots"),
    *("Formulas and actions", "Rules"),
)

_MARK = "<!-- Written by hoyle doc. Edit the rules, and write it again. -->"
_HEADING = ["name", "kind", "traits", "doc"]
_OPENINGS = (_MARK, f"<!doctype html>\n{_MARK}", '{\n  "written_by": "hoyle doc"', ",".join(_HEADING))
_MARKUP = re.compile(r"[\\`*\[\]<>|~$&#!{}]|(?<!\w)_|_(?!\w)|^[-+=]|:(?=//)|(?<=www)\.|@")


def write_reference(path: Path, text: str, loaded: Loaded) -> None:
    """Only an earlier reference is replaced, and not even that if the rules read it."""
    spare_rules(path)
    if not is_stream(path) and path.exists():
        with path.open("rb") as file:
            opening = file.read(200).decode(errors="replace").replace("\r\n", "\n")
        if real(path) in map(real, loaded.texts) or (opening and not opening.startswith(_OPENINGS)):
            raise WrongCall(f"`{path}` is there already, and is no reference", "choose another name")
    write_file(path, text)


def format_for(path: Path | None) -> str:
    if path and path.suffix.lower() not in _SUFFIXES:
        spare_rules(path)
        raise WrongCall(
            f"the name `{path}` does not say what to write", "end it in .html, .md, .json or .csv"
        )
    return _SUFFIXES[path.suffix.lower()] if path else "markdown"


def as_json(data: Data) -> str:
    # GitHub's runner obeys `##[name]` anywhere in a log.
    return json.dumps({"written_by": "hoyle doc", **data}, indent=2).replace("##[", r"##\u005b") + "\n"


def as_table(data: Data) -> str:
    """A row for each type. A number is a number, and the rest is as a reader has it."""
    columns = list(dict.fromkeys(name for entry in data["types"] for name in entry["shown"]))

    def row(entry: Data) -> Iterator[object]:
        yield from (entry["name"], entry["kind"], ", ".join(entry["traits"]), entry["doc"])
        values = entry["props"] | entry["derived"]
        for name in columns:
            value, shown = values.get(name), entry["shown"].get(name)
            is_plain = isinstance(value, int | float) and not shown.endswith(("s", "min", "h", "d"))
            yield value if is_plain or isinstance(value, bool) else shown

    heading = [*_HEADING, *(f"prop {name}" if name in _HEADING else name for name in columns)]
    return as_csv([heading, *(list(row(entry)) for entry in data["types"])])


def in_markdown(words: str) -> str:
    """An author's words, on one line, with nothing in them that Markdown would act on."""
    escaped = _MARKUP.sub(r"\\\g<0>", plain(" ".join(words.split())))
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)  # It would open a numbered list.


def _brief(words: str) -> str:
    return in_markdown(words if len(words) <= 80 else f"{words[:79]}…")


def as_markdown(data: Data) -> str:
    """A type has its own rules, and links to its traits for theirs."""
    entries = {entry["id"]: entry for key in LISTS for entry in data[key]}
    docs = {(t["name"], r["section"], r["name"]): r["doc"] for t in data["traits"] for r in t["rules"]}

    def links(ids: Iterable[str]) -> str:
        return ", ".join(
            f"[{in_markdown(entries[id]['name'])}](#{_anchor(id)})" if id in entries else in_markdown(id)
            for id in ids
        )

    def grid(heading: list[str], rows: Iterable[list[str]]) -> str:
        return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))

    def is_own(rule: Data) -> bool:
        return not rule["from"] or rule["doc"] != docs.get((rule["from"], rule["section"], rule["name"]))

    def section(entry: Data) -> Iterator[str]:
        yield f'<a id="{_anchor(entry["id"])}"></a>\n\n### {in_markdown(entry["name"])}'
        traits = links(f"trait {name}" for name in entry.get("traits", ()))
        tags = in_markdown(", ".join(entry.get("tags", ())))
        yield f"*{entry['kind']}*" + f" · traits: {traits}" * bool(traits) + f" · tags: {tags}" * bool(tags)
        yield from map(in_markdown, filter(None, re.split(r"\n\s*\n", entry["doc"] or "")))
        if entry["id"] in by_trait:
            yield by_trait[entry["id"]]
        elif shown := [
            [in_markdown(name), in_markdown(value)] for name, value in entry["shown"].items() if value
        ]:
            yield grid(["Name", "Value"], shown)
        rules = sorted(filter(is_own, entry["rules"]), key=lambda rule: SECTIONS.index(rule["section"]))
        for heading, group in groupby(rules, lambda rule: rule["section"]):
            yield f"#### {heading}"
            yield "\n".join(line for rule in group for line in _bullets(rule))
        yield from (f"{words}: {links(entry[key])}" for key, words in RELATIONS.items() if entry[key])

    by_trait = {}
    for table in (table for table in tables(data) if table["kind"] == "trait"):
        columns = table["columns"]
        rows = (
            [links([id]), *(_brief(entries[id]["shown"].get(c, "")) for c in columns)] for id in table["rows"]
        )
        by_trait[f"trait {table['name']}"] = grid(["Type", *map(in_markdown, columns)], rows)
    parts = [_MARK, f"# {in_markdown(data['title'])}"]
    for key, heading in (("traits", "Traits"), ("types", "Types"), ("globals", "Consts and shared rules")):
        parts += [f"## {heading}"] * bool(data[key]) + [
            part for entry in data[key] for part in section(entry)
        ]
    return "\n\n".join(parts) + "\n"


def _anchor(id: str) -> str:
    return re.sub(r"[^\w.]", "-", id)


def _bullets(rule: Data) -> Iterator[str]:
    heading = " ".join(
        filter(None, [rule["name"] and f"**{in_markdown(rule['name'])}**", in_markdown(rule["doc"] or "")])
    )
    if heading:
        yield f"- {heading}"
    for line in rule["lines"]:
        yield f"{' ' * (len(line) - len(line.lstrip(' ')) + 2 * bool(heading))}- {in_markdown(line)}"


def as_page(data: Data) -> str:
    """Its script makes elements from the data, so that an author's words can only ever be text."""
    positions: dict[str, int] = {}  # Many types share a rule, which the page holds once.
    by_identity: dict[int, int] = {}

    def position(rule: Data) -> int:
        if id(rule) not in by_identity:
            by_identity[id(rule)] = positions.setdefault(json.dumps(rule), len(positions))
        return by_identity[id(rule)]

    entries = [e | {"rules": list(map(position, e["rules"]))} for key in LISTS for e in data[key]]
    held = {"title": data["title"], "entries": entries, "tables": tables(data), "sections": SECTIONS}
    held |= {"relations": RELATIONS, "rules": list(map(json.loads, positions))}
    encoded = json.dumps(held, separators=(",", ":")).replace("<", "\\u003c")
    style, script = ((files(__package__) / name).read_text("utf-8") for name in ("page.css", "page.js"))
    colours = re.findall(r":root\s*\{[^}]*\}", (files("hoyle") / "web/static/report.css").read_text("utf-8"))[
        0
    ]
    digest = b64encode(sha256(script.encode()).digest()).decode()
    return f"""<!doctype html>
{_MARK}
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-{digest}'; \
style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(plain(data["title"]))}</title>
<style>{colours}
{style}</style></head>
<body><noscript>This page needs JavaScript. <code>hoyle doc --format markdown</code> does not.</noscript>
<script type="application/json" id="data">{encoded}</script>
<script>{script}</script></body></html>
"""


FORMATS = {"html": as_page, "markdown": as_markdown, "json": as_json, "csv": as_table}
