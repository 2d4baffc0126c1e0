"""The shipped strategies, by the name that an experiment's `[strategy]` table gives."""

from critterlab.errors import CritterlabError, suggestion
from critterlab.evolution.strategies.antithetic import Antithetic
from critterlab.evolution.strategies.clone import Clone
from critterlab.evolution.strategies.cma import Cma, SeparableCma
from critterlab.evolution.strategies.genetic import Genetic
from critterlab.evolution.strategies.strategy import Strategy

STRATEGIES: dict[str, type[Strategy]] = {
    "antithetic": Antithetic,
    "clone": Clone,
    "cma": Cma,
    "genetic": Genetic,
    "separable_cma": SeparableCma,
}
DEFAULT_STRATEGY = "antithetic"


def strategy_class(name: str) -> type[Strategy]:
    if name not in STRATEGIES:
        raise CritterlabError(f"There is no strategy '{name}'. {suggestion(name, STRATEGIES)}")
    return STRATEGIES[name]
