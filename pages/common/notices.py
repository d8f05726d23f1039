"""What a reader must know about a partition before believing it."""

from typing import Any

import numpy as np

from pages.common.partitions import METHODS, Chooser, Chosen, cost_of, diffusion_flaw, module_method
from pages.kit.page import Children
from pages.kit.parts import cautions, note, notice, reading, sets, stack
from pages.kit.visit import Visit
from walkscope.communities.analyses.diffusion import ALTERNATES, DiffusionResult
from walkscope.communities.analyses.walktrap import WeightedPartitioning
from walkscope.compare.findings import CHAINS
from walkscope.compare.junctions import is_mostly_chains
from walkscope.wording import counted


def cost_notice(visit: Visit, chooser: Chooser) -> Children:
    """Before WalkTrap runs, where it is slow or impossible."""
    if chooser.method(visit) != "walktrap" or (cost := cost_of(visit.network, chooser.steps(visit))).is_affordable:
        return None
    verdict = "That is more than it may use." if cost.too_large else "So it runs only when you ask."
    state: dict[str, Any] = {f"{chooser.prefix}method": "leiden"} | (
        {"tab": None} if isinstance(chooser.default, str) else {}
    )
    return notice(
        f"WalkTrap needs {cost} on this network. {verdict} ", sets("Use Leiden, which is much faster", **state)
    )


def opening_notice(visit: Visit) -> Children:
    if visit.get("method") or not (flaw := diffusion_flaw(visit)):
        return None
    text = f"{flaw.text} So this page opens on {METHODS[module_method(visit)]}. "
    return notice(text, sets("Show them anyway", method="diffusion"), kind="info")


def partition_cautions(chosen: Chosen) -> list[Children]:
    other = module_method(chosen.visit)
    remedies: dict[str | None, Children] = {
        "other-method": sets(f"Try {METHODS[other]}", method=other, community=None),
        "lazy-walk": sets("Use the lazy walk", walk="lazy"),
    }
    return cautions(chosen.result, remedies)


def diffusion_notices(chosen: Chosen) -> list[Children]:
    """The cautions on any partition, and the choices that Walkscope made by itself for diffusion communities."""
    result, notices = chosen.result, partition_cautions(chosen)
    if isinstance(result, DiffusionResult) and result.walk_alternates and result.value.lazy:
        notices.append(notice(f"{ALTERNATES} So the lazy walk is used, which rests at half of its steps.", kind="info"))
    if isinstance(result, DiffusionResult) and result.value.projected:
        text = (
            f"At this t the stored eigenpairs miss {result.value.missed:.0%} of the diffusion distance, so a random "
            "projection of the exact walk was clustered."
        )
        notices.append(notice(text, kind="info"))
    return notices


def tracing_notice(visit: Visit) -> Children:
    return notice(CHAINS.format("this network")) if is_mostly_chains(np.bincount(visit.network.degrees)) else None


def reading_of(chosen: Chosen) -> Children:
    analysis = chosen.analysis
    weights = not isinstance(analysis, WeightedPartitioning) or analysis.weighted
    if chosen.walker.is_timed:
        network = chosen.visit.network
        return stack(note(chosen.walker.description(network)), reading(network, weights=None, largest_component=True))
    shown = reading(chosen.visit.network, weights=weights, largest_component=chosen.is_by_k_means)
    single = int((chosen.summary.sizes == 1).sum())
    return stack(note(f"The count includes {counted(single, 'single node')}."), shown) if single else shown
