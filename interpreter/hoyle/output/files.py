"""Writes a file whole or not at all."""

import os
from pathlib import Path

from hoyle.program import WrongCall
from hoyle.program.files import CONFIG, is_rule_file, real


def spare_rules(path: Path) -> None:
    """For what is not rules: raises `WrongCall` if it would be written where rules are, or would be read."""
    if any(is_rule_file(name) or name.name.lower() == CONFIG for name in (path, real(path))):
        raise WrongCall(f"`{path}` names a file of rules, so nothing is written there", "choose another name")


def is_stream(path: Path) -> bool:
    """One such as /dev/stdout must not be replaced, even where it leads to a plain file."""
    return (path.exists() and not path.is_file()) or (path.is_symlink() and path.is_relative_to("/dev"))


def write_file(path: Path, text: str) -> None:
    """Makes its folder if need be. Raises `WrongCall` if it cannot be written."""
    try:
        if is_stream(path):
            with path.open("a", encoding="utf-8") as stream:
                stream.write(text)
            return
        target = real(path)
        if target.exists() and not target.stat().st_mode & 0o222:  # Replacing it would get round that.
            raise WrongCall(f"cannot write `{path}`: it is read-only")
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
