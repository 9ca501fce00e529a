"""What a frozen game needs of Hoyle beyond the imports that PyInstaller can see, and what it does not."""

from PyInstaller.config import CONF  # type: ignore[import-untyped]

from hoyle import bundle
from hoyle.syntax import tables

datas = [
    (str(folder), f"hoyle/bundled/{folder.name}") for folder in (bundle.RULES, bundle.CODEX, bundle.SCHEMAS)
]
datas.append((tables.ship(CONF["workpath"]), "hoyle/syntax"))

excludedimports = ["click", "lark", "rich"]
