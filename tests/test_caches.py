"""The runtime keeps its types, and one module owns the caches of props."""

import re
from pathlib import Path

import hoyle

PACKAGE = Path(hoyle.__file__).parent


def test_any_is_rare_in_the_runtime():
    text = "".join(file.read_text("utf-8") for file in (PACKAGE / "runtime").rglob("*.py"))
    assert len(re.findall(r"\bAny\b", text)) < 80
    assert not re.findall(r"\bcast\(", text)


def test_only_the_module_of_cells_touches_their_caches():
    touch = re.compile(
        r"(?<!numbers)\.(fresh|floor|ceiling|direct)\b|\.values(\[[^]]*\] =[^=]|\.(pop|update)\()"
    )
    files = [
        file.name for file in (PACKAGE / "runtime").rglob("*.py") if touch.search(file.read_text("utf-8"))
    ]
    assert files == ["cells.py"]
