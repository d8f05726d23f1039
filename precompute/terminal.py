"""What commands share: progress bars, and options made from a model's fields."""

import functools
import inspect
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic import BaseModel

from walkscope.errors import InputError

if TYPE_CHECKING:
    from walkscope.analysis import Engine, Result

DatasetName = Annotated[str, typer.Argument(metavar="NAME", help="A dataset's name or id.")]
Keywords = Annotated[list[str] | None, typer.Argument(metavar="KEY=VALUE...", help="Parameters to change.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, to spread long loops over its workers.")
]


def say(text: str) -> None:
    """A remark, kept apart from a command's output."""
    print(text, file=sys.stderr)


def say_cautions(result: "Result[Any]") -> None:
    for caution in result.cautions():
        say(f"Caution: {caution.text}")


def keywords(pairs: list[str] | None) -> dict[str, Any]:
    """From KEY=VALUE. A value in brackets or braces is JSON, as in levels=[0.1,0.2]."""
    values: dict[str, Any] = dict(pair.partition("=")[::2] for pair in pairs or ())
    for key, text in values.items():
        if text.startswith(("[", "{")):
            try:
                values[key] = json.loads(text)
            except ValueError:
                raise InputError(f'{key} is not valid JSON. Write a list as [0.1,0.2] or ["RA","CN"].') from None
    return values


@contextmanager
def terminal_engine(scheduler: str | None = None) -> Iterator["Engine"]:
    """Runs analyses as the administrator, with a progress bar for each."""
    from precompute.bars import showing_progress
    from precompute.cluster import on_cluster
    from walkscope.analysis import Engine
    from walkscope.settings import settings
    from walkscope.store.access import WHOLE_STORE

    with showing_progress() as bars, on_cluster(scheduler or settings().scheduler):
        yield Engine(WHOLE_STORE, bars.stage)


def with_options(model: type[BaseModel]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command a flag for each field of the model, and pass it the filled model as `options`."""

    def flag(name: str, field: Any) -> inspect.Parameter:
        names = ["--directed/--undirected"] if name == "directed" else []
        if field.annotation is bool and not field.default:
            names = [f"--{name.replace('_', '-')}"]
        given: Any = list[str] | None if name == "where" else field.annotation  # it may be repeated
        kind = Annotated[given, typer.Option(*names, help=field.description)]
        return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=field.default, annotation=kind)

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def with_flags(**given: Any) -> None:
            options = model(**{name: given.pop(name) for name in model.model_fields})
            command(**given, options=options)

        parameters = [each for each in inspect.signature(command).parameters.values() if each.name != "options"]
        parameters += [flag(name, field) for name, field in model.model_fields.items()]
        with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_flags.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_flags

    return decorate
