"""What a name is, as Markdown: its type, range, stages and text, and the rules that change a prop."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hoyle import ir
from hoyle.check.symbols.entries import Declaration, Entry, key_of
from hoyle.codex.reading.shape import description
from hoyle.diagnostics import Place
from hoyle.ide import yaml_paths
from hoyle.ide.symbols import heading
from hoyle.ide.view import Point, View
from hoyle.ide.workspace import Workspace
from hoyle.model.functions import SIGNATURES
from hoyle.program.files import is_yaml
from hoyle.runtime.builtins.docs import filled
from hoyle.syntax import nodes
from hoyle.trees import Placed, children

_MOST_MEANINGS = 4
_LONGEST_QUOTE = 100
# Code, or a sign that Markdown would act on. Some editors show the escapes, so `a_b` and `a * b` get none.
_MARKUP = re.compile(r"(`[^`\n]+`)|[\\`\[<~]|&(?=\S)|^[#>]|(?<!\s)\*|\*(?!\s)|(?<!\w)_|_(?!\w)", re.MULTILINE)


class Hover(NamedTuple):
    place: Place
    markdown: str


class Change(NamedTuple):
    """A rule that changes a prop: how, the prop's name in it, and the declarations around it."""

    verb: str
    target: Place
    rule: Place
    within: tuple[str, ...]


def hover(workspace: Workspace, point: Point) -> Hover | None:
    view = workspace.view(point.path)
    if not view:
        return None
    if name := view.name_at(point):
        return Hover(name.place, explain(view, name.declarations))
    if is_yaml(point.path) and (spot := yaml_paths.key_at(workspace.text(point.path), point)):
        said = description(spot.schemas)
        return Hover(spot.item.key, said) if said else None
    return None


def explain(view: View, declarations: Sequence[Declaration]) -> str:
    cards = list(dict.fromkeys(_card(view, d) for d in {d.place: d for d in declarations}.values()))
    if len(cards) > _MOST_MEANINGS:
        cards[_MOST_MEANINGS - 1 :] = [f"And {len(cards) - _MOST_MEANINGS + 1} more of this name."]
    if any(declaration.kind in ("prop", "derived", "memory") for declaration in declarations):
        cards.append(_changes_to(view, declarations))
    return "\n\n---\n\n".join(filter(None, cards))


def _card(view: View, declaration: Declaration) -> str:
    lines = [signature(view, declaration)]
    if isinstance(declaration, Entry) and declaration.kind in ("prop", "derived"):
        lines += [f"  {signature(view, stage)}" for stage in declaration.parts.values()]
    fence = _ticks("\n".join(lines), 3)
    parts = ["\n".join([f"{fence}hoyle", *lines, fence]), doc_of(view, declaration)]
    if isinstance(declaration, Entry) and declaration.owner and declaration.place.file:
        parts.append(f"Of {_code(declaration.owner)}, {_link(view, declaration.place)}")
    return "\n\n".join(filter(None, parts))


def doc_of(view: View, declaration: Declaration) -> str | None:
    """An author's text, in which only `code` is markup."""
    doc = declaration.doc
    if not doc and isinstance(declaration, Entry) and declaration.replaced:
        return doc_of(view, declaration.replaced)
    if doc and "{" in doc and isinstance(declaration, Entry) and (model := view.model):
        holder = declaration.holder
        owner = key_of(declaration) if not holder else holder.key or min(holder.targets, default="")
        type = model.program.types.get(owner) or model.program.traits.get(owner)
        doc = filled(model, doc, declaration.place.file, type)
    return doc and _MARKUP.sub(lambda found: found[1] or f"\\{found[0]}", doc)


