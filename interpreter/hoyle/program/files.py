"""Where rule files come from: the disk, unsaved buffers over it, and the bundled packs."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hoyle import bundle, limits
from hoyle.diagnostics import CheckError, Diagnostic, Place, nearest, start_of

PathLike = str | os.PathLike[str]
CONFIG = "hoyle.toml"
WHERE_RULES_ARE = "rules are in .hoyle, .yaml and .yml files"
OUT_OF_BOUNDS = "lies outside the folders that these rules may use"


def is_hoyle(path: Path) -> bool:
    return path.suffix.lower() == ".hoyle"


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def is_rule_file(path: Path) -> bool:
    return is_hoyle(path) or is_yaml(path)


def real(path: PathLike) -> Path:
    """The one name of a file, whatever the route to it."""
    return Path(os.path.realpath(path))


def shown(path: Path) -> str:
    """The name of a file in messages: the route that the author gave, tidied."""
    tidy = Path(os.path.normpath(path))
    return (tidy if tidy == path or real(tidy) == real(path) else from_here(real(path))).as_posix()


def from_here(path: Path) -> Path:
    here = Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path


def pack_names() -> list[str]:
    folders = (path for top in (bundle.RULES, bundle.CODEX) for path in top.glob("[!.]*"))
    return sorted({folder.name for folder in folders if folder.is_dir()})


def pack_folders(name: str) -> list[Path]:
    return [from_here(top / name) for top in (bundle.RULES, bundle.CODEX) if (top / name).is_dir()]


def pack_of(path: Path) -> str | None:
    """The bundled pack that a real path lies in."""
    for top in (bundle.RULES, bundle.CODEX):
        depth = len(top.parts)
        if path.parts[:-1][:depth] == top.parts:
            return path.parts[depth] if (top / path.parts[depth]).is_dir() else None
    return None


class Listing(NamedTuple):
    """The rule files under a folder in path order, and the folders there that are programs of their own."""

    files: list[Path]
    programs: list[Path]


class Files:
    """`overlays` stand in for files, saved or not. With `confine`, only those folders are read."""

    def __init__(
        self, overlays: Mapping[str, str | bytes] | None = None, confine: Iterable[PathLike] | None = None
    ) -> None:
        self.overlays = {real(path): text for path, text in (overlays or {}).items()}
        self.confine = None if confine is None else [real(folder) for folder in confine]
        # An editor makes these anew after each edit, and asks after every file several times.
        self.real: Callable[[Path], Path] = cache(real) if overlays else real

    def allows(self, path: Path) -> bool:
        return self._may_read_disk(path) or any(known.is_relative_to(real(path)) for known in self.overlays)

    def _may_read_disk(self, path: Path) -> bool:
        if self.confine is None:
            return True
        path = real(path)
        return pack_of(path) is not None or any(path.is_relative_to(folder) for folder in self.confine)

    # Those of os.path say False where those of Path raise, as for a name that is too long.
    def is_file(self, path: Path) -> bool:
        if self.overlays and self.real(path) in self.overlays:
            return True
        return self._may_read_disk(path) and os.path.isfile(path)  # noqa: PTH113

    def is_folder(self, path: Path) -> bool:
        return bool(self._overlaid_in(path)) or (self._may_read_disk(path) and os.path.isdir(path))  # noqa: PTH112

    def _overlaid_in(self, folder: Path) -> set[str]:
        if not self.overlays:
            return set()
        top = self.real(folder).parts
        below = (path.parts for path in self.overlays if path.parts[: len(top)] == top)
        return {parts[len(top)] for parts in below if len(parts) > len(top)}

    def names_in(self, folder: Path) -> list[str]:
        names = self._overlaid_in(folder)
        if self._may_read_disk(folder) and os.path.isdir(folder):  # noqa: PTH112
            try:
                names.update(path.name for path in folder.iterdir())
            except OSError as error:
                raise _unreadable(folder, error.strerror) from None
        return sorted(name for name in names if not name.startswith(".") and name != "node_modules")

    def under(self, folder: Path) -> Listing:
        listing = Listing([], [])
        seen = {real(folder)}
        waiting = [folder / name for name in reversed(self.names_in(folder))]
        while waiting:
            path = waiting.pop()
            if not self.is_folder(path):
                if is_rule_file(path):
                    listing.files.append(path)
            elif (inner := real(path)) not in seen:
                seen.add(inner)
                if self.is_file(path / CONFIG) or inner.parent in (bundle.RULES, bundle.CODEX):
                    listing.programs.append(path)
                else:
                    waiting += [path / name for name in reversed(self.names_in(path))]
        return listing

    def near_miss(self, folder: Path, target: str, fits: Callable[[Path], bool] = is_rule_file) -> str | None:
        """`target` with each part that is not there mended, if that leads to something."""
        mended = Path()
        for part in Path(target).parts:
            here = folder / mended
            if not (self.is_folder(here / part) or self.is_file(here / part)):
                try:
                    names = [n for n in self.names_in(here) if fits(Path(n)) or self.is_folder(here / n)]
                except CheckError:
                    return None
                same_stem = (name for name in names if Path(name).stem == Path(part).stem)
                if not (near := next(same_stem, None) or nearest(part, names)):
                    return None
                part = near
            mended /= part
        return mended.as_posix()

    def read_bytes(self, path: Path, most: int) -> bytes:
        """What a file holds, or a `CheckError` that says why it cannot be had."""
        held = self.overlays.get(self.real(path)) if self.overlays else None
        if isinstance(held, str) and (half := re.search("[\ud800-\udfff]", held)):
            raise _unreadable(path, f"it holds U+{ord(half[0]):04X}, which is half of a character")
        if held is not None:
            _limit_size(path, len(held), most)
            return held.encode() if isinstance(held, str) else held
        if not self._may_read_disk(path):
            raise _unreadable(path, f"it {OUT_OF_BOUNDS}")
        if not self.is_file(path):
            raise _unreadable(path, "it is not a plain file, or is a link that leads nowhere")
        try:
            _limit_size(path, path.stat().st_size, most)
            return path.read_bytes()
        except OSError as error:
            raise _unreadable(path, error.strerror) from None

    def read(self, path: Path, most: int | None = None) -> str:
        """As `read_bytes`, but its text, with plain line ends."""
        try:
            text = self.read_bytes(path, most or limits.FILE_BYTES).decode("utf-8-sig")
        except UnicodeDecodeError as error:
            lines = error.object[: error.start].split(b"\n")
            line, column = len(lines), len(lines[-1].decode()) + 1
            place = Place(shown(path), line, column, line, column + 1)
            message = f"this file is not UTF-8: byte 0x{error.object[error.start]:02X} cannot be read as text"
            advice = "save it again, with UTF-8 as its encoding"
            advice += ", which Excel calls `CSV UTF-8`" * (path.suffix.lower() in (".csv", ".tsv"))
            raise CheckError([Diagnostic("not-utf8", message, place, advice)]) from None
        return text.replace("\r\n", "\n").replace("\r", "\n")


def _unreadable(path: Path, why: str | None) -> CheckError:
    name = shown(path)
    return CheckError([Diagnostic("unreadable-file", f"cannot read `{name}`: {why}", start_of(name))])


def _limit_size(path: Path, size: int, most: int) -> None:
    if size > most:
        message = f"this file passes the limit on file size, {most:,} bytes"
        raise CheckError([Diagnostic("limit", message, start_of(shown(path)), "split it into several files")])
