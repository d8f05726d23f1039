"""The walk with restart by which the Modules page ranks candidates."""

from functools import lru_cache

from pages.kit.controls import Number
from pages.kit.visit import Visit
from pages.walk.asked import AskedWalk
from walkscope.hits.restarting import RestartingWalk
from walkscope.hits.spreading import LEAST_RESTART, MOST_RESTART, Spreading
from walkscope.network import Network
from walkscope.walk.model import WalkModel
from walkscope.walk.walker import Direction

RESTART = Number[float | None]("restart", "Restart probability", None, LEAST_RESTART, MOST_RESTART)


def restarts(visit: Visit, model: str) -> bool:
    """Only plain steps without outlets can."""
    plain = AskedWalk(visit, model)
    return model == "steps" and RESTART(visit) is not None and not plain.outlets and not plain.walker.turning


class AskedRestart(AskedWalk):
    keys = (*AskedWalk.keys, RESTART.key)

    @property
    def restart(self) -> float:
        restart = RESTART(self.visit)
        assert restart is not None
        return restart

    @property
    def relaxation_time(self) -> None:
        """Restarts, and not the network, decide how soon it settles."""

    def ready(self) -> str:
        return ""

    def prepared(self) -> WalkModel:
        return _walk(self.visit.network, self.restart, self.walker.direction or "along")


@lru_cache(maxsize=2)
def _walk(network: Network, restart: float, direction: Direction) -> WalkModel:
    return RestartingWalk(Spreading(network, restart, direction=direction))
