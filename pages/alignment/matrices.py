"""The biological matrix: which one goes with the pair, whether it fits, and what its values mean."""

from dataclasses import dataclass

from pages.kit.cache import cached
from pages.kit.controls import Choice
from pages.kit.visit import Visit
from walkscope.alignment.analyses import WAITING_MATRIX, is_biological, role_for
from walkscope.alignment.files import read_biological
from walkscope.alignment.inputs import biological_values
from walkscope.errors import InputError
from walkscope.store.dataset import Dataset

NO_MATRIX, UNSAID = "none", "unsaid"
MEANINGS = {"similarities": "Similarities", "costs": "Costs"}
MEANING = "meaning"
"""The option of a matrix's manifest that holds its owner's answer."""
CHECKED_BYTES = 20_000_000
"""A larger file takes over a second to read. Whether it fits is left to the alignment's job."""


@dataclass(frozen=True)
class Matrices:
    visit: Visit
    g: Dataset
    h: Dataset

    @property
    def offered(self) -> dict[str, Dataset]:
        """By id, those of this pair and then the visitor's others, each newest first."""
        store = self.visit.store
        paired = store.attachments(self.h, role_for(self.g)) + store.attachments(self.g, role_for(self.h))
        own = [each for each in store.everything() if is_biological(each) and self._is_own(each)]
        ordered = [each for group in (paired, own) for each in sorted(group, key=lambda each: -each.manifest.created)]
        return {each.id: each for each in ordered}

    @property
    def menu(self) -> Choice:
        """Unless one is chosen, a matrix follows either of its networks, and one that has none yet follows any."""
        offered = self.offered
        following = next((key for key, each in offered.items() if self._follows(each)), NO_MATRIX)
        names = {key: each.name for key, each in offered.items()}
        return Choice("matrix", "Biological matrix", names | {NO_MATRIX: "None"}, following)

    @property
    def chosen(self) -> Dataset | None:
        return self.offered.get(self.menu(self.visit))

    @property
    def misfit(self) -> str:
        """Why the chosen matrix cannot be used for this pair; empty if it can."""
        matrix, is_read = self.chosen, self.g.is_read and self.h.is_read
        if not (matrix and is_read and self._is_own(matrix)) or matrix.file().stat().st_size > CHECKED_BYTES:
            return ""

        def reason() -> str:
            try:
                networks = self.g.network, self.h.network
                biological_values(read_biological(matrix.file(), *networks), *networks)
            except InputError as error:
                return str(error)
            return ""

        return cached([self.g, self.h, matrix], "misfit", reason)

    @property
    def used(self) -> Dataset | None:
        """One that does not fit is left out, so that it never blocks an alignment."""
        return None if self.misfit else self.chosen

    def _is_own(self, matrix: Dataset) -> bool:
        return matrix.manifest.owner == self.visit.store.visitor and not matrix.manifest.public

    def _follows(self, matrix: Dataset) -> bool:
        role, parent = matrix.manifest.role, matrix.manifest.parent
        return role in (WAITING_MATRIX, role_for(self.g), role_for(self.h)) or parent in (self.g.id, self.h.id)


def meaning_choice(matrix: Dataset) -> Choice:
    """The catalogue's matrices are similarities. A wrong guess at another would match the least alike, unnoticed."""
    said = matrix.manifest.options.get(MEANING, "similarities" if matrix.manifest.public else UNSAID)
    return Choice(f"values-{matrix.id}", "Its values are", MEANINGS, said)
