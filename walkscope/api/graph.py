"""GraphObject, put together from its families."""

from walkscope.api.alignment import Aligning
from walkscope.api.centralities import Centralities
from walkscope.api.communities import Communities
from walkscope.api.drawing import Drawing
from walkscope.api.hits import Hits
from walkscope.api.links import Links
from walkscope.api.making import Making
from walkscope.api.motifs import Motifs
from walkscope.api.tables import Tables
from walkscope.api.verdicts import Verdicts
from walkscope.api.walks import Walks


class GraphObject(Making, Tables, Walks, Communities, Centralities, Links, Motifs, Aligning, Verdicts, Hits, Drawing):
    """One network and its results, which are those of the dashboard and the command line.

    Make one with `read`, `open` or a ``from_`` method. Names are text. Per-node results are arrays in the order of
    `names`, and `nodes` has them all as a data frame. Nothing is computed twice, and nothing is written until `save`.

    The examples of its methods take ``karate`` from this one, with ``nx``, ``np``, ``pd`` and ``Path`` as usual.

    Examples
    --------
    >>> karate = GraphObject.from_networkx(nx.karate_club_graph(), unweighted=True)
    >>> round(karate.relaxation_time(), 2)
    7.56
    """
