"""Exact rankings of the unlinked pairs. Pairs stream past in blocks, and only the best are kept."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from types import SimpleNamespace

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.errors import InputError, LimitError
from walkscope.links.distant import DistantPairs
from walkscope.links.graph import Graph
from walkscope.links.indices import Index, by_method, find_index
from walkscope.links.methods import Method
from walkscope.links.paths import two_step_terms
from walkscope.links.ranking import Ranking
from walkscope.links.ties import Cut, Tally, draw_lots, shortlist, tie_bounds
from walkscope.parallel import spread
from walkscope.progress import Progress, portion, silent
from walkscope.settings import PREFIX, settings


@dataclass(frozen=True)
class _Listed:
    """Candidates for a ranking."""

    pairs: Array
    merits: Array
    lots: Array

    def best(self, top: int) -> "_Listed":
        rows = shortlist(self.merits, self.lots, top)
        return _Listed(self.pairs[rows], self.merits[rows], self.lots[rows])

    def plus(self, other: "_Listed") -> "_Listed":
        return _Listed(*(np.concatenate(both) for both in zip(vars(self).values(), vars(other).values(), strict=True)))


@dataclass
class _Seen:
    """What is kept of the pairs scored so far: by index, and by what decides distant pairs."""

    tallies: dict[str, Tally]
    listed: dict[str, _Listed]
    near_counts: dict[str, Array]

    def add(self, other: "_Seen") -> None:
        for name, tally in other.tallies.items():
            self.tallies[name] = self.tallies[name].plus(tally.merits, tally.counts)
        for name, listed in other.listed.items():
            self.listed[name] = self.listed[name].plus(listed).best(self.tallies[name].top)
        for name, counts in other.near_counts.items():
            self.near_counts[name] += counts


@dataclass(frozen=True)
class _Groups:
    """The distant pairs as one index scores them."""

    pairs: DistantPairs
    groups: Array
    merits: Array
    counts: Array


class Predictor:
    """Scores the unlinked pairs of one network, given as a symmetric matrix whose weights are ignored.

    >>> import networkx as nx
    >>> karate = nx.to_scipy_sparse_array(nx.karate_club_graph())
    >>> Predictor(karate).top_links(["CAR"], top=1)["CAR"].pairs.tolist()
    [[7, 13]]
    """

    def __init__(
        self, binary: Sparse, *, seed: int = 0, models: Mapping[str, Array] | None = None, serial: bool = False
    ) -> None:
        """`models` holds what `model` returned before, by index. `serial` is for use inside a parallel loop."""
        if seed < 0:
            raise InputError(f"The seed must be 0 or more, not {seed}.")
        self.graph = Graph(binary)
        self.seed = seed
        self._models = dict(models or {})
        self._serial = serial

    def check(self, indices: Iterable[str]) -> None:
        """Refuse indices that are too costly for this network."""
        for method in by_method(indices):
            method.check(self.graph)

    def model(self, index: str, progress: Progress = silent) -> Array | None:
        """What ISOMAP, HRG or SBM fits to the network. The other indices fit nothing."""
        method = find_index(index).method
        if method.fit and method.name not in self._models:
            self.check([index])
            self._models[method.name] = method.fit(self.graph, self.seed, progress)
        return self._models.get(method.name)

    def top_links(self, indices: Iterable[str], *, top: int = 100, progress: Progress = silent) -> dict[str, Ranking]:
        """Each index's `top` best pairs, or fewer if it has no evidence for more."""
        _check_top(top)
        if top > settings().links_max_listed:
            raise LimitError(
                f"A ranking lists at most {settings().links_max_listed:,} links. Ask for fewer, or raise "
                f"{PREFIX}LINKS_MAX_LISTED."
            )
        indices = list(indices)
        self.check(indices)
        methods, rankings = by_method(indices), {}
        for done, (method, group) in enumerate(methods.items()):
            part = portion(progress, done / len(methods), (done + 1) / len(methods))
            fitting = 0.9 if method.fit else 0
            self.model(group[0].name, portion(part, 0, fitting))
            for index, cut, listed, distant in self._survey(
                method, group, top, portion(part, fitting, 1), listing=True
            ):
                assert listed is not None
                best = self._with_distant(listed, distant, cut) if distant else listed
                rankings[index.name] = Ranking.of(index, np.sort(best.pairs, axis=1), best.merits, best.lots, cut)
        return rankings

    def top_partners(self, index: str, node: int, *, top: int = 100) -> Ranking:
        """One node's best missing links, with that node first in each pair."""
        _check_top(top)
        chosen = find_index(index)
        unlinked = np.ones(self.graph.n_nodes, dtype=bool)
        unlinked[node] = unlinked[self.graph.neighbours(node)] = False
        y = np.flatnonzero(unlinked).astype(np.int32)
        x = np.full_like(y, node)
        merits = chosen.merits(chosen.score(self._terms(chosen.method, x, y)))
        rows = merits > chosen.blank_merit
        listed = _Listed(np.column_stack((x, y))[rows], merits[rows], draw_lots(x, y, self.seed)[rows])
        cut = Tally.of(top, listed.merits).cut(chosen.blank_merit, len(y))
        best = listed.best(top)
        return Ranking.of(chosen, best.pairs, best.merits, best.lots, cut)

    def scores(self, indices: Iterable[str], pairs: Array) -> dict[str, Array]:
        """Each index's scores for the given unlinked pairs."""
        x, y, order = self.graph.grouped(pairs)
        back, scores = np.argsort(order), {}
        for method, group in by_method(indices).items():
            terms = self._terms(method, x, y)
            scores.update({index.name: index.score(terms)[back] for index in group})
        return scores

    def errors(self, index: str, pairs: Array) -> Array | None:
        """The standard errors of a sampled index's scores; None for an exact index."""
        method = find_index(index).method
        return getattr(self._terms(method, pairs[:, 0], pairs[:, 1]), "error", None) if method.fit else None

    def cuts(self, indices: Iterable[str], *, top: int) -> dict[str, Cut]:
        """Where each index's list of `top` pairs ends, ranking every unlinked pair."""
        _check_top(top)
        return {
            index.name: cut
            for method, group in by_method(indices).items()
            for index, cut, _, _ in self._survey(method, group, top, silent, listing=False)
        }

    def _terms(self, method: Method, x: Array, y: Array) -> SimpleNamespace:
        return method.terms(self.model(method.name) if method.fit else self.graph, x, y)

    def _survey(
        self, method: Method, indices: Sequence[Index], top: int, progress: Progress, *, listing: bool
    ) -> Iterator[tuple[Index, Cut, _Listed | None, _Groups | None]]:
        graph = self.graph
        kinds = {by: DistantPairs(graph, getattr(graph, by)) for by in {each.distant_by for each in indices} if by}
        # Once a list is full, pairs that fall short of its end cannot enter, and later blocks need not sort them.
        floors: dict[str, float] = {}
        survey = partial(self._survey_block, method, indices, top, kinds, listing, floors)
        blocks = graph.blocks(method.hops)
        parts = map(survey, blocks) if self._serial or len(blocks) == 1 else spread(survey, blocks, progress)
        seen = next(parts)
        for part in parts:
            seen.add(part)
            if self._serial:  # threads would see the floors at times that differ from run to run
                floors.update({each.name: seen.tallies[each.name].floor(each.blank_merit) for each in indices})
        groups = {by: pairs.groups(seen.near_counts[by]) for by, pairs in kinds.items()}
        for index in indices:
            tally, distant = seen.tallies[index.name], None
            if index.distant_by:
                pairs, (numbers, counts) = kinds[index.distant_by], groups[index.distant_by]
                merits = index.merits(index.score(two_step_terms(graph, *pairs.example(numbers), distant=True)))
                scored = merits > index.blank_merit
                distant = _Groups(pairs, numbers[scored], merits[scored], counts[scored])
                tally = tally.plus(distant.merits, distant.counts)
            yield index, tally.cut(index.blank_merit, graph.n_unlinked), seen.listed.get(index.name), distant

    def _survey_block(
        self,
        method: Method,
        indices: Sequence[Index],
        top: int,
        kinds: Mapping[str, DistantPairs],
        listing: bool,
        floors: Mapping[str, float],
        block: tuple[int, int, int],
    ) -> _Seen:
        x, y = self.graph.unlinked_pairs(block, method.hops)
        terms = self._terms(method, x, y)
        seen = _Seen({}, {}, {by: pairs.count(x, y) for by, pairs in kinds.items()})
        lots = draw_lots(x, y, self.seed) if listing else None
        for index in indices:
            merits = index.merits(index.score(terms))
            rows = np.flatnonzero(merits > floors.get(index.name, index.blank_merit))
            merits = merits[rows]
            seen.tallies[index.name] = Tally.of(top, merits)
            if lots is not None:
                best = shortlist(merits, lots[rows], top)
                rows = rows[best]
                seen.listed[index.name] = _Listed(np.column_stack((x[rows], y[rows])), merits[best], lots[rows])
        return seen

    def _with_distant(self, near: _Listed, distant: _Groups, cut: Cut) -> _Listed:
        """The final list, with the places at the cut drawn from near and distant pairs alike."""
        rng = np.random.default_rng(self.seed)
        low, high = tie_bounds(cut.merit)
        wanted = np.where(distant.merits > high, distant.counts, 0)
        tied = np.flatnonzero((distant.merits >= low) & (distant.merits <= high))
        if len(tied):
            drawn = rng.choice(cut.tied, cut.top - cut.above, replace=False)
            winners = np.searchsorted(distant.counts[tied].cumsum(), drawn, side="right")
            wanted[tied] = np.bincount(winners, minlength=len(tied))[: len(tied)]
        taken, places = wanted > 0, cut.top - int(wanted.sum())
        rows = shortlist(near.merits, near.lots, places) if places else np.arange(0)
        pairs = np.concatenate((near.pairs[rows], distant.pairs.sample(distant.groups[taken], wanted[taken], rng)))
        merits = np.concatenate((near.merits[rows], np.repeat(distant.merits, wanted)))
        return _Listed(pairs, merits, rng.permutation(len(pairs)))


def _check_top(top: int) -> None:
    if not isinstance(top, Integral) or top < 1:
        raise InputError(f"The number of links to list must be a whole number from 1 up, not {top!r}.")
