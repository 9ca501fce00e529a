"""Judges each type with all its members: what is left open in it, and what is not for its kind."""

from hoyle.check.analysis import Analysis
from hoyle.check.symbols.entries import Entry, Shape
from hoyle.diagnostics import Note, nearest


def check_types(an: Analysis) -> None:
    kinds = an.kinds
    for member in kinds.defined:
        is_open, form = member.kind == "prop" and member.value is None, member.only_for
        for key in (
            sorted(kinds.types_among(member.holder.kinds)) if member.holder and (is_open or form) else ()
        ):
            shape = kinds.shapes[key]
            if is_open and shape.has(member) and not shape.first_value(member):
                _report_open(an, shape, member)
            elif form and form != shape.form and shape.has(member):
                _report_foreign(an, shape, member)
    for shape in kinds.types():
        if shape.form == "skill":
            _check_skill(an, shape)


def _report_open(an: Analysis, shape: Shape, member: Entry) -> None:
    if _may_have_meant(an, shape, member.name):
        return
    own = member.holder is shape.holder or not (member.holder and member.holder.key)
    an.out.error(
        "missing-value",
        f"`{shape.entry.name}` gives no first value to `{member.name}`",
        member.place if own else shape.entry.place,
        f"write `= …` after `{member.name}`" if own else f"write `{member.name} = …` in it",
        *([] if own else [Note(f"`{member.owner}` leaves it open", member.place)]),
    )


def _may_have_meant(an: Analysis, shape: Shape, name: str) -> bool:
    """Whether a mistake already reported may have been the first value of that name."""
    misspelt = (e.name for e in shape.entries if e.kind == "first value" and e.value is None)
    return shape.incomplete or an.out.excuses(name) or bool(nearest(name, misspelt))


def _report_foreign(an: Analysis, shape: Shape, member: Entry) -> None:
    holder, form = member.holder, member.only_for
    if holder and holder.key and holder is not shape.holder and not shape.incomplete:
        message = f"the trait `{holder.label}` has lines for a {form}, but `{shape.entry.name}` is no {form}"
        an.out.error("misplaced", message, shape.entry.place, None, Note("such as this one", member.place))


def _check_skill(an: Analysis, shape: Shape) -> None:
    kind, name, place = shape.entry.node.skill, shape.entry.name, shape.entry.place
    if kind not in ("ammo", "duration") or ("first value", kind) in shape.members:
        return
    if _may_have_meant(an, shape, kind) or any(e.name == kind for e in shape.holder.entries):
        return
    if kind == "ammo":
        an.out.error(
            "missing-value", f"the ammo skill `{name}` must give `ammo`", place, "write `ammo = 3` in it"
        )
    else:
        message = f"the duration skill `{name}` gives no `duration`, so it never ends by itself"
        an.out.warn(
            "endless-skill", message, place, "write `duration = 10s` in it, or make it a `toggle` skill"
        )
