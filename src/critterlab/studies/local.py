"""Jobs in processes on this machine.

These are plain subprocesses, not `multiprocessing`'s: a user's script needs no `__main__` guard,
a crash costs only its own job, and no worker outlives a caller that is killed.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from queue import SimpleQueue
from typing import Any, NoReturn

from critterlab.studies.pool import Failure, Job, Result, attempt

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def run_locally(
    function: Callable[[Job], Result], jobs: Sequence[Job], processes: int
) -> Generator[tuple[Job, Result | Failure]]:
    with closing(LocalPool(min(processes, len(jobs)))) as pool:
        yield from pool.run(function, jobs)


class LocalPool:
    """Workers that last from one batch of jobs to the next."""

    def __init__(self, processes: int) -> None:
        self._workers = [_Worker() for _ in range(processes)]
        self._threads = ThreadPoolExecutor(max(processes, 1))
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def run(
        self, function: Callable[[Job], Result], jobs: Sequence[Job]
    ) -> Generator[tuple[Job, Result | Failure]]:
        def run_one(job: Job) -> tuple[Job, Result | Failure]:
            worker = self._idle.get()
            try:
                return job, worker.run(function, job)
            finally:
                self._idle.put(worker)

        for future in as_completed([self._threads.submit(run_one, job) for job in jobs]):
            yield future.result()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.retire()
        self._threads.shutdown()


class _Worker:
    """One process, which is started again if a job kills it."""

    def __init__(self) -> None:
        self._process, self._retired = _start(), False

    def run(self, function: Callable[[Job], Result], job: Job) -> Result | Failure:
        if self._process.poll() is not None and not self._retired:
            self._process = _start()
        process = self._process
        assert process.stdin
        assert process.stdout
        try:
            pickle.dump(pickle.dumps((function, job)), process.stdin)
            process.stdin.flush()
            outcome: Result | Failure = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            _stop(process)
            return Failure(f"Its process died, with status {process.returncode}.")
        return outcome

    def retire(self) -> None:
        self._retired = True
        _stop(self._process)


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # Ctrl-C is for the caller, which then stops its workers
    )


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()


def _serve() -> NoReturn:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a world prints must not land among the replies
    requests: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        os._exit(0)  # the caller has gone

    threading.Thread(target=listen, daemon=True).start()
    while True:
        pickle.dump(attempt(_call, requests.get()), replies)
        replies.flush()


def _call(request: bytes) -> Any:
    function, job = pickle.loads(request)
    return function(job)


if __name__ == "__main__":
    _serve()
