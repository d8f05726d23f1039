"""Yes-or-no questions about a network."""

from typing import Any

from walkscope.analysis import Analysis
from walkscope.api.hits import Hits
from walkscope.compare.analyses import Heterogeneous, MatchedNulls
from walkscope.errors import InputError
from walkscope.hits.analyses.choosing import OfHits
from walkscope.hits.analyses.verdicts import HitVerdicts, ListsMeet
from walkscope.links.analyses.verdicts import Organised, Predictable, SupportedByOntology
from walkscope.motifs.analyses.thresholds import FlowLinks
from walkscope.verdict import Verdict

VERDICTS: dict[str, tuple[type[Analysis[Any]], int]] = {
    "heterogeneous": (Heterogeneous, 0),
    "coherent": (MatchedNulls, 0),
    "local-communities": (Organised, 0),
    "links-predictable": (Predictable, 0),
    "car-beats-classical": (Predictable, 1),
    "go-supports-links": (SupportedByOntology, 0),
    "flow": (FlowLinks, 0),
    "flow-direction": (FlowLinks, 1),
    "hits-close": (HitVerdicts, 0),
    "hits-recovered": (HitVerdicts, 1),
    "lists-meet": (ListsMeet, 0),
}
"""The analysis behind each, and its place among that one's verdicts."""


class Verdicts(Hits):
    def verdict(self, name: str, **parameters: Any) -> Verdict:
        """Answer a question against a null that keeps all that is not being claimed.

        Parameters
        ----------
        name : str
            "heterogeneous" is judged against even meshes in the network's own outline. "coherent",
            "local-communities", "links-predictable", "car-beats-classical" and "go-supports-links" are judged against
            rewirings that keep each node's degree. "flow" and "flow-direction", for a network from recordings, are
            judged against time reversal.
            "hits-close", "hits-recovered" and "lists-meet" are judged against random lists. They take ``hits`` as
            `propagate` takes its seeds, and the last takes the ``other`` list's names.
        **parameters
            Those of its analysis, such as ``seed=1``. An unknown one's message lists them.

        Returns
        -------
        Verdict
            Its ``answer`` is True, False, or None where it cannot be judged. It has ``p`` and a ``sentence`` too.

        Examples
        --------
        >>> cliques = GraphObject.from_networkx(nx.ring_of_cliques(6, 5))
        >>> found = cliques.verdict("local-communities")
        >>> found.answer, found.p
        (True, 0.025)
        >>> print(karate.verdict("heterogeneous").answer)  # it has no coordinates
        None
        """
        if name not in VERDICTS:
            raise InputError(f"There is no verdict “{name}”. The verdicts are: {', '.join(VERDICTS)}.")
        kind, place = VERDICTS[name]
        if issubclass(kind, OfHits):
            return self._of_hits(kind, parameters.pop("hits", ()), **parameters).verdicts()[place]
        analysis = kind(**parameters)
        try:
            return self.result(analysis).verdicts()[place]
        except InputError as error:
            if type(error) is not InputError or parameters.keys() - {"seed"}:
                raise
            # With the defaults, the fault can only lie in the network: it is too small, or lacks what is asked about.
            return Verdict(analysis.title, None, None, "", None, f"It cannot be judged. {error}")
