"""A yes or no about the user's data, and what it rests on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    """The answer to one question, judged against a null that keeps all that is not being claimed.

    Attributes
    ----------
    question : str
        What was asked.
    answer : bool or None
        None when it cannot be judged.
    effect : float or None
        The size of what was found, in the unit that the sentence gives.
    null : str
        What the data were compared with, in plain words.
    p : float or None
        The chance of an effect at least as large under that null.
    sentence : str
        The answer with its grounds, fit to be published.

    Examples
    --------
    >>> print(Verdict("Is it heterogeneous?", None, None, "even meshes", None, "It has no coordinates."))
    It has no coordinates.
    """

    question: str
    answer: bool | None
    effect: float | None
    null: str
    p: float | None
    sentence: str

    def __str__(self) -> str:
        return self.sentence
