"""What stops an input."""

from collections.abc import Iterable, Mapping

from hoyle.diagnostics import NOWHERE, Diagnostic, Note, errors_in


class Mistake(Exception):
    """The input has had no effect. `texts` are any files that its diagnostics are about."""

    def __init__(self, diagnostics: Iterable[Diagnostic], texts: Mapping[str, str] | None = None) -> None:
        self.diagnostics = errors_in(diagnostics)
        self.texts = texts or {}
        super().__init__(self.diagnostics)


def wrong(message: str, help: str | None = None, code: str = "wrong-command") -> Mistake:
    return Mistake([Diagnostic(code, message, NOWHERE, help)])


def raise_errors(diagnostics: list[Diagnostic], texts: Mapping[str, str] | None = None) -> None:
    if errors_in(diagnostics):
        raise Mistake(diagnostics, texts)


def with_note(mistake: Mistake, text: str) -> Mistake:
    *first, last = mistake.diagnostics
    return Mistake([*first, last._replace(notes=(*last.notes, Note(text)))], mistake.texts)
