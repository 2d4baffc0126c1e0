"""A world as a page needs it: its programs as WebAssembly, and what their numbers mean."""

from collections.abc import Callable, Hashable
from typing import Any

from critterlab.kernel import Program, WasmModule, compile_wasm
from critterlab.runs.files import to_json
from critterlab.site.page import Asset
from critterlab.worlds import readouts
from critterlab.worlds.brain import Brain, Sizes
from critterlab.worlds.programs import Programs
from critterlab.worlds.scene import Scene
from critterlab.worlds.world import AnyControlled, AnyWorld

Config = dict[str, Any]
_modules: dict[Hashable, WasmModule] = {}


def wasm(name: str, program: Program | WasmModule) -> Config:
    """What `Program.load` in web/src/kernel.ts takes."""
    module = program if isinstance(program, WasmModule) else compile_wasm(program)
    return {"url": Asset(f"{name}.wasm", module.code), "scratch": module.scratch_columns}


def settings(world: AnyWorld) -> list[Config]:
    """The live settings, in the order of the programs' parameters."""
    fields = type(world).model_fields
    return [
        {
            "name": name,
            "value": (value := getattr(world, name)),
            "low": min(live.low, value),
            "high": max(live.high, value),
            "about": " ".join((fields[name].description or "").split()),
        }
        for name, live in world.live_settings().items()
    ]


def live_world(world: AnyControlled, sizes: Sizes, *, playable: bool = False) -> Config:
    """What `World.load` in web/src/world.ts takes."""
    programs = Programs(world)

    def compiled(name: str, make: Callable[..., Program], *how: Hashable) -> Config:
        key = programs.identity, make, how
        if key not in _modules:
            _modules[key] = compile_wasm(make(programs, *how))
        return wasm(name, _modules[key])

    return {
        "programs": {
            "begin": compiled("begin", Programs.begin),
            "advance": compiled("advance", Programs.advance, sizes),
            "picture": compiled("picture", Programs.readout, readouts.picture),
            "measures": compiled("measures", Programs.readout, readouts.measures),
            "digest": compiled("digest", Programs.digest),
            "mind": compiled("mind", Programs.mind, sizes),
            "spots": compiled("spots", Programs.readout, readouts.sense_spots),
            **({"play": compiled("play", Programs.play)} if playable else {}),
        },
        "columns": len(programs.layout),
        "settings": settings(world),
        "scene": Scene.of(programs).as_json(),
        "fps": world.fps,
        "steps": world.steps,
        "endings": programs.endings,
        "successes": world.successes,
        "sizes": sizes,
        "senses": list(programs.example(readouts.senses)),
        "spots": [name[:-2] for name in programs.example(readouts.sense_spots)][::2],
        "actions": programs.actions,
        "measures": list(programs.example(readouts.measures)),
        "headline": world.headline,
    }


def brain_file(brain: Brain) -> Asset:
    return Asset("brain.json", to_json(brain.as_json(), indent=None).encode())
