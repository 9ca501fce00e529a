"""All the YAML of a program, to one syntax tree for each file."""

from collections.abc import Sequence

from hoyle.codex import build, metadata, values
from hoyle.codex.catalog import TypeSource
from hoyle.codex.members.conditions import requires
from hoyle.codex.members.definitions import definition
from hoyle.codex.members.props import enum_of, note_special_props
from hoyle.codex.members.recipes import MEMBERS, unfinished
from hoyle.codex.patches import Patcher, path_of
from hoyle.codex.reading.data import Item
from hoyle.codex.reading.document import Document
from hoyle.codex.reading.shape import Shape
from hoyle.codex.scope import Context, Scope
from hoyle.codex.variants import variants_of
from hoyle.diagnostics import CheckError, Diagnostic, Note, in_order, start_of
from hoyle.syntax import nodes as n
from hoyle.syntax import parser


def lower(
    documents: Sequence[Document], text_modules: Sequence[n.Module] = ()
) -> tuple[list[n.Module], list[Diagnostic]]:
    """`documents` are in reading order. The text modules are there for YAML to build on."""
    context = Context()
    for module in text_modules:
        context.catalog.add_text(module.declarations, module.pack)
    try:
        return _lower(context, documents), in_order(context.diagnostics)
    except CheckError as limit:
        # A nameless `Broken` may have declared anything.
        first = documents[0]
        unread = n.Module(first.file, (n.Broken(place=first.root.place),), codex=True, place=first.root.place)
        return [unread], in_order(context.diagnostics + limit.diagnostics)


def _lower(context: Context, documents: Sequence[Document]) -> list[n.Module]:
    catalog = context.catalog
    declared = [_text_like(context, document) for document in documents]
    sources = [catalog.add_yaml(document) for document in documents]
    _patch(context, documents)
    _survey(context, documents, [source for own in sources for source in own])
    variants = {source: variants_of(context, source) for own in sources for source in own}
    for made in variants.values():
        for variant in made:
            note_special_props(context, variant)

    for document, own, declarations in zip(documents, sources, declared, strict=True):
        declarations += values.enums(document.root) + values.consts(context, document.root)
        scope = Scope(context, "a recipe", document.pack)
        for source in own:
            declarations += [definition(context, made) for made in (source, *variants[source])]
            for name, recipe in source.body.entries("recipes"):
                declarations += unfinished(scope, source, name, recipe)
    shared = metadata.of_files(context, [document.root for document in documents])
    if not any(source.body.entries("recipes") for source in catalog.sources):
        requires(Scope(context, "").at("`crafting_conditions`", "agent"), context.crafting_conditions)

    _require_props(context, documents, [*catalog.sources, *(v for made in variants.values() for v in made)])
    if common := tuple(context.everywhere.values()):
        place = common[0].place
        context.extensions["any"] = n.Extend(build.named_type("any", place).ref, common, place=place)

    by_file = {document.file: found for document, found in zip(documents, declared, strict=True)}
    for node in (
        *_symbol_enums(context, documents),
        *filter(None, context.destinations.values()),
        *context.extensions.values(),
        *context.mentions,
    ):
        by_file.get(node.place.file, declared[0]).append(node)
    start = start_of(documents[0].file)
    declared[0] += [n.Broken(n.Ident(name, place=start), place=start) for name in sorted(context.lost)]
    modules = [
        n.Module(document.file, tuple(found), document.pack, codex=True, place=document.root.place)
        for document, found in zip(documents, declared, strict=True)
    ]
    modules[0].metadata = shared
    return modules


def _text_like(context: Context, document: Document) -> list[n.Node]:
    """The declarations that depend on nothing else, which other YAML may build on as it does on text."""
    root = document.root
    declarations: list[n.Node] = [*document.uses]
    for key, prefix in (("clock", "clock "), ("hoyle", "")):
        if item := root.get(key):
            declarations += context.parsed(item, parser.parse, prefix).declarations
    for use in declarations[len(document.uses) :]:
        if isinstance(use, n.Use):
            context.report("misplaced", "in YAML, `use` is a key at the top of the file", use.place)
        elif isinstance(use, n.Table):
            context.report("misplaced", "a `table` is declared in a .hoyle file, and not in YAML", use.place)
    # The first reading only makes the records known, since a field's default may be another record.
    context.catalog.add_text([*declarations, *values.records(Context(), root)], document.pack)
    context.lost |= document.lost
    return declarations + values.records(context, root)


