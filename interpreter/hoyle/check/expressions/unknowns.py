"""Reports a bare name that means nothing, with what the author may have meant."""

from collections.abc import Iterable, Iterator

from hoyle import ir
from hoyle.check.expressions.members import (
    NAVIGATION,
    VALUES,
    far_members,
    field_names,
)
from hoyle.check.scope import Scope
from hoyle.check.symbols.findings import an
from hoyle.diagnostics import quoted
from hoyle.syntax import nodes

MISSING_ROLES = {
    "instrument": "only an interaction that says `with` has an `instrument`",
    "agent": "only an interaction has an `agent`",
    "event": "only a handler of a declared event has an `event`",
    "super": "write `super(…)`, inside an `override`",
}


def _names_in_reach(cx: Scope) -> Iterator[str]:
    yield from cx.locals
    if cx.fields and cx.fields.record:
        yield from (*field_names(cx.fields.record), "event")
    if cx.holder:
        yield from cx.an.kinds.member_names(cx.an.kinds.closed(cx.holder.kinds), VALUES)
        yield from (*NAVIGATION, "ancestor", "self")
    yield from cx.an.names.known(("const", "type", "enum"), cx.pack)
    yield from (*cx.an.names.enum_members, *cx.an.names.packs, "now", "true", "false", "none")


def report_unknown(cx: Scope, name: nodes.Ident, want: ir.Type | None) -> None:
    word, kinds = name.text, cx.an.kinds
    unread_event = cx.fields and not cx.fields.record and cx.fields.local.type is ir.UNKNOWN
    if unread_event or (cx.holder and not cx.holder.kinds.isdisjoint(kinds.incomplete)):
        return
    known: Iterable[str] = _names_in_reach(cx)
    message, help = f"nothing here is called `{word}`", None
    if word in MISSING_ROLES:
        message, known, help = f"there is no `{word}` here", [], MISSING_ROLES[word]
    elif not cx.holder and (word in NAVIGATION or word == "ancestor"):
        known, help = [], f"there is no `self` here; write `x.{word}`"
    elif own := far_members(cx, word, ("function", "interaction")):
        known, help = (
            [],
            f"write `do self.{word}`" if own[0].kind == "interaction" else f"call it: `{word}(…)`",
        )
    elif word in kinds.tags:
        known, help = [], f"`{word}` is a tag, which is no value; test it with `x is {word}`"
    elif isinstance(want, ir.EnumType):
        enum = cx.an.names.enums[want.name]
        message = f"`{enum.name}` has no member `{word}`, and nothing else here is called that"
        known, help = [*enum.parts, *cx.locals], f"it has {quoted(enum.parts, 'and')}"
    elif isinstance(want, ir.StageType):
        message, known = f"there is no stage `{word}` here", list(want.names)
    elif want is ir.REASON:
        if cx.an.survey.broken_block:
            return
        message, known = f"nothing gives the reason `{word}`", [*cx.an.survey.reasons, *cx.locals]
    elif isinstance(want, ir.TypeType):
        message = f"there is no type called `{word}`"
        known = [*cx.an.names.known(("type",), cx.pack), *want.mutations, *cx.locals]
    elif elsewhere := cx.an.kinds.members(kinds.all, VALUES, word):
        help = f"`{elsewhere[0].owner}` has {an(elsewhere[0].noun)} of that name; say whose, as in `x.{word}`"
    if want is not ir.UNKNOWN or not _is_any_stage(cx, word):
        cx.out.unknown("unknown-name", message, name.place, word, known, help)


def _is_any_stage(cx: Scope, word: str) -> bool:
    return any(word in entry.parts for holder in cx.an.kinds.holders for entry in holder.entries)
