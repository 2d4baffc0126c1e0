"""What long jobs share: a progress bar on stderr, a gentle Ctrl-C, and a choice of threads."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from critterlab.errors import CritterlabError
from critterlab.kernel.native import MAX_THREADS, default_threads

Update = Callable[[float, str], None]  # the share that is done, and a note
_LOG_EVERY = 5.0  # s between lines, where stderr is not a terminal


@contextmanager
def progress_bar(title: str, done: float = 0.0, *, quiet: bool = False) -> Iterator[Update]:
    console = Console(stderr=True, quiet=quiet, markup=False, highlight=False)
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(24),
        TaskProgressColumn(),
        TimeRemainingColumn(compact=True),
        TextColumn("left  {task.fields[note]}", markup=False),
        console=console,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        disable=quiet or not (console.is_terminal or console.is_jupyter),
    )
    task = bar.add_task(title, total=1, completed=done, note="")  # type: ignore[arg-type]
    last_line = time.monotonic()

    def update(share: float, note: str) -> None:
        nonlocal last_line
        bar.update(task, completed=share, note=note)
        if bar.disable and time.monotonic() - last_line > _LOG_EVERY:
            last_line, left = time.monotonic(), bar.tasks[0].time_remaining
            estimate = f", about {left:.0f} s left" if left else ""
            console.print(f"{title}: {share:.0%}{estimate}; {note}", soft_wrap=True)

    with bar:
        yield update


@contextmanager
def gentle_interrupt() -> Iterator[threading.Event]:
    """Ctrl-C sets the event, and is raised when the block ends. A second is raised at once."""
    asked = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield asked
        return

    def note(*_: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()

    before = signal.signal(signal.SIGINT, note)
    try:
        yield asked
    finally:
        signal.signal(signal.SIGINT, before)
    if asked.is_set():
        raise KeyboardInterrupt


def thread_count(threads: int | None) -> int:
    """One for each core, unless the user says otherwise."""
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise CritterlabError(f"threads is {threads}, but must be from 1 to {MAX_THREADS}.")
    return threads or default_threads()


def model_threads(threads: int | None = None) -> int:
    """Half of the cores, unless the user says otherwise.

    Torch's threads wait for each other at every operation. With one on each core, one other busy
    program, such as a browser, makes training four times slower than on a single thread.
    """
    return max(1, default_threads() // 2) if threads is None else thread_count(threads)
