"""The declarations that differ between two versions: values by what they come to, and rules by their trees.

A rule is known by its owner and its name, and so may move between files, or from a type to an `extend` of it.
The old version is read through the new one's `renamed` lines.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from itertools import zip_longest
from textwrap import dedent
from typing import Any, NamedTuple

from hoyle.compare.values import Value, narrowed, values_of
from hoyle.diagnostics import CellPlace
from hoyle.model.analysis import is_fixed
from hoyle.program import Loaded
from hoyle.runtime.saves.naming import Names
from hoyle.syntax import nodes as n
from hoyle.trees import Placed, walk
from hoyle.values import short_name

_NO_MEANING = ("place", "doc", "metadata")
_NO_RULE = (n.Use, n.Const, n.Addition, n.Table, n.Scenario, n.Mention, n.Renamed)

Key = tuple[str, str]  # An owner, or none, and a name.


class Change(NamedTuple):
    """`old` and `new` are JSON data; for a `rule` or a `name`, its text. A value has `rows` for a reader."""

    name: str
    change: str
    kind: str
    old: Any
    new: Any
    rows: tuple[tuple[str, str, str], ...] = ()
    follows: tuple[str, ...] = ()


class _Rule(NamedTuple):
    shape: Hashable
    node: n.Node
    cells: tuple[str, ...] = ()


def changes(old: Loaded, new: Loaded) -> list[Change]:
    """A type or a trait that is added or removed is one change, whatever is in it."""
    was, now = values_of(old), values_of(new)
    names = Names(new.program)
    used, kept = (_words_of(each) if new.program.renames else set() for each in (old, new))
    words, renamed = {}, {}
    for (*owners, word), successor in new.program.renames.items():
        words[word] = (
            names.of_member(owners, word, kept) or word
        )  # Itself, while anything is still called so.
        if word in used and (*owners, word) not in old.program.renames:
            renamed[".".join([*owners, word])] = Change(
                ".".join([*owners, successor]), "changed", "name", word, successor
            )
    before, after = _rules_of(old, was, words), _rules_of(new, now, {})
    heirs = _heirs(names, {*before, *map(_key, was)}, {*after, *map(_key, now)})
    before = {heirs[key]: rules for key, rules in before.items()}
    earlier = {_title(*heirs[_key(name)]): value for name, value in was.items()}
    whole = {name for owner, name in before.keys() ^ after.keys() if not owner}
    found = {}
    for name in now | earlier:
        a, b = earlier.get(name), now.get(name)
        if name.rpartition(".")[0] not in whole and not (a and b and a.identity == b.identity):
            rows = tuple(narrowed(name, a, b))
            found[name] = Change(name, _verb(a, b), "value", a and a.data, b and b.data, rows)
    for name in found.keys() & now.keys():
        follows = dict.fromkeys(cause for cause in now[name].reads() if cause in found and cause != name)
        found[name] = found[name]._replace(follows=tuple(follows))
    rules, taken = [], {*found, *(each.name for each in renamed.values())}
    for key in sorted(before.keys() | after.keys()):
        owner, title = key[0], _title(*key)
        pairs = zip_longest(
            _less(before.get(key, []), after.get(key, [])), _less(after.get(key, []), before.get(key, []))
        )
        for x, y in pairs if owner not in whole else ():
            verb = _verb(x, y) if title not in earlier or title not in now else "changed"
            texts = _text(old, x, was), _text(new, y, now)
            rules.append(Change(title + " (rule)" * (title in taken), verb, "rule", *texts))
    return [*renamed.values(), *found.values(), *rules]


def _key(title: str) -> Key:
    return title.rpartition(".")[::2]


def _title(owner: str, name: str) -> str:
    return f"{owner}.{name}" if owner else name


def _words_of(loaded: Loaded) -> set[str]:
    roots = (node for module in loaded.modules for node in module.declarations if type(node) is not n.Renamed)
    return {part.text for root in roots for part in walk(root) if isinstance(part, n.Ident | n.Name)}


def _heirs(names: Names, old: set[Key], new: set[Key]) -> dict[Key, Key]:
    """What each is called now. One that is merged into another keeps its name, and so counts as removed."""
    members: dict[str, set[str]] = {}
    for owner, name in new:
        members.setdefault(owner, set()).add(name)
    heirs: dict[Key, Key] = {}
    for owner, name in sorted(old):
        home = heirs.get(("", owner), ("", owner))[1]
        free = members.get(home, set())
        heir = names.of_part(names.program.names.get(home, home), name, free) or name
        heirs[owner, name] = home, name if (owner, heir) in old else heir
        free.discard(heir)
    return heirs


def _verb(old: object, new: object) -> str:
    return "added" if old is None else "removed" if new is None else "changed"


def _less(these: list[_Rule], those: list[_Rule]) -> Iterator[_Rule]:
    spare = Counter(rule.shape for rule in those)
    for rule in these:
        spare[rule.shape] -= 1
        if spare[rule.shape] < 0:
            yield rule


def _shape(part: object, words: Mapping[str, str], *without: str) -> Hashable:
    if isinstance(part, n.Ident | n.Name):
        return words.get(part.text, part.text)
    if isinstance(part, Placed):
        fields = (value for name, value in vars(part).items() if name not in (*_NO_MEANING, *without))
        return type(part).__name__, _shape(list(fields), words)
    return tuple(_shape(each, words) for each in part) if isinstance(part, tuple | list) else repr(part)


def _rules_of(loaded: Loaded, values: dict[str, Value], words: Mapping[str, str]) -> dict[Key, list[_Rule]]:
    """By owner and name. What a fixed first value is made of is left out, since its value tells."""
    rules: dict[Key, list[_Rule]] = {}
    fixed = {name for name, value in values.items() if is_fixed(value.source)}
    for trait, kind in loaded.program.traits.items():
        owner = short_name(trait.removeprefix("trait "))
        fixed |= {f"{owner}.{name}" for name, prop in kind.props.items() if is_fixed(prop.first)}

    def add(owner: str, node: n.Node) -> None:
        if isinstance(node, n.Prop) and f"{owner}.{node.name.text}" in fixed:
            if not (node.type or node.low or node.high or node.body):
                return
            rule = _Rule(_shape(node, words, "first"), node)
        elif isinstance(node, n.FirstValue) and f"{owner}.{node.name.text}" in fixed:
            return
        else:
            rule = _Rule(_shape(node, words), node)
        rules.setdefault((owner, _name(node, words)), []).append(rule)

    for node in (node for module in loaded.modules for node in module.declarations):
        if isinstance(node, n.Definition):
            heading = node.singleton, node.skill, node.form, _shape([t.name for t in node.traits], words)
            cells = (each.name.text for each in node.body if isinstance(each, n.FirstValue))
            rules.setdefault(("", node.name.text), []).append(_Rule(heading, node, tuple(cells)))
        if isinstance(node, n.Definition | n.Extend):
            for member in node.body:
                add((node.name if isinstance(node, n.Definition) else node.target.name).text, member)
        elif not isinstance(node, _NO_RULE):
            add("", node)
    return rules


def _name(node: n.Node, words: Mapping[str, str]) -> str:
    """Its own, or else what sort of line it is."""
    match node:
        case n.Ident(text):
            return text
        case n.Handler(name=None):
            return f"on {_shape(node.hearing.event.name, words)}"
        case n.Timer():
            return "every"
    name = getattr(node, "name", None)
    return name.text if name and not isinstance(node, n.Aura) else type(node).__name__.lower()


def _text(loaded: Loaded, rule: _Rule | None, values: dict[str, Value]) -> str | None:
    """As its author wrote it. A row of a table is the type that it stands for."""
    if rule is None:
        return None
    place = rule.node.place
    if isinstance(rule.node, n.Definition) and isinstance(rule.node.name.place, CellPlace):
        lines = [f"  {cell} = {values.get(f'{rule.node.name.text}.{cell}')}\n" for cell in rule.cells]
        traits = ", ".join(trait.name.text for trait in rule.node.traits)
        return f"{rule.node.form} {rule.node.name.text}: {traits} {{\n{''.join(lines)}}}"
    places = [part.place for part in walk(rule.node) if part.place.file == place.file]
    if not place.file.endswith(".hoyle"):
        first, last = min(each.line for each in places), max(each.end_line for each in places)
        lines = loaded.texts.get(place.file, "").split("\n")[first - 1 : last]
        return dedent("\n".join(lines))
    lines = loaded.texts[place.file].split("\n")[place.line - 1 : place.end_line]
    indent = len(lines[0]) - len(lines[0].lstrip())
    lines[-1] = lines[-1][: place.end_column - 1]
    lines[0] = " " * indent + lines[0][place.column - 1 :]
    return dedent("\n".join(lines))
