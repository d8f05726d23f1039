"""A name and checked parameters, which can travel as JSON. Analyses and the actions of jobs are both made so."""

from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from walkscope.discovery import import_analyses
from walkscope.errors import InputError, explain

Default = TypeVar("Default")
_KINDS: dict[str, type["Parameters"]] = {}


class Parameters(BaseModel):
    """Its fields may come from any browser, so they are bounded, and never name a path."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    name: ClassVar[str]
    title: ClassVar[str]

    def __init__(self, /, **parameters: Any) -> None:
        if unknown := sorted(parameters.keys() - type(self).model_fields.keys()):
            known = ", ".join(type(self).model_fields) or "none"
            raise InputError(f"{self.title} has no parameter “{unknown[0][:60]}”. It has: {known}.")
        try:
            super().__init__(**parameters)
        except ValidationError as error:
            raise InputError(explain(error)) from None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "name" in vars(cls) and _KINDS.setdefault(cls.name, cls) is not cls:
            raise TypeError(f"{cls.__name__} and {_KINDS[cls.name].__name__} are both named {cls.name!r}")

    @classmethod
    def kinds(cls) -> dict[str, type[Self]]:
        """Every named subclass."""
        import_analyses()
        return {name: kind for name, kind in _KINDS.items() if issubclass(kind, cls)}

    @classmethod
    def parse(cls, description: Any) -> Self:
        """The inverse of `describe`. A bare name stands for that kind with its defaults."""
        if isinstance(description, cls):
            return description
        match description:
            case str(name) if name in cls.kinds():
                return cls.kinds()[name]()
            case {"name": str(name), "parameters": dict(parameters)} if name in cls.kinds():
                return cls.kinds()[name](**parameters)
        raise InputError("Walkscope does not know this kind of work. Reload the page, and try again.")

    def describe(self) -> dict[str, Any]:
        return {"name": self.name, "parameters": self.model_dump(mode="json")}


def added(default: Default) -> Default:
    """The default of a parameter that is newer than its analysis.

    At its default it is left out of `describe` and `model_dump`, so results stored without it keep their keys.
    """
    return Field(default, exclude_if=lambda value: value == default)
