"""Where an experiment's brains are scored."""

from critterlab.errors import CritterlabError
from critterlab.lab.experiment import Experiment
from critterlab.worlds.arena import Arena, KernelArena
from critterlab.worlds.brain import Sizes, weight_count
from critterlab.worlds.gym.environment import Environment


def arena_for(experiment: Experiment, hidden: Sizes, threads: int) -> Arena:
    if isinstance(experiment.rules, Environment):
        from critterlab.lab.gym_workers import SharedGymArena

        return SharedGymArena(experiment.rules, hidden, threads)
    return KernelArena(experiment.controlled_world, hidden, threads)


def search_arenas(experiment: Experiment, threads: int) -> tuple[Arena, dict[int, Arena]]:
    """The arena of a search that can run, and one for each lesson by its last generation."""
    plan, strategy = experiment.plan, experiment.strategy
    arena = arena_for(experiment, plan.hidden, threads)
    weights = weight_count(arena.sizes)
    if objection := plan.objection(weights) or strategy.objection(plan.population, weights):
        raise CritterlabError(f"{experiment.source}: {objection}")
    return arena, _lesson_arenas(experiment, arena, threads)


def _lesson_arenas(experiment: Experiment, final: Arena, threads: int) -> dict[int, Arena]:
    plan, arenas = experiment.plan, {}
    for lesson in plan.curriculum:
        arena = arena_for(experiment.changed(lesson.world), plan.hidden, threads)
        if arena.sizes != final.sizes:
            raise CritterlabError(
                f"{experiment.source}: the lesson until generation {lesson.until} changes the "
                "brain's inputs or outputs, but one brain must fit the whole curriculum."
            )
        arenas[lesson.until] = arena
    return arenas
