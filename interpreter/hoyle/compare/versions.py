"""Loads the rules as they were at a git ref. The working copy and its index are only read."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from hoyle.program import Loaded, WrongCall, load
from hoyle.program.files import CONFIG, is_rule_file, real
from hoyle.tables.sheets import is_table_file

_LINK = "120000"


def load_at(ref: str, paths: Sequence[Path], settings: Mapping[str, str]) -> Loaded:
    """Its files have the names that they have here. All of the repository's rules are there to be used."""
    first = real(paths[0])
    root = real(_git(first if first.is_dir() else first.parent, "rev-parse", "--show-toplevel").rstrip("\n"))
    if outside := [path for path in paths if not real(path).is_relative_to(root)]:
        raise WrongCall(f"`{outside[0]}` lies outside the repository `{root}`")
    with TemporaryDirectory() as folder:
        index, copy = Path(folder) / "index", real(folder) / "copy"
        _git(root, "read-tree", "--end-of-options", ref, index=index)
        listed = (line.partition("\t") for line in _git(root, "ls-files", "-sz", index=index).split("\0"))
        wanted = "\0".join(name for about, _, name in listed if _is_read(Path(name)) or about[:6] == _LINK)
        _git(root, "checkout-index", f"--prefix={copy}/", "-z", "--stdin", index=index, given=wanted)
        here = copy / real(".").relative_to(root) if real(".").is_relative_to(root) else copy
        here.mkdir(parents=True, exist_ok=True)
        there = [os.path.relpath(copy / real(path).relative_to(root), here) for path in paths]
        try:
            with chdir(here):
                return load(there, settings)
        except WrongCall as wrong:
            raise WrongCall(f"at `{ref}`, {wrong.message}", wrong.help) from None


def _is_read(path: Path) -> bool:
    return is_rule_file(path) or is_table_file(path) or path.name == CONFIG


def _git(folder: Path, *words: str, index: Path | None = None, given: str = "") -> str:
    env = os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {})
    try:
        done = subprocess.run(
            ["git", *words], cwd=folder, env=env, input=os.fsencode(given), capture_output=True, check=False
        )
    except FileNotFoundError:
        raise WrongCall("--against needs git, which is not installed", "compare two folders") from None
    if done.returncode:
        raise WrongCall(f"git says: {os.fsdecode(done.stderr).strip().removeprefix('fatal: ')}")
    return os.fsdecode(done.stdout)
