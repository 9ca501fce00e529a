"""Edits that keep most of an input's shape, so that it gets past the reader and into what lies behind."""

import json
import re
from collections.abc import Iterator
from copy import deepcopy
from random import Random
from typing import Any

import yaml

_TOKEN = re.compile(r'"[^"\n]*"|\d[\w.]*(?<!\.)%?|\w+|[-+*<>=!]=|\.\.|\?\?|\s+|.')
_NUMBERS = ["0", "1", "2", "-1", "0.5", "0.000000001", "1000000", "9" * 18, "-" + "9" * 18]
_VALUES = [
    *_NUMBERS,
    *("100%", "none", "true", "false", "0s", "1ms", "-1s", "1s", "400d", "1000000000000s", "now", "self"),
    *("parent", "[]", "[:]", "[none]", '""', "(1/0)", "(0..3)", "[[1]]"),
]
_FAMILIES = [
    family.split()
    for family in (
        "+ - * / mod ?? ..",
        "== != < <= > >= in is has and or",
        "= += -= *=",
        "min max abs floor ceil round clamp sqrt pow random random_int chance choose text type_of allot",
        "count sum min max any all first",
        "self parent ancestor contents source target agent instrument none statuses mutations",
        "base min max stage",
        "let var",
        "after every repeat if wait",
        "type trait status extend",
        "move put drop",
        "destroy become activate deactivate show return",
        "tick second minute hour day",
        "replace extend keep",
        "instant duration ammo next toggle passive",
        "enter exit min max spawn destroy start end gained lost tick",
        "number duration bool text any reason type",
    )
]
_DRESSES = [
    *(f"{tag} @" for tag in ("!", "!x", "!!str", "!!int", "!!float", "!!null", "!!map", "!!set", "&a", "?")),
    *(
        "<<",
        '"<<"',
        "{<<: *a}",
        "[*a, *a]",
        "'@'",
        '"@\\n"',
        '"\\u2028@"',
        '""',
        "|\n          @\n",
        "@\n---\n",
    ),
]
_ODD = [
    None,
    True,
    0,
    -1,
    1,
    2,
    0.5,
    10**18,
    10**30,
    "",
    "0",
    "-1",
    "1",
    "0.000000001",
    "9" * 40,
    [],
    {},
    [[]],
]


def _swap_token(random: Random, text: str, donor: str) -> str:
    tokens = _TOKEN.findall(text) or [""]
    at = random.choice([i for i, token in enumerate(tokens) if token.strip(" \n{}(),:.")] or [0])
    old, luck = tokens[at], random.random()
    families = [family for family in _FAMILIES if old in family]
    if luck < 0.08:
        tokens[at] = random.choice(["", old + old, random.choice(_TOKEN.findall(donor) or [""])])
    elif families:
        tokens[at] = random.choice(random.choice(families))
    elif old[:1].isdigit() or luck < 0.2:
        unit = old.lstrip("0123456789._")
        tokens[at] = random.choice(_VALUES) if luck < 0.4 else random.choice(_NUMBERS) + unit
    else:
        # A word that follows the same word elsewhere is likely to be of the same kind.
        before = ["", "", *tokens]
        alike = [token for i, token in enumerate(tokens) if before[i] == before[at]]
        tokens[at] = random.choice(alike if luck < 0.7 else re.findall(r"\w+", text) or [""])
    return "".join(tokens)


def _some_lines(random: Random, lines: list[str]) -> slice:
    """One line, with the block that it opens."""
    start = end = random.randrange(len(lines))
    depth = 0
    while end < len(lines) and (end == start or depth > 0):
        depth += lines[end].count("{") - lines[end].count("}")
        end += 1
    return slice(start, end)


def _move_lines(random: Random, text: str, donor: str) -> str:
    lines = text.split("\n")
    source = lines if random.random() < 0.7 else donor.split("\n")
    taken, here = source[_some_lines(random, source)], _some_lines(random, lines)
    lines[here] = random.choice([[], taken, taken + lines[here], lines[here] + taken, lines[here] * 2])
    return "\n".join(lines)


def rules(random: Random, text: str, donor: str) -> str:
    return random.choice([_swap_token, _swap_token, _move_lines])(random, text, donor)


def _places(tree: Any, room: int = 30) -> Iterator[tuple[Any, Any]]:
    """Each collection in a tree, with each of its keys."""
    if room and isinstance(tree, dict | list):
        for key in list(tree) if isinstance(tree, dict) else range(len(tree)):
            yield tree, key
            yield from _places(tree[key], room - 1)


