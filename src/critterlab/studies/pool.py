"""What both pools share. A pool runs a function on each job, and gives outcomes as they come."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from critterlab.errors import CritterlabError

Job = TypeVar("Job")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Failure:
    cause: str

    @staticmethod
    def of(error: BaseException) -> "Failure":
        kind = "" if isinstance(error, CritterlabError) else f"{type(error).__name__}: "
        return Failure(f"{kind}{error}")


def attempt(function: Callable[[Job], Result], job: Job) -> Result | Failure:
    try:
        return function(job)
    except (Exception, SystemExit) as error:  # noqa: BLE001 (one job must not end the others)
        return Failure.of(error)
