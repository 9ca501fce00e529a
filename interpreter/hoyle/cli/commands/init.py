"""`hoyle init`: a small working project to start from."""

import shlex
from pathlib import Path

import click

from hoyle.output.files import write_file
from hoyle.output.terminal import echo, plain

_STARTER = Path(__file__).with_name("starter")


@click.command("init")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
def command(folder: Path) -> None:
    """Write a small working project into FOLDER, or here."""
    files = {folder / source.name: source.read_text("utf-8") for source in sorted(_STARTER.iterdir())}
    if taken := next((path for path in files if path.exists() or path.is_symlink()), None):
        raise click.UsageError(f"`{taken}` is there already, so nothing was written")
    for path, text in files.items():
        write_file(path, text)
        echo(plain(f"Wrote {path}"))
    where = "" if folder == Path() else f" {shlex.quote(str(folder))}"
    echo(plain(f"Next: `hoyle test{where}`, then `hoyle run{where}`"))
