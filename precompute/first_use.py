"""The first network that is added waits for the compiler, which uses one core. A second process shares that work."""

import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from precompute.imports import long_lived
from precompute.launch import walkscope_command
from precompute.pipeline import PIPELINE, applies
from walkscope.analysis import Engine
from walkscope.compiling import on_first_use
from walkscope.errors import WalkscopeError
from walkscope.settings import settings
from walkscope.store.dataset import Dataset
from walkscope.store.memory import MemoryStore

SMALL_EDGES = 5_000
"""Up to this size, the steps take less time than importing and compiling them."""


@contextmanager
def hurrying(dataset: Dataset) -> Iterator[None]:
    """Around the pipeline of a dataset. It changes nothing for a large one."""

    def start_helper() -> None:
        command = walkscope_command("compile", dataset.id)
        helper = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        stack.callback(helper.wait)
        stack.callback(helper.kill)

    with ExitStack() as stack:
        if dataset.manifest.edges <= SMALL_EDGES:
            stack.enter_context(long_lived())
            if settings().threads > 1:
                stack.enter_context(on_first_use(start_helper))
        yield


def compile_ahead(name: str) -> None:
    """Run the steps that take longest to compile, and keep nothing of them but their kernels."""
    engine = Engine(MemoryStore())
    dataset = engine.store.open(name)
    for kind in [*PIPELINE["links"], *PIPELINE["motifs"]]:
        with suppress(WalkscopeError):
            if applies(kind(), engine.context(dataset)):
                engine.result(engine.placed(kind(), dataset))
