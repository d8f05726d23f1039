"""Errors whose message is written for the user, and is shown without a traceback."""

import importlib
from types import ModuleType

from pydantic import ValidationError


class WalkscopeError(Exception):
    """The message names the cause and, where there is one, the next step."""


class InputError(WalkscopeError, ValueError):
    """A file, a name or a parameter that cannot be used."""


class LimitError(InputError):
    """Input or work past a limit in the settings."""


class NotFoundError(WalkscopeError, LookupError):
    """Something that does not exist, or that this visitor may not see."""


class NotAllowedError(WalkscopeError):
    """A change that this visitor may not make."""


class StoreError(WalkscopeError):
    """Stored data that is damaged, or in a newer format."""


class WalkscopeWarning(UserWarning):
    """A caution on a result: it was computed as asked, but may not mean what it seems to."""


class ConvergenceError(WalkscopeError):
    """An iteration that did not reach its tolerance."""


def explain(error: ValidationError) -> str:
    """One sentence on the first parameter that was refused."""
    first = error.errors()[0]
    if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
        return str(cause)
    parameter = next((part for part in reversed(first["loc"]) if isinstance(part, str)), "A parameter")
    reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it should", 1).rstrip(".")
    return f"{parameter.replace('_', ' ')} cannot be {str(first['input'])[:60]}: {reason}."


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that only an optional extra installs."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise WalkscopeError(
            f'This needs the "{extra}" extra. Install it in the Walkscope folder with: pip install ".[{extra}]"'
        ) from error
