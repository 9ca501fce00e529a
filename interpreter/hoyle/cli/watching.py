"""`--watch`: makes an attempt again whenever the files of its programs change."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click
import watchfiles

from hoyle.cli import output
from hoyle.output.terminal import echo, paint
from hoyle.program import Files, ParseCache, Snapshot, WrongCall, find_plans
from hoyle.program.files import real
from hoyle.program.gathering import gather


class _NotingFiles(Files):
    """Notes each folder that is looked into, since a change that matters can only be in one of those."""

    def __init__(self) -> None:
        super().__init__()
        self.folders: set[Path] = set()

    def is_file(self, path: Path) -> bool:
        self.folders |= {real(path).parent, real(path.parent)}
        return super().is_file(path)


def _look(paths: Sequence[str], cache: ParseCache) -> tuple[list[Snapshot] | None, set[Path]]:
    files = _NotingFiles()
    snapshots = None
    with suppress(WrongCall):
        snapshots = [gather(plan, files, cache) for plan in find_plans(paths, files)]
    return snapshots, files.folders


def _identities(folders: set[Path]) -> dict[Path, int]:
    """Of those that are there. A watch hears nothing when a folder above its own goes, or comes back."""
    found = {}
    for folder in folders:
        with suppress(OSError):
            found[folder] = folder.stat().st_ino
    return found


def _wait_for_change(paths: Sequence[str], cache: ParseCache, before: list[Snapshot] | None) -> None:
    """Looks once more after the watch is set, as a file may have been saved in between."""
    while (seen := _look(paths, cache))[0] == before:
        there = _identities(seen[1])
        with suppress(FileNotFoundError):  # A folder went in the meantime.
            wakings = watchfiles.watch(
                *there, watch_filter=None, recursive=False, rust_timeout=300, yield_on_timeout=True
            )
            for count, heard in enumerate(wakings):
                # After any change the watch is set anew, since it ends with a folder that is replaced.
                if heard or _identities(seen[1]) != there or (not count and _look(paths, cache) != seen):
                    break


def changes(paths: Sequence[str], cache: ParseCache) -> Iterator[None]:
    """Yields at once, and then whenever the files differ from what they were before the last yield."""
    while True:
        snapshots, _ = _look(paths, cache)
        yield
        _wait_for_change(paths, cache, snapshots)


def keep_watch(paths: Sequence[str], attempt: Callable[[ParseCache], int]) -> int:
    """Ends on Ctrl-C, with the status of the last attempt."""
    cache = ParseCache()
    status = None
    with suppress(KeyboardInterrupt):
        for _ in changes(paths, cache):
            click.clear()
            try:
                status = attempt(cache)
            except WrongCall as wrong:
                if status is None:
                    raise
                status = 2
                output.give_up(click.get_current_context().obj, "wrong-call", wrong.message, wrong.help)
            echo(paint(f"{time.strftime('%X')}  Watching for changes; Ctrl-C stops.", "faint"), err=True)
    return 130 if status is None else status
