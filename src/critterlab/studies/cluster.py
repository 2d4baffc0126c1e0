"""Jobs on a Dask cluster. A job whose worker dies is run again on another."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from critterlab.errors import CritterlabError
from critterlab.studies.pool import Failure, Job, Result, attempt

if TYPE_CHECKING:
    from distributed import Client

_PATIENCE = 4  # s


class Cluster:
    def __init__(self, client: Client) -> None:
        self._client: Any = client  # its methods are untyped

    @property
    def has_workers(self) -> bool:
        return bool(self._client.nthreads())

    def run(
        self, function: Callable[[Job], Result], jobs: Sequence[Job]
    ) -> Generator[tuple[Job, Result | Failure]]:
        from distributed import as_completed

        submit = partial(self._client.submit, attempt, function, pure=False)
        waiting = {submit(job): job for job in jobs}
        for future in as_completed(waiting, loop=self._client.loop):  # type: ignore[no-untyped-call]
            try:
                outcome = future.result()
            except CancelledError:
                raise CritterlabError(
                    "The Dask scheduler went away. Finished jobs are saved: run the same command "
                    "again to resume."
                ) from None
            except Exception as error:  # noqa: BLE001 (such as a job that kills every worker)
                outcome = Failure.of(error)
            yield waiting.pop(future), outcome


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise CritterlabError("--scheduler needs Dask. Install critterlab[cluster].") from None
    try:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread has a loop already
            thread.submit(asyncio.run, _greet(address)).result()
        client = Client(address, timeout=_PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise CritterlabError(
            f"'{address}' is not a scheduler's address, such as tcp://127.0.0.1:8786: {error}."
        ) from None
    except OSError:
        raise CritterlabError(
            f"No Dask scheduler answered at {address} within {_PATIENCE} s. Check the address, "
            "or leave out --scheduler to use this machine."
        ) from None
    with client:
        yield Cluster(client)


async def _greet(address: str) -> None:
    """A client waits for ever on a port that accepts and then says nothing. This does not."""
    from distributed import Security
    from distributed.comm import core

    options = Security().get_connection_args("client")  # type: ignore[no-untyped-call]
    connection = await asyncio.wait_for(core.connect(address, **options), _PATIENCE)  # type: ignore[no-untyped-call]
    await connection.close()
