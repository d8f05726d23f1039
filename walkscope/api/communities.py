"""Communities. Each method gives one label per node, numbered from 0 by falling size; −1 means "in no community"."""

from walkscope.api.base import Base
from walkscope.arrays import Array
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.communities.analyses.node2vec import Node2vec
from walkscope.communities.analyses.walktrap import RESOLUTION, Leiden, Louvain, Walktrap
from walkscope.communities.node2vec import Node2vecOptions
from walkscope.communities.walktrap import DEFAULT_STEPS


class Communities(Base):
    def diffusion_communities(
        self, k: int | None = None, *, t: int | None = None, lazy: bool | None = None, seed: int = 0
    ) -> Array:
        """Groups of nodes from which walks end up alike: k-means on the rows of ΨΛᵗ.

        Parameters
        ----------
        k : int, optional
            How many. By default one for every 500 nodes, within 4 to 100.
        t : int, optional
            The length of the walks, by default the relaxation time τ.
        lazy : bool, optional
            Whether the walker rests at half of its steps. By default it does where a plain walk would alternate.
        seed : int

        Returns
        -------
        array
            A label per node; −1 outside the largest component.

        References
        ----------
        Song et al. (2023), PLOS Computational Biology, doi:10.1371/journal.pcbi.1011168.

        Examples
        --------
        >>> barbell = GraphObject.from_networkx(nx.barbell_graph(3, 0))
        >>> barbell.diffusion_communities(2).tolist()
        [0, 0, 0, 1, 1, 1]
        """
        return self._value(Diffusion(k=k, t=t, lazy=lazy, seed=seed)).labels.copy()

    def walktrap(self, steps: int = DEFAULT_STEPS, *, count: int | None = None, weighted: bool = True) -> Array:
        """WalkTrap: merge, step by step, the groups from which short walks end up most alike.

        Parameters
        ----------
        steps : int
            The length of the walks.
        count : int, optional
            The number of communities. By default, that of the highest modularity.
        weighted : bool
            Whether to use the edges' weights.

        References
        ----------
        Pons and Latapy (2005), ISCIS, 284–293.

        Examples
        --------
        >>> np.bincount(karate.walktrap()).tolist()
        [9, 9, 7, 5, 4]
        """
        return self._value(Walktrap(steps=steps, cut=count, weighted=weighted)).labels.copy()

    def leiden(self, *, resolution: float = RESOLUTION, weighted: bool = True, seed: int = 0) -> Array:
        """The Leiden method: connected groups with more links inside than chance gives.

        Parameters
        ----------
        resolution : float
            Higher values give more, smaller communities.
        weighted : bool
            Whether to use the edges' weights.
        seed : int

        References
        ----------
        Traag, Waltman and van Eck (2019), Scientific Reports 9: 5233.

        Examples
        --------
        >>> np.bincount(karate.leiden()).tolist()
        [12, 11, 6, 5]
        """
        return self._value(Leiden(resolution=resolution, weighted=weighted, seed=seed)).labels.copy()

    def louvain(self, *, resolution: float = RESOLUTION, weighted: bool = True, seed: int = 0) -> Array:
        """The Louvain method: groups with more links inside than chance gives.

        Parameters
        ----------
        resolution : float
            Higher values give more, smaller communities.
        weighted : bool
            Whether to use the edges' weights.
        seed : int

        References
        ----------
        Blondel et al. (2008), Journal of Statistical Mechanics, P10008.

        Examples
        --------
        >>> GraphObject.from_networkx(nx.barbell_graph(3, 0)).louvain().tolist()
        [0, 0, 0, 1, 1, 1]
        """
        return self._value(Louvain(resolution=resolution, weighted=weighted, seed=seed)).labels.copy()

    def node2vec_communities(
        self,
        k: int | None = None,
        *,
        p: float = Node2vecOptions.p,
        q: float = Node2vecOptions.q,
        walk_length: int = Node2vecOptions.walk_length,
        dimension: int = Node2vecOptions.dimension,
        seed: int = 0,
    ) -> Array:
        """k-means in a node2vec embedding of the largest component. It needs the node2vec extra.

        Parameters
        ----------
        k : int, optional
            How many. By default, as many as the diffusion communities.
        p : float
            The walk steps back with weight 1/p.
        q : float
            It steps away from the previous node's neighbours with weight 1/q.
        walk_length : int
        dimension : int
        seed : int

        References
        ----------
        Grover and Leskovec (2016), KDD, 855–864.

        Examples
        --------
        >>> labels = GraphObject.from_networkx(nx.barbell_graph(20, 0)).node2vec_communities(2)
        >>> bool(labels[0] == labels[1] != labels[-1])
        True
        """
        analysis = Node2vec(k=k, p=p, q=q, walk_length=walk_length, dimension=dimension, seed=seed)
        return self._value(analysis).labels.copy()
