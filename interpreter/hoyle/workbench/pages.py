"""The files that the workbench serves. No path leads to the disk."""

from hoyle.program import WrongCall
from hoyle.reference.entries import reference
from hoyle.reference.formats import as_page
from hoyle.web.page import built
from hoyle.workbench.project import Project

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; "
    "frame-src 'self'; img-src data:"
)
_ICON = (
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'>"
    "<rect width='16' height='16' rx='4' fill='%231f68bd'/>"
    "<path d='M5 4v8m6-8v8M5 8h6' stroke='white' stroke-width='2'/></svg>"
)
_PAGE = f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Hoyle</title><link rel="icon" href="data:image/svg+xml,{_ICON}">
<link rel="stylesheet" href="workbench.css"></head>
<body><noscript>The workbench needs JavaScript.</noscript><script src="workbench.js"></script></body></html>
"""
_BUILT = {"workbench.js": "text/javascript", "workbench.css": "text/css"}


def page(project: Project, path: str) -> tuple[str, bytes] | None:
    """A media type and a file, as `serve.sockets.Server` takes them."""
    try:
        if path in _BUILT:
            text = built(path)
        elif path == "reference.html":
            text = as_page(reference(project.good.loaded))
        else:
            text = "" if path else _PAGE
    except WrongCall:
        return None
    return (f"{_BUILT.get(path, 'text/html')}; charset=utf-8", text.encode()) if text else None
