"""Fills in a doc comment: `Deal {damage} damage.`"""

import re
from typing import Any

from hoyle import ir, numbers
from hoyle.model.model import Model
from hoyle.runtime.builtins.display import show
from hoyle.runtime.errors import FAULTS, LimitPassed
from hoyle.values import PLACEHOLDER

_BRACES = re.compile(rf"{PLACEHOLDER.pattern}|\{{({PLACEHOLDER.pattern})\}}")


def filled(model: Model, doc: str | None, file: str, owner: ir.TypeDef | None = None) -> str | None:
    """A name in braces is a prop of `owner`, or else a const that `file` can name. Other braces stand."""

    def value_of(name: str) -> tuple[Any, ir.Type]:
        if owner and name in owner.props:
            return model.first_value(owner.name, name), owner.props[name].type
        if const := model.program.doc_consts.get((file, name)):
            return model.const(const), model.program.consts[const].value.type
        return None, ir.NONE

    def fill(found: re.Match[str]) -> str:
        if found[3]:
            return found[3]
        try:
            value, type = value_of(found[1])
        except (*FAULTS, LimitPassed):
            return found[0]
        if value is None or (found[2] and type is not ir.NUMBER):
            return found[0]
        if found[2]:
            return f"{numbers.show_number(value * 100)}%"
        return str(value) if type is ir.TEXT else show(value, type, model.program)

    return doc and _BRACES.sub(fill, doc)
