"""Writes a file whole or not at all."""

import os
from pathlib import Path

from hoyle.program import WrongCall


def write_file(path: Path, text: str) -> None:
    """Makes its folder if need be. Raises `WrongCall` if it cannot be written."""
    try:
        # A stream such as /dev/stdout must not be replaced, even where it leads to a plain file.
        if (path.exists() and not path.is_file()) or (path.is_symlink() and path.is_relative_to("/dev")):
            with path.open("a", encoding="utf-8") as stream:
                stream.write(text)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            draft.write_text(text, "utf-8", newline="")
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise WrongCall(f"cannot write `{path}`: {error.strerror}") from None
