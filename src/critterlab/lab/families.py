"""Which family of models learns a world. Each part is imported only when it is needed."""

from __future__ import annotations

from dataclasses import dataclass
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from critterlab.errors import CritterlabError
from critterlab.lab.experiment import Experiment, Overrides
from critterlab.models.recipe import Recipe

if TYPE_CHECKING:
    from critterlab.models.family import AnyFamily


@dataclass(frozen=True)
class Parts:
    protocol: str  # the class of the worlds that it learns
    recipe: str
    family: str
    story: str  # a `Learned`: its charts and its page
    subject: str  # how it is probed
    inside: str  # an `Inside`: what an inspection adds to its page


_FAMILIES = (
    Parts(
        "critterlab.worlds.dreamable:Dreamable",
        "critterlab.models.dream.recipe:DreamRecipe",
        "critterlab.models.dream.family:DreamFamily",
        "critterlab.site.dream.page:DreamStory",
        "critterlab.probing.dream:DreamSubject",
        "critterlab.site.inspection.dream:InsideDream",
    ),
    Parts(
        "critterlab.worlds.swarm:Swarm",
        "critterlab.models.flock.recipe:FlockRecipe",
        "critterlab.models.flock.family:FlockFamily",
        "critterlab.site.flock.page:FlockStory",
        "critterlab.probing.flock:FlockSubject",
        "critterlab.site.inspection.flock:InsideFlock",
    ),
)


def parts_for(experiment: Experiment) -> Parts | None:
    world = experiment.world_class()
    return next(
        (each for each in _FAMILIES if issubclass(world, resolve_name(each.protocol))), None
    )


def learnable_parts(experiment: Experiment) -> Parts:
    if parts := parts_for(experiment):
        return parts
    raise CritterlabError(
        f"{experiment.source}: this world does not say what a model may see of it, so it cannot "
        "be learned. Make it a Dreamable, or try: critterlab learn arcade"
    )


def for_learning(experiment: Experiment, overrides: Overrides | None) -> Experiment:
    """With any of the recipe's or the world's settings changed."""
    return experiment.changed(
        overrides, {"learn": resolve_name(learnable_parts(experiment).recipe)}
    )


def recipe_of(experiment: Experiment) -> Recipe:
    recipe: Recipe = experiment.section("learn", resolve_name(learnable_parts(experiment).recipe))
    return recipe


def family_of(experiment: Experiment, threads: int) -> AnyFamily:
    world, recipe = experiment.world, recipe_of(experiment)
    if missing := [name for name in ("torch", "onnxscript") if not find_spec(name)]:
        raise CritterlabError(
            f"Models need {missing[0]}, which is not installed. Install critterlab[learn]."
        )
    family: AnyFamily = resolve_name(learnable_parts(experiment).family)(world, recipe, threads)
    return family
