"""Write the page of Walkscope's values beside those of Song et al.: python -m benchmarks.paper_values"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import typer

from walkscope.arrays import Array
from walkscope.compare.profile import FULL_SPECTRUM_NODES, NULL_EIGENPAIRS, SEEDS, Profile, profile
from walkscope.generators.city import city, hcn, pcn
from walkscope.generators.random_graphs import LARGE_NODES, erdos_renyi, geometric, regular
from walkscope.generators.voronoi import hvor, pvor
from walkscope.network import Network
from walkscope.settings import settings
from walkscope.walk.spectrum import compute_spectrum

PAGE = Path(__file__).resolve().parents[1] / "docs" / "paper-values.md"
CLOSE = 0.05


@dataclass(frozen=True)
class Published:
    generate: Callable[..., Network]
    nodes: int
    edges: int
    relaxation_time: int

    @property
    def k(self) -> int:
        return 4 if self.nodes < 10_000 else 100


PAPER = {
    "HCN": Published(hcn, 2_050, 3_073, 1_111),
    "PCN": Published(pcn, 2_050, 3_073, 1_759),
    "Geometric": Published(geometric, 2_050, 479_786, 4),
    "Small regular": Published(regular, 2_050, 3_075, 17),
    "ER": Published(erdos_renyi, 2_050, 42_009, 1),
    "HVor": Published(hvor, 197_123, 393_527, 2_854),
    "PVor": Published(pvor, 193_391, 386_734, 2_941),
    "Large regular": Published(partial(regular, LARGE_NODES), 192_386, 288_579, 17),
}
LONG_CITY = "Homogeneous 2 × 1 city"
REDRAWN = ("HCN", "PCN", "HVor", "PVor")

INTRODUCTION = f"""# Our values beside the paper's

Song, Senoussi, Escande and Villoutreix, *Random walk informed community detection reveals heterogeneities in the lymph
node conduits network*, interpret their measures with eight generated networks. Walkscope draws its own networks from
the same [models](methods/null-models.md), so values can be close but not equal. This command writes the page:

```sh
python -m benchmarks.paper_values
```

As in the paper, communities are found with the plain walk at t = τ, with k = 4 for the small networks and 100 for the
large. The small ones use the dashboard's {settings().eigenpairs} eigenpairs, and the large {NULL_EIGENPAIRS}.
A value is the mean over {SEEDS} seeds, with its range in brackets."""

CITIES = """The paper does not give the city model's parameters. Ours, and PCN's seed, were chosen so that the networks
resemble the paper's, so the τ of HCN and PCN is **no reproduction**."""

DEPARTURES = """## Where we depart from the paper's text

- ER has p = 0.02. The paper states 0.005, but its 42,009 edges need 0.02.
- The large regular network has degree 3, as the paper's edge count does. Its Table 1 says 4.
- HVor's cells are the 28,991 grid points nearest the centre. The paper's 27 × 27 × 27 grid has only 19,683 points.
- A network with weights is walked by them. The paper's walk is unweighted, as all its networks are; `--unweighted`
  gives that walk on any file.
- Heterogeneity is [judged](methods/null-models.md#is-it-heterogeneous) by a scan of regions, against even meshes in the
  network's own outline. The paper compares n·SD with round null models.
- GMFPT is summed over all times, and is exact on the large meshes. The paper cuts the sum short.
- The lymph node itself (192,386 nodes, τ = 17,797, mean Cheeger mixing 0.069) has not been run. `conduit` is a
  synthetic stand-in, and says nothing about it."""


def main(small: bool = False, output: Path = PAGE) -> None:
    """With --small, leave out the three large networks."""
    papers = {name: paper for name, paper in PAPER.items() if paper.k == 4 or not small}
    found = {name: _measured(paper.generate(), paper.k, range(SEEDS)) for name, paper in papers.items()}
    redrawn = {name: _redrawn(papers[name], found[name]) for name in REDRAWN if name in papers}
    long_city = _measured(city(alpha=1, beta=3, width=2), 4, range(SEEDS))
    sections = [INTRODUCTION, *["This run left out the large networks (`--small`)."] * small, _sizes(found), CITIES]
    sections += [_coherence(found), _heterogeneity(found | {LONG_CITY: long_city}, redrawn), DEPARTURES]
    output.write_text("\n\n".join(sections) + "\n", encoding="utf-8")


def _measured(network: Network, k: int, seeds: Sequence[int]) -> Profile:
    pairs = settings().eigenpairs if network.n_nodes <= FULL_SPECTRUM_NODES else NULL_EIGENPAIRS
    return profile(network.adjacency, compute_spectrum(network.adjacency, pairs), k, lazy=False, seeds=seeds)


def _redrawn(paper: Published, first: Profile) -> Array:
    """n·SD for several networks of one model, each with its own k-means seed."""
    others = [_measured(paper.generate(seed=seed), paper.k, [seed]) for seed in range(1, SEEDS)]
    return np.array([each.runs.entry[0] for each in (first, *others)])


