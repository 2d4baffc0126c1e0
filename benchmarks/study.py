"""One study on one worker and on two, locally and on Dask. Every table must be the same."""

import sys

from distributed import LocalCluster
from measuring import command, machine, report


def main() -> None:
    machine()
    size = ("--seeds", 4, "--set", "generations=150") if "--quick" in sys.argv else ("--seeds", 8)
    study = ("study", "frog-e5", *size, "--json")
    local = [command(*study, "--threads", workers) for workers in (1, 2)]
    _compare("local", *local)
    remote = []
    for workers in (1, 2):
        with LocalCluster(
            n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster:
            remote.append(command(*study, "--scheduler", cluster.scheduler_address))
    _compare("Dask", *remote)
    same = all(run["conditions"] == local[0]["conditions"] for run in local + remote)
    report("the four tables", "identical" if same else "DIFFERENT")
    sys.exit(not same)


def _compare(where: str, one, two) -> None:
    report(f"{where}, 1 worker", f"{one.seconds:.1f} s")
    report(f"{where}, 2 workers", f"{two.seconds:.1f} s, {one.seconds / two.seconds:.2f}x")


if __name__ == "__main__":
    main()
