"""What several pages say of a cohort, and how one begins."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from pages.kit.addresses import link
from pages.kit.controls import Choice, Choices
from pages.kit.page import Children, Reply
from pages.kit.visit import Visit
from precompute.actions.cohorts import ReadCohort
from precompute.jobs import queue
from walkscope.cohorts.glossary import MEASURES
from walkscope.cohorts.naming import stem
from walkscope.cohorts.sheet import Specimen
from walkscope.errors import InputError
from walkscope.readers.options import DEFAULTS
from walkscope.store.dataset import Dataset
from walkscope.wording import counted

MOST_GROUPS_NAMED = 4
WHAT_TO_DROP = "many networks or masks, a zip of them, or a 3D array; with a sample sheet if you have one"


def group_sizes(cohort: Dataset) -> str:
    sizes = cohort.manifest.report["groups"]
    if len(sizes) > MOST_GROUPS_NAMED or not any(sizes):
        return counted(sum(sizes.values()), "specimen")
    return " · ".join(f"{size:,} {group or 'without a group'}" for group, size in sizes.items())


def specimen_choice(specimens: Sequence[Specimen]) -> Choice:
    return Choice("specimen", "Look at one specimen", {each.source: each.name for each in specimens})


def tested_measures(names: Collection[str]) -> Choices:
    hint = "Choose before you look. q allows for every measure tested, so the fewer, the more sensitive."
    return Choices("only", "Measures to test", {name: MEASURES[name].title for name in names}, hint=hint)


def measures_control(visit: Visit, names: Collection[str]) -> Children:
    control = tested_measures(names)
    return control.control(visit, placeholder="" if control(visit) else "All of them")


def files_by_name(uploads: Sequence[Dataset]) -> dict[str, Path]:
    """A browser leaves out the folders, so files of one name are numbered."""
    seen: Counter[str] = Counter()
    files = {}
    for upload in uploads:
        seen[upload.name] += 1
        files[upload.name if seen[upload.name] == 1 else f"{seen[upload.name]}/{upload.name}"] = upload.file()
    return files


def begin_cohort(visit: Visit, uploads: Sequence[Dataset], *, simulated: bool = False) -> Reply:
    if not uploads:
        raise InputError(f"Drop {WHAT_TO_DROP}.")
    for upload in uploads:
        visit.store.check_can_change(upload)
    name = stem(uploads[0].name) if len(uploads) == 1 else "Cohort"
    cohort = visit.store.create(name or "Cohort", kind="cohort", files=files_by_name(uploads), simulated=simulated)
    for upload in uploads:
        visit.store.remove(upload)
    try:
        queue.submit(visit.store, ReadCohort.of(cohort, DEFAULTS))
    except queue.NoSlotError as error:  # the files are kept, and the page has a button to read them
        return Reply(message=str(error), goto=link("/upload", upload=cohort.id, edit="true"))
    return Reply(goto=link("/upload", upload=cohort.id, edit="true"))
