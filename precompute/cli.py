"""The `walkscope` command line. Each module in commands/ brings its own commands."""

import os
import sys
from collections.abc import Sequence

import typer
from pydantic import ValidationError

from precompute.flags import with_flags
from walkscope.discovery import modules_of
from walkscope.errors import WalkscopeError, explain
from walkscope.readers.options import ChoiceError


def command_line() -> typer.Typer:
    app = typer.Typer(
        help="See how a random walk sees your network. Begin with: walkscope serve",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in modules_of("precompute.commands"):
        app.add_typer(module.commands)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    app = command_line()
    try:
        app(args=arguments, prog_name="walkscope")
    except SystemExit as stop:
        sys.exit(1 if stop.code == 2 else stop.code)  # a refused option is refused input like any other
    except ChoiceError as error:
        name, *_ = sys.argv[1:] if arguments is None else arguments
        offered = [each.name for each in typer.main.get_group(app).commands[name].params]
        sys.exit(with_flags(str(error), error.option, offered))
    except WalkscopeError as error:
        sys.exit(str(error))
    except ValidationError as error:
        sys.exit(explain(error))
    except MemoryError:
        sys.exit("This machine ran out of memory. Finished steps are kept.")
    except OSError as error:
        sys.exit(f"{os.fspath(error.filename)}: {error.strerror}." if error.filename else f"{error}.")
