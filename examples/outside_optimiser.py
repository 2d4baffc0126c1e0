"""SciPy's differential evolution balances the pole: python outside_optimiser.py"""

import json
from pathlib import Path

from scipy.optimize import differential_evolution

import critterlab

WORLD = Path(__file__).with_name("cartpole.py")


def cost(columns):
    """SciPy minimises, and hands over one brain in each column."""
    return -critterlab.score(WORLD, columns.T, courses=10)


bounds = [(-2, 2)] * len(critterlab.brain_for(WORLD).weights)
best = differential_evolution(
    cost, bounds, maxiter=20, rng=0, polish=False, vectorized=True, updating="deferred"
)
Path("brain.json").write_text(json.dumps(critterlab.brain_for(WORLD, best.x).as_json()))
print(critterlab.evaluate("brain.json", world=WORLD))
