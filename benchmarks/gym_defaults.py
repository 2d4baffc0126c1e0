"""The one default search, on Gymnasium's small environments.

python benchmarks/gym_defaults.py [ID...] [--budget STEPS] [--seed N] [--quick]
"""

import argparse
import tempfile

import gymnasium
from measuring import report

import critterlab

ENVIRONMENTS = (
    "CartPole-v1", "MountainCar-v0", "LunarLander-v3", "MountainCarContinuous-v0", "Acrobot-v1",
    "Pendulum-v1", "FrozenLake-v1", "FrozenLake8x8-v1", "CliffWalking-v1", "Taxi-v4",
    "Blackjack-v1",
)  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("ids", nargs="*", default=ENVIRONMENTS)
    parser.add_argument("--budget", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true")
    given = parser.parse_args()
    settings = {"budget": given.budget} if given.budget else {}
    for id in given.ids[:2] if given.quick else given.ids:
        with tempfile.TemporaryDirectory() as out:
            run = critterlab.evolve(
                f"gym:{id}", out=out, seed=given.seed, settings=settings, quiet=True
            )
            figures = f"{run['holdout']['reward']:.2f} after {run['steps']:,} steps"
        report(id, f"{figures} (threshold {gymnasium.spec(id).reward_threshold})")


if __name__ == "__main__":
    main()
