"""Paints any world's list of shapes with Pillow, as web/src/painter.ts does on a canvas."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

from critterlab.worlds.scene import Scene, Stroke
from critterlab.worlds.shapes import CREATURE, SCENERY

_OVERSAMPLE = 2  # Pillow does not smooth edges, so it paints larger and shrinks
_FARTHEST = 1e5  # px: Pillow counts in 32-bit integers

_font = lru_cache(ImageFont.load_default)


def paint(
    scene: Scene, frame: NDArray[np.float32], width: int, overlays: Collection[str] = ()
) -> Image.Image:
    left, top, right, bottom = frame[:4].tolist()
    if not np.isfinite(frame[:4]).all() or left == right or top == bottom:
        return Image.new("RGB", (width, width // 2), scene.background)  # a broken episode
    height = round(width * abs((bottom - top) / (right - left)))
    image = Image.new("RGB", (width * _OVERSAMPLE, height * _OVERSAMPLE), scene.background)
    scale = np.array([image.width / (right - left), image.height / (bottom - top)])
    pen = ImageDraw.Draw(image, "RGBA")
    for stroke in scene.strokes:
        numbers = frame[stroke.start : stroke.stop]
        shown = stroke.layer in (SCENERY, CREATURE) or stroke.layer in overlays
        if shown and numbers[0] > 0 and np.isfinite(numbers).all():
            points = (numbers[2 : len(numbers) // 2 * 2].reshape(-1, 2) - (left, top)) * scale
            pixels = [(x, y) for x, y in points.clip(-_FARTHEST, _FARTHEST).tolist()]
            _stroke(
                pen, stroke, numbers.tolist(), pixels, min(abs(numbers[1] * scale[0]), _FARTHEST)
            )
    return image.reduce(_OVERSAMPLE)


def _stroke(
    pen: ImageDraw.ImageDraw,
    stroke: Stroke,
    numbers: list[float],
    pixels: list[tuple[float, float]],
    size: float,
) -> None:
    ink = (*ImageColor.getrgb(stroke.colour), round(255 * min(numbers[0], 1)))
    match stroke.kind:
        case "circle":
            pen.circle(pixels[0], size, ink)
        case "polygon":
            pen.polygon(pixels, ink)
        case "line":
            pen.line(pixels, ink, round(size) or _OVERSAMPLE)
            for joint in pixels if size > 2 else ():
                pen.circle(joint, size / 2 - 0.5, ink)
        case "label":
            text = stroke.text.replace("{}", str(round(numbers[-1])))
            pen.text(pixels[0], text, ink, _font(max(1, round(size))), "mm")
