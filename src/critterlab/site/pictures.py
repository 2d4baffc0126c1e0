"""Recordings as stills, strips of stills, and GIFs."""

import io
from collections.abc import Collection, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from critterlab.kernel import Words
from critterlab.worlds import readouts
from critterlab.worlds.painter import paint
from critterlab.worlds.scene import Scene
from critterlab.worlds.simulation import Simulation

_GIF_FRAME = 40  # ms. A GIF counts in hundredths, and browsers slow down anything under two.
_GAP, _CAPTION = 6, 24  # px
_ENDED_WELL, _ENDED_EARLY = "#009e73", "#d55e00"


def frames(
    simulation: Simulation, episodes: Words, width: int, overlays: Collection[str] = ()
) -> list[Image.Image]:
    scene = Scene.of(simulation.programs)
    numbers = simulation.reader(readouts.picture, np.ascontiguousarray(episodes))()
    return [paint(scene, frame, width, overlays) for frame in numbers]


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.quantize(dither=Image.Dither.NONE).save(file, "PNG")
    return file.getvalue()


def gif(simulation: Simulation, recording: Words, seconds: float = 10, width: int = 560) -> bytes:
    """The start of a recording, in real time."""
    fps = simulation.world.fps
    steps = np.arange(0, min(len(recording), seconds * fps), fps * _GIF_FRAME / 1000).astype(int)
    images = frames(simulation, recording[steps], width)
    # One palette for all, so that colours do not flicker and what is still compresses away.
    palette = _sheet(images[:: max(1, len(images) // 6)], columns=1).quantize(96)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=_GIF_FRAME, loop=0)
    return file.getvalue()


def stills(
    simulation: Simulation,
    recording: Words,
    steps: Sequence[int] | None = None,
    columns: int = 4,
    width: int = 300,
) -> bytes:
    """A PNG of a recording at `steps`: by default, every 0.4 s up to 2.4 s, then its last frame.

    That last one is framed in green if the course was completed, and in red if not.
    """
    world, last = simulation.world, len(recording) - 1
    if steps is None:
        steps = [*(round(0.4 * world.fps * still) for still in range(7)), last]
    steps = sorted({min(step, last) for step in steps})
    images = []
    for step, image in zip(steps, frames(simulation, recording[steps], width), strict=True):
        caption = f"{step / world.fps:.1f} s"
        if code := recording[step, 0]:
            ending = simulation.programs.endings[code]
            well = ending in getattr(world, "successes", ())
            edge = (0, 0, image.width - 1, image.height - 1)
            ImageDraw.Draw(image).rectangle(edge, None, _ENDED_WELL if well else _ENDED_EARLY, 4)
            caption += f": {ending}"
        images.append(_captioned(image, caption))
    return png(_sheet(images, columns))


def _captioned(image: Image.Image, caption: str) -> Image.Image:
    card = Image.new("RGB", (image.width, image.height + _CAPTION), "white")
    card.paste(image)
    place = (image.width / 2, image.height + _CAPTION / 2)
    ImageDraw.Draw(card).text(place, caption, "#1d2925", ImageFont.load_default(16), "mm")
    return card


def _sheet(images: Sequence[Image.Image], columns: int) -> Image.Image:
    across, down = images[0].width + _GAP, images[0].height + _GAP
    columns = min(columns, len(images))
    rows = -(-len(images) // columns)
    sheet = Image.new("RGB", (columns * across + _GAP, rows * down + _GAP), "white")
    for place, image in enumerate(images):
        sheet.paste(image, (_GAP + place % columns * across, _GAP + place // columns * down))
    return sheet
