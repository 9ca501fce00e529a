"""The command line."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from hoyle.cli import output

_BALANCE = ("sim", "solve", "diff", "explore")  # In a folder of their own.
# Each is a module of `commands` with a `command`, imported only when it is called.
COMMANDS = (
    "check",
    "test",
    "fmt",
    "run",
    "open",
    "repl",
    *_BALANCE,
    "doc",
    "serve",
    "build",
    "init",
    "schema",
    "code",
    "lsp",
)
_PATHS = "A PATH is a rule file, a folder of them, or the name of a bundled pack."
_NO_PATH = "With none, it takes the nearest hoyle.toml, here or above, or else the current folder."


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            folder = "balance." * (cmd_name in _BALANCE)
            found: click.Command = import_module(f"hoyle.cli.commands.{folder}{cmd_name}").command
            if any(parameter.name == "paths" for parameter in found.params):
                found.epilog = _PATHS if cmd_name == "repl" else f"{_PATHS} {_NO_PATH}"
            return found
        if ctx.resilient_parsing:
            return None
        hint = _what_was_meant(cmd_name)
        raise click.UsageError(f"there is no command `{cmd_name}`" + (f"; {hint}" if hint else ""), ctx)


def _what_was_meant(word: str) -> str | None:
    from hoyle.diagnostics import did_you_mean

    if word == "why":
        return "`why x.prop` is asked at the prompt of `hoyle repl PATH`"
    is_path = os.path.exists(word)  # noqa: PTH110  (That of Path raises for a name that is too long.)
    return (
        f"a path comes after a command, as in `hoyle test {word}`"
        if is_path
        else did_you_mean(word, COMMANDS)
    )


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hoyle", message="hoyle %(version)s")
def hoyle() -> None:
    """Check, test and run game rules written in Hoyle.

    To begin, `hoyle init FOLDER` writes a small project. Each command has its own --help.

    The exit status is 0 if all is well; 1 for an error in the rules, a failed scenario or no scenario to
    run; and 2 for a wrong call.
    """


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command, which returns its exit status or None, and turns whatever stops it into a message."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    output.tolerate_any_locale()
    try:
        return int(hoyle.main(arguments, "hoyle", standalone_mode=False, obj=arguments) or 0)
    except click.exceptions.NoArgsIsHelpError as bare:
        bare.show()
        return 2
    except click.ClickException as wrong:
        context = getattr(wrong, "ctx", None)
        advice = context and f"see `{context.command_path} --help`"
        output.give_up(arguments, "wrong-call", wrong.format_message(), advice)
        return wrong.exit_code
    except (click.Abort, KeyboardInterrupt):
        output.give_up(arguments, "interrupted", "interrupted")
        return 130
    except MemoryError as error:
        error.__traceback__ = None  # Frees the world, so that there is room to speak.
        output.give_up(arguments, "limit", "the rules passed the limit on memory that the system sets")
        return 1
    except Exception as error:
        from hoyle.program import WrongCall

        if isinstance(error, WrongCall):
            output.give_up(arguments, "wrong-call", error.message, error.help)
            return 2
        if isinstance(error, OSError):
            output.give_up(arguments, "system", f"{error.filename or 'the system says'}: {error.strerror}")
            return 2
        sys.excepthook(type(error), error, error.__traceback__)
        output.give_up(arguments, "internal", f"Hoyle itself has failed: {error!r}", "please report this")
        return 1