def signature(view: View, declaration: Declaration) -> str:
    """One line, as Hoyle text would declare it."""
    index, kind, name = view.index, declaration.kind, declaration.name
    node = declaration.node if isinstance(declaration, Entry) else None

    def typed(type: ir.Type | None, sign: str = ": ") -> str:
        return "" if type in (None, ir.UNKNOWN, ir.NONE) or not type else sign + index.spell(type)

    def quoted(before: str, part: nodes.Node | None) -> str:
        # What a recipe or the language declares has no text of its own to quote.
        text = part and view.is_written(declaration) and view.written(part.place)
        return before + _shortened(text) if text else ""

    own_type = typed(index.type_of(declaration))
    parts = list(declaration.parts.values()) if isinstance(declaration, Entry) else []
    match node:
        case nodes.Prop():
            ends = quoted(" in ", node.low) + quoted("..", node.high) + " keeps ratio" * node.keeps_ratio
            return f"prop {name}{own_type}{quoted(' = ', node.first)}{ends}"
        case nodes.Derived() | nodes.Const():
            return f"{kind} {name}{own_type}{quoted(' = ', node.value)}"
        case nodes.Stage():
            return f"stage {name}{quoted(' from ', node.start)}{quoted(' alert ', node.alert)}"
        case nodes.Formula() | nodes.Action() | nodes.Decision():
            given = (
                f"{p.name.text}{quoted(': ', p.type)}{quoted(' = ', p.default)}" for p in node.parameters
            )
            return f"{kind} {name}({', '.join(given)}){typed(index.type_of(declaration), ' -> ')}"
        case nodes.Event() | nodes.Record():
            fields = ", ".join(signature(view, part) for part in parts)
            return f"{kind} {name}({fields})" + " cancellable" * getattr(node, "cancellable", False)
        case nodes.Parameter():
            return f"{'var ' * node.mutable}{name}{own_type}{quoted(' = ', node.default)}"
        case nodes.Memory():
            fields = ", ".join(signature(view, part) for part in parts)
            held = f": {node.record.name.text}" if node.record else ""
            return f"memory {name}{held}{quoted(' keeps ', node.keeps)}" + f" {{ {fields} }}" * bool(fields)
        case nodes.Enum():
            return f"enum {name} {{ {', '.join(part.name for part in parts)} }}"
        case nodes.Definition():
            form = f"{'singleton ' * node.singleton}{node.skill or ''} {node.form}".split()
            traits = ", ".join(trait.name.text for trait in node.traits)
            return " ".join([*form, name]) + f": {traits}" * bool(traits)
        case nodes.Slot():
            accepts = ", ".join(ref.name.text for ref in node.accepts)
            return f"slot {name}" + f" accepts {accepts}" * bool(accepts) + quoted(" holds ", node.holds)
        case nodes.Interaction():
            tools = ", ".join(ref.name.text for ref in node.instrument)
            return f"interaction {name}" + f" with {tools}" * bool(tools) + quoted(" takes ", node.takes)
    if kind == "function":
        return SIGNATURES[name]
    if kind == "enum member":
        return name if " " in declaration.owner else f"{declaration.owner}.{name}"
    return f"{name}{own_type}" if kind in ("local", "role", "word", "facet") else f"{kind} {name}{own_type}"


def _changes_to(view: View, declarations: Sequence[Declaration]) -> str:
    # A trait's prop is changed by whatever changes the overrides of it.
    wanted = {declaration.identity for declaration in declarations}
    places = {declaration.place for declaration in declarations if declaration.place.file}
    for other in view.index.declarations:
        base = other if isinstance(other, Entry) else None
        while base and base.identity not in wanted and base.place not in places:
            base = base.replaced
        if base:
            wanted.add(other.identity)
    named = {place for place, found in view.index.references if any(d.identity in wanted for d in found)}
    groups: dict[str, dict[Place, str]] = {"Modified by": {}, "Written by": {}, "First values": {}}
    for module in view.loaded.modules:
        for verb, target, rule, within in _changes(module, ()):
            if target in named:
                line = view.lines[rule.file][rule.line - 1].strip().removeprefix("- ")
                text = _code(_shortened(line if module.codex else view.written(rule)))
                row = f"- {text} in {_code(', '.join(within))}, {_link(view, rule)}"
                groups[verb].setdefault(rule, row)
    lists = (
        "\n".join([f"**{verb}**", *dict.fromkeys(rows[place] for place in sorted(rows))])
        for verb, rows in groups.items()
        if rows
    )
    return "\n\n".join(lists)


def _changes(node: Placed, within: tuple[str, ...]) -> Iterator[Change]:
    verb, targets = "Written by", list[nodes.Node | None]()
    match node:
        case nodes.Scenario():
            return
        case nodes.Modify(target):
            verb, targets = "Modified by", [target]
        case nodes.Rate(target) | nodes.Assign(target) | nodes.Remember(target):
            targets = [target]
        case nodes.Transfer():
            targets = [node.source, node.target, *(prop for prop, _ in node.linked)]
        case nodes.FirstValue(name):
            verb, targets = "First values", [name]
        case nodes.Spawn() | nodes.Apply():
            verb, targets = "First values", [argument.label for argument in node.arguments]
    for named in filter(None, targets):
        place = named.name.place if isinstance(named, nodes.Member) else named.place
        is_one_line = node.place[:2] == place[:2] and node.place.end_line == place.line
        yield Change(verb, place, node.place if is_one_line else _whole_line(place), within)
    if isinstance(node, nodes.Node) and not isinstance(node, nodes.Ident) and (found := heading(node)):
        within = (*within, found[1] if found[1].startswith("on ") else f"{found[0]} {found[1]}")
    for child in children(node):
        yield from _changes(child, within)


def _whole_line(place: Place) -> Place:
    return place._replace(column=1, end_column=10 * _LONGEST_QUOTE)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    ticks, pad = _ticks(text, 1), " " * ("`" in text)
    return f"{ticks}{pad}{text}{pad}{ticks}"


def _link(view: View, place: Place) -> str:
    label = _code(f"{Path(place.file).name}:{place.line}")
    return f"[{label}]({view.paths[place.file].as_uri()}#L{place.line})"
