"""The `clashlog` command. Subcommand NAME is `command` in the module `service.cli.commands.NAME`."""

import errno
from importlib import import_module
from typing import Any

import click

from events.refusal import Refusal

# Each is imported only when it runs: `verify` should not wait for DuckDB, nor `stats` for a web server.
SUBCOMMANDS = (
    "serve",
    "replay",
    "verify",
    "simulate",
    "export",
    "import",
    "roster",
    "stats",
    "backup",
    "restore",
    "archive",
    "erase",
    "keys",
    "rotate-key",
    "rotate-signing-key",
)


class Clashlog(click.Group):
    """The command group. It imports a subcommand only to run it, and prints a refusal as one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.commands.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(_one_line(_explain(refusal))) from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # As under `| head`; click ends quietly.
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(_one_line(f"{place}{error.strerror or error}")) from None


def _explain(refusal: Refusal) -> str:
    place = f"{refusal.field}: " if refusal.field and refusal.field not in refusal.detail else ""
    rule = f" (rule {refusal.rule})" if refusal.rule else ""
    return f"{place}{refusal.detail}{rule}"


def _one_line(message: str) -> str:
    """The message without line breaks or escape codes, which a file that it quotes may hold."""
    return "".join(letter if letter.isprintable() else " " for letter in message)


@click.group(cls=Clashlog, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="clashlog")
def main() -> None:
    """An event-sourced combat service for tabletop role-playing games."""
