"""Numbers as people type them. Each is read as it would be in a file, or refused; none is guessed."""

import math
from contextlib import suppress

from walkscope.errors import InputError
from walkscope.readers.numbers import EITHER_WAY, parse_numbers


def typed_number(text: str, label: str) -> float:
    """With either decimal mark, or an exponent: 0,77 or 1e-3."""
    if _doubtful_mark(text) == ",":
        raise InputError(f"{label}: “{text}” may mean {text.replace(',', '.')} or {text.replace(',', '')}. Type which.")
    with suppress(InputError):
        # A field has its own unit, so 5% could be 5 or 0.05.
        if "%" not in text and math.isfinite(number := float(parse_numbers([text], None, str)[0])):
            return number
    raise InputError(f"{label} must be a number, and “{text[:40]}” is not.")


def typed_whole(text: str, label: str) -> int:
    """A count has no fraction, so 5,000 is five thousand. 5.000 is that in some countries, and five in others."""
    if (mark := _doubtful_mark(text)) == ".":
        raise InputError(f"{label} must be a whole number. Type it without the point of “{text}”.")
    number = typed_number(text.replace(",", "") if mark else text, label)
    if not number.is_integer():
        raise InputError(f"{label} must be a whole number, and {text[:40]} is not.")
    return int(number)


def _doubtful_mark(text: str) -> str | None:
    found = EITHER_WAY.fullmatch(text.replace("−", "-"))
    return found[1] if found else None
