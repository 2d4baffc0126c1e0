"""The peer in plain Python: neat-python on Gymnasium's CartPole-v1.

To spare it, a leader is validated only once it lasts in training, and only until it must fail.
"""

import json
import random
import sys
import time
from pathlib import Path

import gymnasium
import neat

GOAL, LONGEST = 495, 500
game = gymnasium.make("CartPole-v1", disable_env_checker=True)


def episode(network, seed):
    observation = game.reset(seed=seed)[0]
    for step in range(1, LONGEST):
        observation, _, fell, _, _ = game.step(int(network.activate(observation.tolist())[0] > 0))
        if fell:
            return step
    return LONGEST


def validates(network):
    spare = (LONGEST - GOAL) * 100
    for seed in range(100):
        spare -= LONGEST - episode(network, seed)
        if spare < 0:
            return False
    return True


def solve(seed):
    kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet
    config = neat.Config(*kinds, neat.DefaultStagnation, Path(__file__).with_suffix(".ini"))
    population, leaders = neat.Population(config, seed=seed), []

    def score(genomes, config):
        course = random.randrange(1000, 2**30)
        for _, genome in genomes:
            genome.fitness = episode(neat.nn.FeedForwardNetwork.create(genome, config), course)
        best = max((genome for _, genome in genomes), key=lambda genome: genome.fitness)
        leaders.append((best.fitness, neat.nn.FeedForwardNetwork.create(best, config)))

    for _ in range(100):
        population.run(score, 1)
        fitness, leader = leaders[-1]
        if fitness >= GOAL and validates(leader):
            break
    return sum(episode(leader, course) for course in range(100, 200)) / 100


for seed in map(int, sys.argv[1:]):
    began = time.perf_counter()
    print(json.dumps({"holdout": solve(seed), "seconds": time.perf_counter() - began}))
