import os
import socket
import subprocess
import sys
from functools import partial

import psutil
import pytest

from critterlab import CritterlabError
from critterlab.studies.cluster import connect
from critterlab.studies.local import run_locally
from critterlab.studies.pool import Failure


def test_a_job_that_fails_prints_or_crashes_costs_only_itself():
    jobs = ["1 + 1", "1 / 0", "print('noise') or 3", "__import__('os')._exit(7)", "2 + 2"]
    assert list(dict(run_locally(eval, jobs, processes=1)).values()) == [
        2,
        Failure("ZeroDivisionError: division by zero"),
        3,
        Failure("Its process died, with status 7."),
        4,
    ]


def test_jobs_are_shared_out_and_no_worker_is_left():
    jobs = [f"__import__('time').sleep(0.{n}) or __import__('os').getpid()" for n in (3, 4)]
    workers = {pid for _, pid in run_locally(eval, jobs, processes=2)}
    assert len(workers - {os.getpid()}) == 2
    assert not any(map(psutil.pid_exists, workers))


def test_a_busy_worker_ends_when_its_caller_is_killed(tmp_path):
    job = "print(__import__('os').getpid(), flush=True) or __import__('time').sleep(600)"
    script = tmp_path / "unguarded.py"
    script.write_text(
        f"from critterlab.studies.local import run_locally\nlist(run_locally(eval, [{job!r}], 1))"
    )
    with subprocess.Popen([sys.executable, script], stderr=subprocess.PIPE) as caller:
        assert int(caller.stderr.readline()) != caller.pid
        caller.kill()
        assert caller.communicate(timeout=60)[1] == b""  # the worker too has let go of the pipe


@pytest.mark.parametrize("listens", [False, True])
def test_a_scheduler_that_does_not_answer(listens, monkeypatch):
    monkeypatch.setattr("critterlab.studies.cluster._PATIENCE", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        attempt = partial(connect, f"tcp://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(CritterlabError, match="No Dask scheduler answered"), attempt():
            pass
