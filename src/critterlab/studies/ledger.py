"""A study's jobs on disk. Each is named by a hash of all that decides it, and by its seed."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from critterlab.runs.files import read_json, write_bytes, write_json
from critterlab.settings import Table
from critterlab.studies.pool import Failure

_FIX = "Delete it and run the same study command, which does that job again."


def job_name(command: str, table: Table, seed: int) -> str:
    digest = hashlib.sha256(json.dumps([command, table], sort_keys=True).encode())
    return f"{digest.hexdigest()[:12]}-seed-{seed}"


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def run_folder(self, job: str) -> Path:
        return self.folder / "runs" / job

    def outcome(self, job: str) -> Table | Failure | None:
        """The JSON of the job's run, or why it failed, or None if it has not ended."""
        if not self._record(job).exists():
            return None
        record = read_json(self._record(job), _FIX)
        return Failure(record["failure"]) if "failure" in record else dict(record["result"])

    def is_done(self, job: str) -> bool:
        return isinstance(self.outcome(job), dict)

    def succeed(self, job: str, result: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
        """`files` are those of a run that was made on another machine."""
        for name, data in files.items():
            write_bytes(self.run_folder(job) / name, data)
        write_json(self._record(job), {"result": result})

    def fail(self, job: str, failure: Failure) -> None:
        write_json(self._record(job), {"failure": failure.cause})

    def borrow(self, job: str, other: "Ledger") -> None:
        """Copy a job that another study has finished, if it has."""
        if isinstance(result := other.outcome(job), dict) and not self.is_done(job):
            if other.run_folder(job).is_dir():
                shutil.copytree(other.run_folder(job), self.run_folder(job), dirs_exist_ok=True)
            self.succeed(job, result, {})

    def _record(self, job: str) -> Path:
        return self.folder / "jobs" / f"{job}.json"
