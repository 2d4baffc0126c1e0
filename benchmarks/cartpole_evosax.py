"""The peer on JAX: evosax's SimpleES, a linear brain as ours has, and one compiled generation."""

import json
import sys
import time

import jax
import jax.numpy as jnp
from evosax.algorithms import SimpleES

GOAL, POPULATION, COURSES = 495, 256, 3
strategy = SimpleES(POPULATION, jnp.zeros(5))


def episode(brain, key):
    def step(carry, _):
        (_, speed, angle, spin), alive = carry
        push = jnp.where(brain[:4] @ carry[0] + brain[4] > 0, 10.0, -10.0)
        sine, cosine = jnp.sin(angle), jnp.cos(angle)
        shove = (push + 0.05 * spin**2 * sine) / 1.1
        turn = (9.8 * sine - cosine * shove) / (0.5 * (4 / 3 - 0.1 * cosine**2 / 1.1))
        gain = shove - 0.05 * turn * cosine / 1.1
        state = carry[0] + 0.02 * jnp.array([speed, gain, spin, turn])
        return (state, alive & (abs(state[0]) <= 2.4) & (abs(state[2]) <= jnp.radians(12))), alive

    start = jax.random.uniform(key, (4,), minval=-0.05, maxval=0.05)
    return jax.lax.scan(step, (start, True), length=500)[1].sum()


def mean_steps(brain, key, courses):
    return jax.vmap(episode, (None, 0))(brain, jax.random.split(key, courses)).mean()


@jax.jit
def generation(state, key):
    asking, playing, telling = jax.random.split(key, 3)
    brains, state = strategy.ask(asking, state, strategy.default_params)
    scores = jax.vmap(lambda brain: mean_steps(brain, playing, COURSES))(brains)
    state, _ = strategy.tell(telling, brains, -scores, state, strategy.default_params)
    return state, brains[scores.argmax()]


examine = jax.jit(lambda brain, key: mean_steps(brain, key, 100))
begin = jax.jit(lambda key: strategy.init(key, jnp.zeros(5), strategy.default_params))


def solve(seed):
    first, validation, holdout, *keys = jax.random.split(jax.random.key(seed), 103)
    state = begin(first)
    for key in keys:
        state, leader = generation(state, key)
        if examine(leader, validation) >= GOAL:
            break
    return float(examine(leader, holdout))


for seed in map(int, sys.argv[1:]):
    began = time.perf_counter()
    print(json.dumps({"holdout": solve(seed), "seconds": time.perf_counter() - began}))
