"""The rules of a session: those of its files, with the declarations typed on top of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hoyle import program
from hoyle.diagnostics import Diagnostic, Note
from hoyle.program import Files, ParseCache, Plan, Snapshot
from hoyle.program.files import real
from hoyle.program.gathering import gather
from hoyle.session.mistakes import Mistake, raise_errors
from hoyle.session.typed import PROMPT, Text, declarations_in, replaced_by
from hoyle.syntax import nodes


class Rulebook:
    """It never changes, and has no error. `typed` is the prompt with all but its declarations blanked.

    A file is taken from `known` if it is there, so that only a reload brings in an edit.
    """

    def __init__(
        self,
        plan: Plan | None,
        settings: Mapping[str, str],
        typed: str = "",
        cache: ParseCache | None = None,
        known: Mapping[str, str | bytes] | None = None,
    ) -> None:
        self.plan, self.settings, self.typed = plan, settings, typed
        self._cache = cache or ParseCache()
        self.loaded = program.build(self._gather(known or {}), settings, self._cache)
        raise_errors(
            self.loaded.diagnostics, {f: text for f, text in self.loaded.texts.items() if f != PROMPT}
        )
        self.model = self.loaded.model()
        self.program = self.loaded.program

    def files(self) -> dict[str, str | bytes]:
        return {file: held for file, held in self.loaded.snapshot.contents().items() if file != PROMPT}

    def _gather(self, known: Mapping[str, str | bytes]) -> Snapshot:
        files = Files({**known, PROMPT: self.typed})
        base = gather(self.plan, files, self._cache) if self.plan else Snapshot(())
        if not self.typed.strip():
            return base
        more = gather(Plan((Path(PROMPT),)), files, self._cache)
        had = {real(source.file) for source in base.sources}
        return base._replace(
            sources=(*base.sources, *(s for s in more.sources if real(s.file) not in had)),
            tables=base.tables + more.tables,
            problems=base.problems + more.problems,
            whole=base.whole and more.whole,
        )

    def declaring(self, typed: Text, entries: Sequence[nodes.Node]) -> tuple["Rulebook", list[nodes.Node]]:
        """With the declarations among what was typed; and the earlier ones that they replace."""
        replaced = replaced_by(declarations_in(self.typed), entries)
        earlier = Text(self.typed).without(replaced)
        padding = "\n" * (typed.line - 1 - earlier.count("\n"))
        text = earlier + padding + typed.without(e for e in entries if isinstance(e, nodes.Statement))
        try:
            return Rulebook(self.plan, self.settings, text, self._cache, self.files()), replaced
        except Mistake as mistake:
            raise Mistake(map(_with_advice, mistake.diagnostics), mistake.texts) from None

    def setting(self, name: str, value: str) -> "Rulebook":
        return Rulebook(self.plan, {**self.settings, name: value}, self.typed, self._cache, self.files())

    def reread(self) -> tuple["Rulebook", list[nodes.Node]]:
        """With the files as they now are; and the typed declarations that have moved into them."""
        trees = (self._cache.parse(s)[0] for s in self._gather({}).sources if s.file != PROMPT and not s.pack)
        written = [
            node
            for tree in trees
            if isinstance(tree, nodes.Module)
            for node in tree.declarations
            if not isinstance(node, nodes.Use)
        ]
        typed = declarations_in(self.typed)
        # Handlers with one heading can stand side by side, so one has moved only if it is the same.
        moved = [n for n in replaced_by(typed, written) if not isinstance(n, nodes.Handler) or n in written]
        return Rulebook(self.plan, self.settings, Text(self.typed).without(moved), self._cache), moved


def _with_advice(diagnostic: Diagnostic) -> Diagnostic:
    """For a name that a file declares too, the mistake is the typed one."""
    places = [diagnostic.place, *(note.place for note in diagnostic.notes if note.place)]
    typed, written = ([p for p in places if (p.file == PROMPT) == wanted] for wanted in (True, False))
    if diagnostic.code != "duplicate-name" or not (typed and written):
        return diagnostic
    advice = Note("to change that, edit the file and `:reload`; `:set NAME = VALUE` changes a const")
    return diagnostic._replace(place=typed[0], help=f"the other is at {written[0]}", notes=(advice,))