def _patch(context: Context, documents: Sequence[Document]) -> None:
    catalog, patcher = context.catalog, Patcher()
    patched: dict[TypeSource, None] = {}
    for document in documents:
        for patch in document.root.each("patch_object_defs"):
            name, place = path_of(patch)[0]
            source = catalog.find(name, document.pack)
            if source is None:
                message = f"this path leads nowhere: no type is called `{name}`"
                context.refer(
                    n.Ident(name, place=place), set(catalog.type_names()) - {name}, "bad-patch", message
                )
            elif not source.in_yaml or source.form != "type":
                message = f"a patch reaches only `object_defs`, and `{name}` is not among them"
                context.report("bad-patch", message, place, "`extend` in Hoyle text adds to any type")
            else:
                try:
                    source.body = patcher.patched(source.body, patch)
                    patched[source] = None
                    continue
                except CheckError as refusal:
                    context.diagnostics += refusal.diagnostics
            context.lost.update(patch["value"].words() if "value" in patch else ())
    for source in patched:
        source.body = Shape(context.diagnostics, context.lost).type_body(source.body)


def _survey(context: Context, documents: Sequence[Document], sources: list[TypeSource]) -> None:
    """Gathers what one definition's lowering needs to know of all the others."""
    aside = Context()  # Mistakes are reported when the members are lowered.
    for source in sources:
        source.members = tuple(aside.members(source.body))
    context.catalog.note_members()
    for document in documents:
        context.crafting_conditions += document.root.each("crafting_conditions")
        if tags := document.root.get("in_progress_tags"):
            context.in_progress_tags = {*(context.in_progress_tags or ()), *(tag.value for tag in tags.value)}
            for tag in tags.value:
                context.mention(build.ident(tag), "tag")
        for section in ("traits", "object_defs", "statuses", "skills", "consts", "enums", "records"):
            if named := document.root.get(section):
                context.lost.update(name for name, item in (named.value or {}).items() if item.is_broken)
    for source in sources:
        note_special_props(context, source)
        if recipes := source.body.get("recipes"):
            context.lost.update(f"{source.name}__{name}" for name in recipes.value if not recipes.get(name))
            for kind, names in MEMBERS.items():
                context.catalog.members[kind].update(names)


def _require_props(context: Context, documents: Sequence[Document], sources: list[TypeSource]) -> None:
    """Holds each type to `required_props`. An unfinished object has its product's tags, and is let off."""
    catalog = context.catalog
    required: dict[str, list[Item]] = {}
    for tag, names in (entry for document in documents for entry in document.root.entries("required_props")):
        context.mention(n.Ident(tag, place=names.key), "tag")
        required.setdefault(tag, []).extend(names.value)
    for source in sources if required else ():
        if source.form != "type" or not catalog.knows_traits(source):
            continue
        tags = [tag.text for tag in catalog.tags_of(source)]
        extended = [member for name in ("any", *tags) for member in catalog.extensions.get(name, ())]
        has = {name for kind, name in catalog.mixed(source) if kind in ("prop", "derived")}
        has.update(member.name.text for member in extended if isinstance(member, n.Prop | n.Derived))
        for tag, name in [(each, prop) for each in tags for prop in required.get(each, ())]:
            if name.value not in has and name.value not in context.lost:
                message = f"`{source.name}` has the tag `{tag}`, so it needs the prop `{name.value}`"
                notes = (Note("`required_props` asks for it here", name.place),)
                context.report("missing-key", message, source.place, notes=notes)


def _symbol_enums(context: Context, documents: Sequence[Document]) -> list[n.Node]:
    """Each stands in a pack if a pack has one of its members, since a pack cannot see the program."""
    in_packs = {document.file for document in documents if document.pack}
    enums: list[n.Node] = []
    for name, symbols in context.symbols.items():
        members = tuple(symbols.members.values())
        place = next((member for member in members if member.place.file in in_packs), members[0]).place
        enums.append(n.Enum(n.Ident(enum_of(name), place=place), members, place=place))
    return enums
