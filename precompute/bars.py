"""Progress on the command line: a bar for each step in a terminal, and a line now and then in a log."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from walkscope.compiling import FIRST_USE, on_first_use
from walkscope.progress import Progress

LOG_SECONDS = 5.0


class Bars:
    """With `transient`, they leave no trace, so that a refusal stands alone."""

    def __init__(self, *, transient: bool) -> None:
        title = progress.TextColumn("{task.description}", markup=False)
        columns = title, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
        self._console = Console(stderr=True)
        self._bars = progress.Progress(
            *columns,
            console=self._console,
            redirect_stdout=False,
            refresh_per_second=4,
            transient=transient,
        )
        self._are_drawn = self._console.is_interactive or not transient
        self._over = threading.Event()
        if not self._console.is_interactive:
            threading.Thread(target=self._log, daemon=True).start()

    def stage(self, title: str) -> Progress:
        if self._are_drawn:
            self._bars.start()
        bar = self._bars.add_task(title, total=None)  # it pulses until the step can say how far it is
        return lambda fraction: self._bars.update(bar, total=1, completed=fraction)

    def say(self, text: str) -> None:
        self._console.print(text, markup=False, highlight=False, soft_wrap=True)

    def stop(self) -> None:
        self._over.set()
        if self._are_drawn and self._bars.tasks:
            self._bars.stop()

    def _log(self) -> None:
        while not self._over.wait(LOG_SECONDS):
            for task in self._bars.tasks[-1:]:
                if not task.finished:
                    state = f"{task.percentage:.0f}%" if task.total else "under way"
                    self.say(f"{task.description}: {state} after {task.elapsed:.0f} s")


@contextmanager
def showing_progress(*, transient: bool = False) -> Iterator[Bars]:
    bars = Bars(transient=transient)
    try:
        with on_first_use(lambda: bars.say(FIRST_USE)):
            yield bars
    finally:
        bars.stop()
