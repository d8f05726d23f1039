"""The flags that answer the library's questions, which name only their options."""

from collections.abc import Container

from walkscope.readers.options import answers_to

_TOGETHER = {"source": ("source", "target", "two_mode"), "voxel_z": ("voxel_x", "voxel_y", "voxel_z", "unit")}
_SPELLED_OUT = {"is_similarity": "-s or --costs"}


def with_flags(text: str, option: str, offered: Container[str] | None = None) -> str:
    """The text, and how to act on it. `offered` are the options that the command has."""
    if option in _SPELLED_OUT:
        return f"{text} Use {_SPELLED_OUT[option]}."
    if not option or (offered is not None and option not in offered):
        return text
    flag = option.replace("_", "-")
    ways: dict[object, str] = {True: f"--{flag}", False: f"--no-{flag}"}
    if answers := answers_to(option):
        return f"{text} Use {' or '.join(ways.get(answer, f'--{flag} {answer}') for answer in answers)}."
    return f"{text} Use {', '.join('--' + name.replace('_', '-') for name in _TOGETHER.get(option, [option]))}."
