"""The options of reading, as the keywords of a method."""

import functools
import inspect
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from pydantic import ValidationError

from walkscope.errors import InputError, explain
from walkscope.readers.options import ChoiceError, ReadOptions, answers_to

Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")


def with_reading_keywords(method: Callable[Arguments, Made]) -> Callable[Arguments, Made]:
    """Spell out `**reading` in the signature and the docstring. Its keywords are defined once, in ReadOptions."""
    signature = inspect.signature(method)
    fields = {name: field for name, field in ReadOptions.model_fields.items() if name not in signature.parameters}
    own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
    spelled = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=field.default, annotation=field.annotation)
        for name, field in fields.items()
    ]

    @functools.wraps(method)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Made:
        try:
            return method(*arguments, **keywords)
        except ValidationError as error:
            raise InputError(explain(error)) from None
        except ChoiceError as error:
            ways = " or ".join(f"{error.option}={answer!r}" for answer in answers_to(error.option))
            raise ChoiceError(f"{error} Use {ways or f'the keyword {error.option}'}.", error.option) from None

    described = "".join(f"{name} : optional\n    {field.description}\n" for name, field in fields.items())
    section = f"Other Parameters\n----------------\n{described}\nExamples\n"
    checked.__doc__ = (inspect.getdoc(method) or "").replace("Examples\n", section, 1)
    checked.__signature__ = signature.replace(parameters=[*own, *spelled])  # type: ignore[attr-defined]
    return checked
