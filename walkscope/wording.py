"""Counts, lists and users' texts, as sentences give them."""

from collections.abc import Iterable, Mapping, Sequence

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def quoted(text: object) -> str:
    """A user's text, short enough for a message."""
    return f'"{shortened(" ".join(str(text).split()), 60)}"'


def some_of(names: Sequence[str], most: int) -> str:
    """The first few, between commas, and the number of the rest."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def listed(texts: Iterable[object], most: int = 8) -> str:
    """`some_of` a user's texts, each in quotes."""
    return some_of([quoted(text) if place < most else "" for place, text in enumerate(texts)], most)


def in_prose(names: Sequence[str], most: int = 8) -> str:
    """Such as "a, b and c"."""
    if len(names) > most:
        return some_of(names, most)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def shape_text(sides: Iterable[int]) -> str:
    return " × ".join(f"{side:,}" for side in sides)


def options_text(options: Mapping[str, object]) -> str:
    """Such as "min weight = 700, directed = True"."""
    return ", ".join(f"{name.replace('_', ' ')} = {value}" for name, value in options.items())


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_RAISED)
