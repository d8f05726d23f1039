"""Which links of a flow network stand, and what may be said of the flow."""

import numpy as np

from walkscope.arrays import Array
from walkscope.monte_carlo import LEVEL, p_text
from walkscope.motifs.reversal import REVERSALS, Reversal
from walkscope.verdict import Verdict

FLOWS, DIRECTED = "Does information flow between the channels?", "Does the flow run one way on balance?"
NULL = "surrogates with random stretches played backwards, which keeps any mixing of sources"
_ENDS = (("left", "right"), ("back", "front"), ("bottom", "top"))
"""Of x, y and z in head coordinates."""


def unjudged(reason: str) -> tuple[Verdict, Verdict]:
    return (
        Verdict(FLOWS, None, None, NULL, None, f"The flow cannot be judged: {reason}."),
        Verdict(DIRECTED, None, None, NULL, None, "Nor can its direction be judged."),
    )


def judge_links(above_chance: Array, mixed: Array, reversal: Reversal) -> tuple[Array, Verdict]:
    """The links that stand, and the verdict, whose effect is their number.

    None stands unless the recording as a whole differs from its reversals. Then a link must exceed what unrelated
    epochs give. Between two channels that mix with others, its source must also lead, since mixing explains the rest.
    """
    p, pairs = reversal.p_of_any_flow(), above_chance.size - len(above_chance)
    links = above_chance & (reversal.leading() | ~np.outer(mixed, mixed)) & (p <= LEVEL)
    grounds = f"{REVERSALS} {NULL} ({p_text(p)})"
    if p > LEVEL:
        sentence = f"No flow is found, so the network has no links: the recording is like {grounds}."
    elif not links.any():
        sentence = (
            f"No link is clear, so the network has none: only as a whole does the recording differ from {grounds}."
        )
    else:
        count = f"{links.sum():,} of {pairs:,} possible links"
        sentence = f"Information flows along {count}: the recording differs from {grounds}."
        if mixed.any():
            sentence += (
                f" {mixed.sum()} of {len(mixed)} channels share sources, so between those only a net lead counts as a "
                "link, and mutual links cannot be seen."
            )
    return links, Verdict(FLOWS, bool(links.any()), float(links.sum()), NULL, p, sentence)


def judge_direction(links: Array, positions: Array | None, reversal: Reversal) -> Verdict:
    """Its effect is z, which is above 0 for a flow towards the lower coordinate."""
    if positions is None or np.isfinite(positions).all(axis=1).sum() < 2:
        return Verdict(
            DIRECTED, None, None, NULL, None, "Its direction cannot be judged: the channels have no positions."
        )
    if not links.any():
        return Verdict(DIRECTED, False, 0.0, NULL, 1.0, "It has no direction: there is no link.")
    axis, z, p = reversal.along(positions)
    grounds = f"z = {abs(z):.1f} against {REVERSALS} {NULL} ({p_text(p)}, allowing for three axes)"
    if p > LEVEL:
        return Verdict(DIRECTED, False, z, NULL, p, f"It runs in no clear direction: at best, {grounds}.")
    (start, end), way = _ENDS[axis][:: -1 if z > 0 else 1], "falling" if z > 0 else "rising"
    sentence = f"On balance it runs towards {way} {'xyz'[axis]}, from {start} to {end} in head coordinates: {grounds}."
    return Verdict(DIRECTED, True, z, NULL, p, sentence)
