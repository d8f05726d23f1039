"""The figures by which Song et al. compare networks, over several seeds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from walkscope.arrays import Array, Sparse
from walkscope.communities.crossing import compute_crossing
from walkscope.communities.diffusion import LAZY_BELOW, labels_over_seeds, resolve
from walkscope.communities.diffusion_space import projection_products
from walkscope.communities.measures import cheeger_mixing, community_sizes
from walkscope.errors import InputError, LimitError
from walkscope.generators.nulls import NULL_MODELS, matched_null
from walkscope.network import Network
from walkscope.parallel import spread
from walkscope.progress import Progress, portion, silent
from walkscope.settings import settings
from walkscope.walk.spectrum import Spectrum, compute_spectrum

SEEDS = 5
NULL_EIGENPAIRS = 48
FULL_SPECTRUM_NODES = 10_000
"""Up to this size, the usual number of eigenpairs can spare a random network the projection."""
EVEN = "even"
"""The null model of heterogeneity: even meshes inside the network's own outline."""


@dataclass(frozen=True, eq=False)
class Runs:
    """One value per seed."""

    relaxation_time: Array
    cheeger: Array
    """The mean Cheeger mixing of the communities."""
    entry: Array
    """n · max_t SD_C⟨p_in⟩."""
    exit: Array
    """n · max_t SD_C⟨p_out⟩."""
    peak_time: Array
    """The t of that maximum for ⟨p_in⟩."""
    largest_share: Array
    """The share of the nodes that the largest community holds."""
    elongation: Array


@dataclass(frozen=True, eq=False)
class Profile:
    """Of a network's largest component, with k diffusion communities at t = τ."""

    k: int
    lazy: bool
    needs_lazy: bool
    """Whether the plain walk would split the nodes by parity."""
    degree_counts: Array
    """The number of nodes of each degree."""
    runs: Runs
    times: Array
    entry_spread: Array
    """n · SD_C⟨p_in⟩ at those times, averaged over the seeds."""

    @property
    def nodes(self) -> int:
        return int(self.degree_counts.sum())

    @property
    def edges(self) -> int:
        return int(self.degree_counts @ np.arange(len(self.degree_counts))) // 2


@dataclass(frozen=True, eq=False)
class Placement:
    own: Profile
    nulls: dict[str, Profile]
    """By null model. Each run is another network, with its own k-means seed."""


def shared_choice(spectra: Sequence[Spectrum], k: int | None, lazy: bool | None) -> tuple[int, bool]:
    """One k and one walk for all: by default the smallest network's k, and the lazy walk if any needs it."""
    choices = [resolve(spectrum, k, None, lazy) for spectrum in spectra]
    return min(choice[0] for choice in choices), any(choice[2] for choice in choices)


def profile(
    adjacency: Sparse,
    spectrum: Spectrum,
    k: int | None = None,
    *,
    lazy: bool | None = None,
    seeds: Sequence[int] = range(SEEDS),
    names: Array | None = None,
    progress: Progress = silent,
) -> Profile:
    """Cheeger mixing and heterogeneity for each k-means seed."""
    k, t, lazy = resolve(spectrum, k, None, lazy)
    partitions = labels_over_seeds(
        adjacency, spectrum, k, t=t, lazy=lazy, seeds=seeds, names=names, progress=portion(progress, 0, 0.4)
    )
    rows, spreads, nodes = [], [], len(spectrum.nodes)
    tau, aspect = spectrum.relaxation_time, elongation(spectrum)
    for done, labels in enumerate(partitions, start=1):
        crossing = compute_crossing(adjacency, spectrum, labels)
        found, times = crossing.heterogeneity(), crossing.times()
        mixing, share = cheeger_mixing(adjacency, labels).mean(), community_sizes(labels).max() / nodes
        rows.append((tau, mixing, found.scaled_in, found.scaled_out, found.t_in, share, aspect))
        spreads.append(nodes * crossing.at(times)[0].std(axis=1))
        progress(0.4 + 0.6 * done / len(partitions))
    degree_counts = np.bincount(np.diff(adjacency.indptr)[spectrum.nodes])
    runs = Runs(*np.array(rows).T.copy())
    return Profile(k, lazy, spectrum.lambda_min < LAZY_BELOW, degree_counts, runs, times, np.mean(spreads, axis=0))


