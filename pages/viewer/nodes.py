"""What the viewer asks about nodes: which have a name like this."""

import re
from functools import lru_cache
from itertools import islice

import numpy as np

from walkscope.arrays import Array
from walkscope.network import Network

MOST_MATCHES = 10


def search(network: Network, text: str) -> list[tuple[int, str]]:
    """Nodes by name or display name, in any letter case: whole names first, then beginnings, then any part."""
    haystack, starts = _index(network)
    needle = text.replace("\0", "").casefold().encode(errors="replace")
    found: dict[int, str] = {}
    for pattern in (b"\0%b\0", b"\0%b", b"%b") if needle else ():
        for match in islice(re.finditer(re.escape(pattern % needle), haystack), 4 * MOST_MATCHES):
            node = int(np.searchsorted(starts, match.start(), side="right") - 1) % network.n_nodes
            name, shown = network.names[node], network.display_names[node]
            found.setdefault(node, name if shown == name else f"{shown} ({name})")
    return list(found.items())[:MOST_MATCHES]


@lru_cache(maxsize=4)
def _index(network: Network) -> tuple[bytes, Array]:
    """All names in one text, each between zero bytes of its own, and where each begins."""
    names = [*network.names, *(() if network.labels is None else network.labels)]
    haystack = ("\0" + "\0\0".join(names) + "\0").casefold().encode(errors="replace")
    return haystack, np.flatnonzero(np.frombuffer(haystack, dtype=np.uint8) == 0)[::2].copy()
