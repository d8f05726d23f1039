"""Flow across a specimen. No two share their inlets and outlets, so one rule finds them in each."""

import numpy as np
from pydantic import PositiveFloat
from scipy.sparse.csgraph import dijkstra

from walkscope.analysis.parameters import Parameters
from walkscope.arrays import Array
from walkscope.network import Network
from walkscope.readers.units import conversion
from walkscope.walk.boundary import INLET_PRESSURE, OUTLET_PRESSURE, VISCOSITY, border_ends
from walkscope.walk.flow import solve_flow
from walkscope.walk.units import Units

END_SHARE = 0.05
"""The share of the nodes that are inlets, and as many are outlets; or of the distance between two borders."""


class Driving(Parameters):
    """What drives the flow, in mmHg and cP."""

    pressure_drop: PositiveFloat = INLET_PRESSURE - OUTLET_PRESSURE
    viscosity: PositiveFloat = VISCOSITY

    def factors(self, unit: str) -> dict[str, float]:
        """What brings `flow_measures`, in this unit of length, to nl/min and seconds."""
        units = Units(conversion(unit, "µm"))
        drive = self.pressure_drop * units.viscosity / self.viscosity
        return {"flow": drive * units.flow, "transit_time": 1 / drive}


def flow_measures(network: Network, at_border: bool) -> dict[str, float]:
    """At a pressure difference and a viscosity of 1."""
    inlets, outlets = flow_ends(network, at_border)
    flow = solve_flow(network, dict.fromkeys(inlets.tolist(), 1.0) | dict.fromkeys(outlets.tolist(), 0.0), {}, 1.0)
    return {"flow": flow.total, "transit_time": flow.perfused_volume / flow.total}


def flow_ends(network: Network, at_border: bool) -> tuple[Array, Array]:
    """The inlets and the outlets: at the two ends of the largest piece, or only where an image's border cuts it."""
    nodes = border_ends(network) if at_border else np.flatnonzero(network.components == 0)
    along, shares = _place_along(network, nodes), np.array([END_SHARE, 1 - END_SHARE])
    low, high = along.min() + shares * np.ptp(along) if at_border else np.quantile(along, shares)
    return nodes[along <= low], nodes[along >= high]


def flow_sentence(at_border: bool, driving: Driving | None) -> str:
    ends = f"between the {END_SHARE:.0%} of its nodes at either end of its longest axis"
    if at_border:
        ends = "between the vessels that the image's border cuts at the specimen's two ends"
    values = "a pressure difference and a viscosity of 1"
    if driving:
        values = f"a pressure difference of {driving.pressure_drop:g} mmHg and a viscosity of {driving.viscosity:g} cP"
    return (
        f"Steady flow through each specimen's largest piece was computed by Poiseuille's law, {ends}, at {values}. "
        "The transit time is the perfused volume over the flow."
    )


def _place_along(network: Network, nodes: Array) -> Array:
    """The coordinate in which the nodes reach farthest; without coordinates, the hops from a far end."""
    if network.positions is not None:
        return network.positions[nodes, np.ptp(network.positions[nodes], axis=0).argmax()]
    far_end = nodes[dijkstra(network.binary, indices=nodes[network.names[nodes].argmin()])[nodes].argmax()]
    return dijkstra(network.binary, indices=far_end)[nodes]