def place_among_nulls(
    network: Network,
    spectrum: Spectrum,
    k: int | None = None,
    *,
    lazy: bool | None = None,
    nulls: int = SEEDS,
    models: Sequence[str] = tuple(NULL_MODELS),
    seed: int = 0,
    progress: Progress = silent,
) -> Placement:
    """The network beside `nulls` matched networks of each null model, at one k and with one walk.

    Unless `lazy` is given, all take the lazy walk if any of them needs it.
    """
    check_null_count(nulls)
    k, chosen = shared_choice([spectrum], k, lazy)
    found = {}
    for place, model in enumerate(models):
        stage = portion(progress, 0.85 * place / len(models), 0.85 * (place + 1) / len(models))
        draw = partial(matched_null, network, model)
        found[model] = null_profile(draw, k, lazy=chosen, seeds=range(seed, seed + nulls), progress=stage)
    if lazy is None and not chosen and any(each.needs_lazy for each in found.values()):
        return place_among_nulls(
            network, spectrum, k, lazy=True, nulls=nulls, models=models, seed=seed, progress=progress
        )
    seeds, rest = range(seed, seed + SEEDS), portion(progress, 0.85, 1)
    own = profile(network.adjacency, spectrum, k, lazy=chosen, seeds=seeds, names=network.names, progress=rest)
    return Placement(own, found)


def check_null_count(nulls: int) -> None:
    if nulls < 3:
        raise InputError(f"A range over seeds needs at least 3 networks of each null model, not {nulls}.")
    if nulls > settings().max_null_seeds:
        raise LimitError(f"There can be at most {settings().max_null_seeds} networks of each null model.")


def null_profile(
    draw: Callable[..., Network], k: int, *, lazy: bool, seeds: Sequence[int], progress: Progress = silent
) -> Profile:
    """One run for each network that `draw(seed=seed)` gives."""
    # The solvers set this limit too, but threads that leave at different times would lift it for each other.
    with threadpool_limits(1, user_api="blas"):
        return _pooled(list(spread(partial(_drawn_profile, draw, k, lazy), seeds, progress)))


def _drawn_profile(draw: Callable[..., Network], k: int, lazy: bool, seed: int) -> Profile:
    adjacency = draw(seed=seed).adjacency
    spectrum = compute_spectrum(adjacency, NULL_EIGENPAIRS)
    _, t, _ = resolve(spectrum, k, None, lazy)
    # Clusters of a projection are more alike, so such nulls would make a random network look heterogeneous.
    if len(spectrum.nodes) <= FULL_SPECTRUM_NODES and projection_products(spectrum, t, lazy):
        spectrum = compute_spectrum(adjacency)
    return profile(adjacency, spectrum, k, lazy=lazy, seeds=[seed])


def _pooled(profiles: Sequence[Profile]) -> Profile:
    first = profiles[0]
    runs = Runs(*(np.concatenate([getattr(each.runs, field.name) for each in profiles]) for field in fields(Runs)))
    needs_lazy = any(each.needs_lazy for each in profiles)
    curve = np.mean([np.interp(first.times, each.times, each.entry_spread) for each in profiles], axis=0)
    return replace(first, needs_lazy=needs_lazy, runs=runs, entry_spread=curve)


def elongation(spectrum: Spectrum) -> float:
    """√((1 − λ₂)/(1 − λ₁)): length over width for a box, and large for two lobes with a neck between them."""
    slowest = np.sort(spectrum.values[spectrum.values > 0])[::-1][1:3]
    return float(np.sqrt((1 - slowest[1]) / (1 - slowest[0]))) if len(slowest) == 2 else 1.0
