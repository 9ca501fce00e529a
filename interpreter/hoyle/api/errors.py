"""What a host's calls raise."""

from collections.abc import Iterable, Mapping
from typing import Any

from hoyle.diagnostics import Diagnostic, did_you_mean
from hoyle.explain import Why
from hoyle.values import short_name


class Refused(Exception):
    """An interaction, `put`, action or skill was refused. `why` explains it, as things then stood."""

    def __init__(self, reason: str, why: Why) -> None:
        super().__init__(reason, why)
        self.reason = reason
        self.why = why

    def __str__(self) -> str:
        return str(self.why)


class RuleError(Exception):
    """The very thing that the host asked for failed, or passed a limit. The world can still be used."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic

    def __str__(self) -> str:
        return str(self.diagnostic) if self.diagnostic.file else self.diagnostic.message


class Question(Exception):
    """A decision that the host has taken over waits for `World.answer`. `fields` are its arguments."""

    def __init__(self, name: str, fields: Mapping[str, Any], options: list[Any], doc: str | None) -> None:
        super().__init__(name, fields, options, doc)
        self.name, self.fields, self.options, self.doc = name, fields, options, doc

    def __str__(self) -> str:
        return f"the decision `{self.name}` waits for an answer"


class UnknownName(KeyError, ValueError):
    """The rules have nothing of that name. The message gives the near miss."""

    def __str__(self) -> str:
        return str(self.args[0])


def unknown(message: str, name: object, known: Iterable[str]) -> UnknownName:
    hint = did_you_mean(str(name), {short_name(each) for each in known if " " not in each})
    return UnknownName(f"{message} `{name}`" + (f"; {hint}" if hint else ""))
