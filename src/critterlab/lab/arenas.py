"""Where an experiment's brains are scored."""

from critterlab.lab.experiment import Experiment
from critterlab.worlds.arena import Arena, KernelArena
from critterlab.worlds.brain import Sizes


def arena_for(experiment: Experiment, hidden: Sizes, threads: int) -> Arena:
    return KernelArena(experiment.controlled_world, hidden, threads)
