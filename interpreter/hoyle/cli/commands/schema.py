"""`hoyle schema`: the shape of a codex, for an editor's YAML plug-in."""

import json

import click

from hoyle import bundle
from hoyle.cli import output


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of YAML rule files."""
    output.echo_json(json.loads((bundle.SCHEMAS / "codex.schema.json").read_text("utf-8")))