def _graft(random: Random, tree: Any, donor: Any) -> None:
    mine = list(_places(tree))
    spare = [*mine, *_places(donor)] if random.random() < 0.5 else mine
    (holder, key), luck = random.choice(mine), random.random()
    alike = [(h, k) for h, k in spare if k == key or (luck < 0.3 and type(h[k]) is type(holder[key]))]
    other, other_key = random.choice(alike if luck < 0.5 else spare)
    if luck < 0.55:
        holder[key] = deepcopy(other[other_key])
    elif luck < 0.7:
        holder[key] = deepcopy(random.choice(_ODD))
    elif luck < 0.8:
        del holder[key]
    elif isinstance(holder, list):
        holder.insert(key, deepcopy(random.choice(holder)))
    else:
        # A key from a map that shares one with this map is likely to be allowed in it.
        other, other_key = random.choice([(h, k) for h, k in spare if isinstance(h, dict) and key in h])
        holder[other_key] = deepcopy(other[other_key] if luck < 0.95 else holder[key])


def _dress(random: Random, text: str) -> str:
    """Gives two keys or values what a dump never writes. An anchor goes first, so that an alias finds it."""
    words = list(re.finditer(r"[\w.]+|[\[{]", text))
    if len(words) < 2:
        return text
    first, second = sorted(random.sample(words, 2), key=re.Match.start)
    anchored = "&a " + random.choice([first[0], first[0], random.choice(_DRESSES).replace("@", first[0])])
    dressed = random.choice(["*a ", random.choice(_DRESSES).replace("@", second[0])])
    between = text[first.end() : second.start()]
    return text[: first.start()] + anchored + between + dressed + text[second.end() :]


def codex(random: Random, text: str, donor: str) -> str:
    if random.random() < 0.2:
        return _dress(random, text)
    if random.random() < 0.3:
        return _swap_token(random, text, donor)
    try:
        tree, other = (yaml.load(each, yaml.CBaseLoader) for each in (text, donor))
        _graft(random, tree, other)
    except (yaml.YAMLError, IndexError):
        return donor
    return str(yaml.dump(tree, Dumper=_Plain, sort_keys=False, allow_unicode=True))


class _Plain(yaml.CSafeDumper):
    """Writes the text `1` or `true` with no quotes, as it was read."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


def save(random: Random, text: str, donor: str) -> str:
    """The first line names the rules."""
    name, _, body = text.partition("\n")
    if random.random() < 0.05:
        return donor.partition("\n")[0] + "\n" + body
    try:
        tree = json.loads(body)
        _graft(random, tree, json.loads(donor.partition("\n")[2]))
    except (ValueError, IndexError):
        return donor
    return f"{name}\n{json.dumps(tree)}"


_CELLS = [
    *_NUMBERS,
    *(
        "",
        " ",
        '"',
        "_",
        "-",
        "%",
        "1,200",
        "1.200",
        "1,5",
        "1 200",
        "1/0",
        "1 1/2",
        "1e400",
        "1e-400",
        "NaN",
    ),
    *(
        "inf",
        "٣",
        "²",
        "½",
        "\0",
        "\u202e",
        "\\ud800",
        "d0",
        "0d6",
        "999999d999999",
        "2d6+",
        "2 ticks",
        "0.5s",
    ),
    *("1e300d", "#REF!", "=A1", "1-Apr", "12:30", "TRUE", "none", "self", "any", "spell", "fire", "Total"),
    *(
        "name",
        "cost",
        "gifts",
        "A1",
        "A0",
        "XFD1048576",
        "4294967296",
        "b",
        "d",
        "e",
        "s",
        "str",
        "inlineStr",
    ),
    *("date", "time", "percentage", "boolean", "string", "float", "PT1H", "2024-02-30", "9" * 400),
]
_ATTRIBUTES = ['s="1"', 't="e"', 't="d"', 'table:formula="of:=1"', 'office:time-value="PT1H"']
_ATTRIBUTES += (f'table:number-{each}-repeated="3"' for each in ("rows", "columns"))


def table(random: Random, text: str, donor: str) -> str:
    """The first line names the file. In a workbook, a piece is an attribute's value, a text or an element."""
    name, _, body = text.partition("\n")
    if name == "t.json" and random.random() < 0.5:
        return save(random, text, text)
    if name in ("t.xlsx", "t.ods"):
        elements = r"<(c|row|si|sheet|table:table-row|table:table-cell)\b[^>]*(?<!/)>.*?</\1>|<[^?>]*/>"
        values = r'(?<==")(?!http|urn)[^"]*|(?<=>)[^<\n]+'
        pattern = random.choice(
            [values, values, elements, r"(?<=<c )|(?<=<table:table-cell )|(?<=-row)(?=>)"]
        )
    else:
        pattern = random.choice([r'[^,;\t"\r\n]+'] * 4 + [r".*\n", r'[,;\t"\n]', r"\d+"])
    if not (pieces := list(re.finditer(pattern, body))):
        return donor
    old, other = random.choice(pieces), random.choice(pieces)[0]
    odd = [random.choice(_CELLS)] * 4 + [old[0] + random.choice(_CELLS)] if old[0][:1] != "<" else []
    new = random.choice([*odd, other, old[0] * 2, ""]) if old[0] else f" {random.choice(_ATTRIBUTES)} "
    return f"{name}\n{body[: old.start()]}{new}{body[old.end() :]}"
