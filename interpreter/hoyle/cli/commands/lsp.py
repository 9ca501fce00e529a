"""`hoyle lsp`: the language server."""

import click


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Many editors pass it.
def command() -> int:
    """Serve an editor, over standard input and output.

    Your editor starts this itself. It speaks the Language Server Protocol, for .hoyle and codex files.
    """
    from hoyle.lsp.features import serve

    return serve()
