"""What the codex tests share."""

from pathlib import Path
from textwrap import dedent

from tests.conftest import load_source

MILL = Path(__file__).parent / "mill"


def findings(text, rules=None, **more):
    """The errors and warnings of a codex, beside some Hoyle text and further files."""
    return load_source(rules, files={"a.yaml": text} | {f"{k}.yaml": v for k, v in more.items()}).diagnostics


def errors(*texts, **more):
    return [d for d in findings(*texts, **more) if d.severity == "error"]


def marked(text, diagnostic):
    """The source that a diagnostic points at."""
    place = diagnostic.place
    return dedent(text).split("\n")[place.line - 1][place.column - 1 : place.end_column - 1]


def said(diagnostic):
    return f"{diagnostic.message} {diagnostic.help or ''}"
