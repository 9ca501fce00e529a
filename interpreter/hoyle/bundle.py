"""Where the packs and schemas that ship with Hoyle are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries them inside the package; a checkout keeps them at its top.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
RULES = ROOT / "rules"
CODEX = ROOT / "codex"
SCHEMAS = ROOT / "schemas"


class Mod(str):
    """The name of a mod. It is a pack that is not bundled, and that builds on the program."""


def digest() -> str:
    """Of the code and the packs. It is the same for a checkout and its wheel, and on any system."""
    from hashlib import sha256

    total = sha256()
    for folder, suffixes in (_PACKAGE, ".py .lark"), (RULES, ".hoyle"), (CODEX, ".yaml"), (SCHEMAS, ".json"):
        paths = (path for suffix in suffixes.split() for path in folder.rglob(f"[!.]*{suffix}"))
        texts = sorted((path.relative_to(folder).as_posix(), path.read_text("utf-8")) for path in paths)
        total.update(ascii(texts).encode())
    return total.hexdigest()[:12]