def _sizes(found: dict[str, Profile]) -> str:
    rows = []
    for name, ours in found.items():
        paper, tau = PAPER[name], ours.runs.relaxation_time[0]
        pairs = {
            "nodes": (ours.nodes, paper.nodes),
            "edges": (ours.edges, paper.edges),
            "τ": (tau, paper.relaxation_time),
        }
        # The paper gives τ as a whole number.
        apart = [f"{what} {a / b - 1:+.0%}" for what, (a, b) in pairs.items() if abs(a - b) > max(CLOSE * b, 1)]
        numbers = [f"{ours.nodes:,}", f"{paper.nodes:,}", f"{ours.edges:,}", f"{paper.edges:,}", f"{tau:,.1f}"]
        rows.append([name, *numbers, f"{paper.relaxation_time:,}", f"**{', '.join(apart)}**" if apart else "no"])
    header = [
        "Network",
        "Nodes",
        "Paper",
        "Edges",
        "Paper",
        "τ",
        "Paper",
        f"Differs by over {CLOSE:.0%}, past rounding",
    ]
    return "## Sizes and relaxation times\n\n" + _table(header, rows)


def _coherence(found: dict[str, Profile]) -> str:
    mixing = {name: each.runs.cheeger for name, each in found.items()}
    claims = {
        "The geometric network mixes more than the planar ones": (["Geometric"], ["HCN", "PCN"]),
        "The random networks mix more than the geometric one": (["Small regular", "ER"], ["Geometric"]),
        "The large regular network mixes more than the Voronoi meshes": (["Large regular"], ["HVor", "PVor"]),
    }
    rows = [[name, str(found[name].k), _mean_and_range(values)] for name, values in mixing.items()]
    verdicts = [[claim, verdict] for claim, sides in claims.items() if (verdict := _verdict(mixing, *sides))]
    tables = _table(["Network", "k", "Mean Cheeger mixing"], rows), _table(["The paper finds", "Here"], verdicts)
    return "\n\n".join(["## Spatial coherence", *tables])


def _heterogeneity(found: dict[str, Profile], redrawn: dict[str, Array]) -> str:
    entry = {name: each.runs.entry for name, each in found.items()}
    rows = [
        [
            name,
            f"{each.runs.entry.mean() / each.nodes:.2e}",
            _mean_and_range(each.runs.entry),
            _mean_and_range(each.runs.exit),
            f"{np.median(each.runs.peak_time):,.0f}",
            _mean_and_range(redrawn[name]) if name in redrawn else "",
        ]
        for name, each in found.items()
    ]
    header = [
        "Network",
        "SD, entry",
        "n·SD, entry",
        "n·SD, exit",
        "Entry peaks at t",
        "n·SD, entry, over network seeds",
    ]
    claims = {
        "PCN is more heterogeneous than HCN": (["PCN"], ["HCN"]),
        "PVor is more heterogeneous than HVor": (["PVor"], ["HVor"]),
        "PVor is more heterogeneous than the large regular network": (["PVor"], ["Large regular"]),
    }
    verdicts = [
        [claim, verdict, _verdict(redrawn, *sides)]
        for claim, sides in claims.items()
        if (verdict := _verdict(entry, *sides))
    ]
    return "\n\n".join(
        [
            "## Heterogeneity",
            "SD is max_t SD_C of the mean entry or exit probability. It falls as 1/n, so n·SD compares across sizes.\n"
            "The seeds are those of k-means on the catalogue's network; in the last column each is another network.",
            _table(header, rows),
            _table(["The paper finds", "Here, over k-means seeds", "Over network seeds"], verdicts),
            f"The homogeneous 2 × 1 city is not in the paper. It has PCN's outline and no poles. Its heterogeneity\n"
            f"is {entry[LONG_CITY].mean() / entry['HCN'].mean():.1f} times HCN's, where PCN's is "
            f"{entry['PCN'].mean() / entry['HCN'].mean():.1f} times.\n"
            "So the measure responds to elongation, and need not mean that there are poles.",
        ]
    )


def _verdict(values: dict[str, Array], higher: Sequence[str], lower: Sequence[str]) -> str:
    """Whether each of `higher` lies above each of `lower`; empty when one was not measured."""
    if not {*higher, *lower} <= values.keys():
        return ""
    ratio = min(values[name].mean() for name in higher) / max(values[name].mean() for name in lower)
    if min(values[name].min() for name in higher) > max(values[name].max() for name in lower):
        return f"Agrees for every seed ({ratio:.1f} times)"
    return (
        f"**On average only: the ranges overlap** ({ratio:.2f} times)"
        if ratio > 1
        else f"**Differs** ({ratio:.2f} times)"
    )


def _mean_and_range(values: Array) -> str:
    return f"{values.mean():.3f} ({values.min():.3f} to {values.max():.3f})"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


if __name__ == "__main__":
    typer.run(main)
