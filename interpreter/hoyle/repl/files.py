"""The commands that write and read files: `:save`, `:load` and `:scenario`."""

import os
from pathlib import Path

from hoyle import limits
from hoyle.output.files import spare_rules, write_file
from hoyle.output.rounding import brief_duration
from hoyle.output.terminal import counted, paint, plain
from hoyle.program.files import is_hoyle, real
from hoyle.repl.commands import misused, words_after
from hoyle.runtime.saves import SaveError
from hoyle.runtime.saves.format import unwrap
from hoyle.session.mistakes import Mistake, with_note, wrong
from hoyle.session.session import Outcome, Session


class FileCommands:
    """None overwrites a file, unless it is a save, or a scenario just as this session wrote it."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._scenarios: dict[Path, bytes] = {}

    def _words(self, name: str, counts: range) -> list[str]:
        return words_after(name, self.session.lines[-1], counts)

    def save(self) -> list[str]:
        path = _path(self._words("save", range(1, 2))[0])
        if path.is_file() and path.stat().st_size:
            try:
                unwrap(_read(path))
            except SaveError:
                raise wrong(f"`{path}` is there already, and is no save", "choose another name") from None
        spare_rules(path)
        write_file(path, self.session.save())
        return [paint(f"saved {self._extent()} to {path}", "faint")]

    def load(self) -> tuple[str, Outcome]:
        """A line that says what was loaded, and what came of it."""
        name, *flags = self._words("load", range(1, 3))
        if flags not in ([], ["drop"]):
            raise misused("load")
        try:
            outcome = self.session.load(_read(_path(name)), drop=bool(flags))
        except SaveError as error:
            if not error.missing:
                raise
            raise with_note(about_save(error), f"`:load {name} drop` opens it without them") from None
        names = ", ".join(self.session.state.locals)
        return paint(f"loaded {self._extent()}{f', with {names}' * bool(names)}", "faint"), outcome

    def _extent(self) -> str:
        world = self.session.live.world
        return f"{counted(len(world.objects), 'object')} at {brief_duration(world.now)}"

    def scenario(self) -> list[str]:
        from hoyle.session.transcript import write_scenario

        name, *title = self._words("scenario", range(1_000)) or [""]
        path = _path(name or "typed at the prompt")
        path = path if is_hoyle(path) else Path(f"{path}.hoyle")
        if name and os.path.lexists(path) and not self._is_as_written(path):
            raise wrong(f"`{path}` is there already", "choose another name")
        written = write_scenario(self.session, path, " ".join(title) or path.stem.replace("_", " "))
        remarks = [paint(remark, "warn") for remark in written.remarks]
        if not name:
            return [*map(plain, written.text.splitlines()), *remarks]
        write_file(path, written.text)
        self._scenarios[real(path)] = written.text.encode()
        done = f"wrote {counted(written.expectations, 'expectation')}; `{written.command}` passes"
        return [*remarks, paint(done, "faint")]

    def _is_as_written(self, path: Path) -> bool:
        return (
            real(path) in self._scenarios
            and path.is_file()
            and path.read_bytes() == self._scenarios[real(path)]
        )


def about_save(error: SaveError) -> Mistake:
    return wrong(str(error), code="bad-save")


def _path(name: str) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111  (That of Path raises for an unknown user.)


def _read(path: Path) -> str:
    if not os.path.isfile(path):  # noqa: PTH113
        raise wrong(f"there is no file `{path}`")
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(limits.SAVE_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise SaveError("this is not a Hoyle save: it is not UTF-8 text") from None
