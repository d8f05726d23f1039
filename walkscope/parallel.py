"""Long loops, on this machine's threads or on the joblib back end that the caller has chosen."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from walkscope.progress import Progress, silent
from walkscope.settings import settings

Item = TypeVar("Item")
Value = TypeVar("Value")


def spread(function: Callable[[Item], Value], items: Sequence[Item], progress: Progress = silent) -> Iterator[Value]:
    """Yield `function(item)` for each item, in order.

    The function may run on another machine, so it must be picklable and return what it finds. For one seed to give
    one result everywhere, each item carries its own seed, and the items do not depend on the number of threads.
    """
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend

    _, chosen_jobs = get_active_backend()
    run = Parallel(n_jobs=chosen_jobs or settings().threads, prefer="threads", return_as="generator", batch_size=1)
    for done, value in enumerate(run(delayed(function)(item) for item in items), start=1):
        progress(done / len(items))
        yield value
