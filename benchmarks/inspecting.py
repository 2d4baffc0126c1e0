"""The time and memory of `inspect` over 30 checkpoints, beside the training that made them."""

import sys
import tempfile

from measuring import command, machine, report


def main() -> None:
    machine()
    quick = "--quick" in sys.argv
    for target in ["flock"] if quick else ["flock", "arcade"]:
        settings = ("--set", "updates=3000") if quick else ()
        with tempfile.TemporaryDirectory() as folder:
            learned = command("learn", target, "--out", "run", *settings, "--json", folder=folder)
            inspect = ("inspect", "run", "--checkpoints", 30, "--json")
            first, again = (command(*inspect, folder=folder) for _ in range(2))
        share = first.seconds / learned["seconds"]
        report(f"{target}: training, {learned['updates']:,} steps", f"{learned['seconds']:.1f} s")
        report(
            f"{target}: inspect, {len(first['timeline'])} checkpoints, from process start",
            f"{first.seconds:.1f} s, {share:.2f}x the training, {first.megabytes:,.0f} MB",
        )
        report(f"{target}: inspect again", f"{again.seconds:.2f} s")


if __name__ == "__main__":
    main()
