"""What file names say of an experiment: each specimen's name, and a first guess at its group and its pair."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

_CONTROL = re.compile(
    r"\b(ctrl|ctl|con|controls?|wt|wild ?type|sham|vehicle|placebo|untreated|healthy|hc|normal|baseline|pre|before)\b"
)
_TIMES = {"pre", "post", "before", "after", "baseline"}
_PACKING = re.compile(r"\.(gz|zip)$", re.IGNORECASE)


def stem(file: str) -> str:
    """With its folders, and without its suffixes."""
    return _PACKING.sub("", file).removesuffix(PurePosixPath(_PACKING.sub("", file)).suffix)


def short_names(files: Sequence[str]) -> list[str]:
    """Each file's stem, with as many of its folders as it takes to tell them all apart."""
    parts = [PurePosixPath(stem(file)).parts for file in files]
    for depth in range(1, max(map(len, parts), default=0) + 1):
        if len(set(names := ["/".join(each[-depth:]) for each in parts])) == len(set(parts)):
            return names
    return list(files)


def is_control(group: str) -> bool:
    return bool(_CONTROL.search(" ".join(_words(group.lower()))))


def guessed_groups(files: Sequence[str]) -> tuple[list[str], list[str]]:
    """Groups from the word or folder that divides the files into fewest, each of two or more; and pairs."""
    blank = [""] * len(files)
    for split in (_words, _codes):
        words = [split(stem(file)) for file in files]
        shortest = min(map(len, words), default=0)
        columns = [[each[place] for each in words] for place in (*range(shortest), *range(-shortest, 0))]
        usable = [column for column in map(_in_one_spelling, columns) if _divides(column)]
        if usable:
            best = min(usable, key=lambda column: (not any(map(is_control, column)), len(set(column))))
            groups = next(
                each for each in usable if len(set(zip(each, best, strict=True))) == len(set(each)) == len(set(best))
            )
            return groups, _pairs(files, groups) or blank
    return blank, blank


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text)


def _codes(text: str) -> list[str]:
    """Words with their numbers, such as day7."""
    return re.findall(r"[^\W\d_]+\d*|\d+[^\W\d_]+", text)


def _in_one_spelling(words: list[str]) -> list[str]:
    first = {word.lower(): word for word in reversed(words)}
    return [first[word.lower()] for word in words]


def _divides(words: list[str]) -> bool:
    sizes = Counter(words)
    return len(sizes) > 1 and (min(sizes.values()) > 1 or (len(sizes) == 2 and any(map(is_control, sizes))))


def _pairs(files: Sequence[str], groups: list[str]) -> list[str] | None:
    """mouse1_sham and mouse1_stroke are one animal, and so are pre_1 and post_1, but not wt_1 and ko_1."""
    around = [
        re.split(rf"(?i)(?<![^\W\d_]){re.escape(group)}(?![^\W\d_])", stem(file), maxsplit=1)
        for file, group in zip(files, groups, strict=True)
    ]
    is_in_time = not _TIMES.isdisjoint(group.lower() for group in groups)
    pairs = [" ".join(re.findall(r"[^\W_]+", " ".join(parts if is_in_time else parts[:1]))) for parts in around]
    is_complete = len(set(zip(pairs, groups, strict=True))) == len(files) == len(set(pairs)) * len(set(groups))
    return pairs if is_complete and len(set(pairs)) > 1 else None
