"""A Gymnasium environment as a target: its settings, and the search that suits any of them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pydantic import Field

from critterlab.errors import CritterlabError
from critterlab.scripts import trust
from critterlab.settings import Settings, Table
from critterlab.worlds.world import MAX_STEPS

if TYPE_CHECKING:
    from gymnasium import Env

NAME, PREFIX = "gym", "gym:"
_STEPS_IF_ENDLESS = 200
_SEARCH = {  # a step in Python costs a thousand of the kernel's, so steps are what is counted
    "generations": 1000,
    "budget": 5_000_000,
    "population": 48,
    "courses": 2,
    "hidden": [],  # on scaled observations a linear brain goes far, and is found in few steps
    "validate_every": 10,
    "goal_checks": 3,
    "finalists": 1,
    "keep_brains": 0,
    "strategy": {"name": "separable_cma", "spread": 0.5},
}


class Environment(Settings):
    id: str
    """As `gymnasium.make` takes it. MODULE:ID first imports the module that registers it."""
    options: Table = Field({})
    """Keyword arguments for the environment, as in options.is_slippery = false."""
    steps: int | None = Field(None, ge=1, le=MAX_STEPS)
    """The most steps in one episode. By default, the environment's own limit."""

    def make(self, **more: Any) -> Env[Any, Any]:
        import gymnasium

        if ":" in self.id:
            trust.require(self.id, f"gym:{self.id} imports a module that you have not named here.")
        try:
            return gymnasium.make(
                self.id, self.steps, disable_env_checker=True, **(self.options | more)
            )
        except gymnasium.error.UnregisteredEnv as error:
            hint = "For one of another package, name the module that registers it: gym:MODULE:ID"
            raise CritterlabError(f"gym:{self.id}: {error} {hint}") from None
        except gymnasium.error.DependencyNotInstalled as error:
            hint = "critterlab[gym] has what Gymnasium's own small environments need."
            raise CritterlabError(f"gym:{self.id}: {error}. {hint}") from None
        except Exception as error:  # whatever its constructor makes of the user's options
            cause = str(error).partition(" was raised from")[0]
            raise CritterlabError(f"gym:{self.id} cannot be made: {cause}") from error


def step_limit(made: Env[Any, Any]) -> int:
    return (made.spec and made.spec.max_episode_steps) or _STEPS_IF_ENDLESS


def is_environment(target: str) -> bool:
    return target.lower().startswith(PREFIX)


def require_portable(id: str) -> None:
    """Another process knows only what Gymnasium registers, and what MODULE does."""
    import gymnasium

    if (spec := gymnasium.registry.get(id)) and not str(spec.entry_point).startswith("gymnasium."):
        raise CritterlabError(
            f"gym:{id} was registered in this process, where a study's workers cannot see it. "
            f"Register it in a module that they can import, and name that: gym:MODULE:{id}"
        )


def experiment_table(id: str) -> Table:
    """What `gym:ID` stands for. Nothing in it goes by the environment's name."""
    with Environment(id=id).make() as made:
        assert made.spec
        limit, threshold = step_limit(made), made.spec.reward_threshold
    return {
        "description": f"Gymnasium's {id}.",
        **_SEARCH,
        **({} if threshold is None else {"goal": float(threshold)}),
        "world": {"name": NAME, "id": id, "steps": limit},
    }
