"""Where the packs and schemas that ship with Hoyle are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries them inside the package; a checkout keeps them at its top.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
RULES = ROOT / "rules"
CODEX = ROOT / "codex"
SCHEMAS = ROOT / "schemas"
