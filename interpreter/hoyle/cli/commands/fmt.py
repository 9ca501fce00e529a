"""`hoyle fmt`: gives rule files the one style."""

import difflib
import io
from collections.abc import Sequence
from pathlib import Path

import click

from hoyle.cli import output
from hoyle.diagnostics import CheckError, Diagnostic
from hoyle.output.files import write_file
from hoyle.output.terminal import Style, counted, echo, paint, plain
from hoyle.program import Files, find_plans
from hoyle.program.files import is_hoyle, real, shown
from hoyle.program.outside import Given
from hoyle.syntax.formatter import format_text

_DIFF_STYLES: dict[str, Style] = {"+": "good", "-": "bad", "@": "name"}


@click.command("fmt")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file would change.")
@click.option("--diff", is_flag=True, help="Like --check, and show the changes.")
def command(paths: tuple[str, ...], check: bool, diff: bool) -> int:
    """Give .hoyle files the one style.

    Comments and blank lines between groups are kept. A file with a syntax error is left as it is.
    """
    if diff:
        output.write_for_programs()
    files = Files()
    named = [path for plan in find_plans(paths, files) for path in plan.paths]
    given = Given(named, files)
    problems: list[Diagnostic] = []
    texts: dict[str, str] = {}
    changed = unchanged = 0
    for path in _text_files(named, files, problems):
        name = shown(path)
        try:
            texts[name] = given.read(path)
        except CheckError as error:
            problems += error.diagnostics
            continue
        before = path.read_bytes().decode()  # With the line ends and the byte-order mark that are kept.
        after, diagnostics = format_text(before, name)
        problems += diagnostics
        if after == before:
            unchanged += not diagnostics
            continue
        changed += 1
        if diff:
            _echo_diff(name, before, after)
        elif check:
            echo(f"Would format {plain(name)}")
        else:
            write_file(path, after)
            echo(f"Formatted {plain(name)}")

    output.echo_diagnostics(problems, texts)
    parts = [f"{counted(changed, 'file')} {'would change' if check or diff else 'changed'}"] * bool(changed)
    parts += [f"{counted(unchanged, 'file')} already in style"] * bool(unchanged)
    if left := len({problem.file for problem in problems}):
        parts.append(paint(f"{counted(left, 'file')} left alone for errors", "bad"))
    echo(", ".join(parts) or "There is no .hoyle file to format", err=diff)
    return int(bool(problems or (changed and (check or diff))))


def _text_files(paths: Sequence[Path], files: Files, problems: list[Diagnostic]) -> list[Path]:
    """Those named or under the folders named, each once. What they `use` is not the caller's to change."""
    found: dict[Path, Path] = {}
    for path in paths:
        try:
            for file in files.under(path).files if files.is_folder(path) else [path]:
                found.setdefault(real(file), file)
        except CheckError as error:
            problems += error.diagnostics
    return [file for file in found.values() if is_hoyle(file)]


def _echo_diff(name: str, before: str, after: str) -> None:
    old, new = (io.StringIO(text, newline="\n").readlines() for text in (before, after))
    for line in difflib.unified_diff(old, new, plain(name), plain(name)):
        # Tabs and line ends pass as they are, so that `patch` can apply it.
        content = line.removesuffix("\r\n").removesuffix("\n")
        painted = "\t".join(paint(part, _DIFF_STYLES.get(line[0])) for part in content.split("\t"))
        echo(painted + "\r" * line.endswith("\r\n"))
        if not line.endswith("\n"):
            echo("\\ No newline at end of file")
