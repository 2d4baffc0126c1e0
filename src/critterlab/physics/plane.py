"""Vectors and rotations in the plane."""

from __future__ import annotations

from dataclasses import dataclass

from critterlab.kernel import Lanes, Number, real, sincos


@dataclass(frozen=True)
class Vector:
    x: Lanes
    y: Lanes

    @staticmethod
    def of(x: Number, y: Number) -> Vector:
        return Vector(real(x), real(y))

    def __add__(self, other: Vector) -> Vector:
        return Vector(self.x + other.x, self.y + other.y)

    def __sub__(self, other: Vector) -> Vector:
        return Vector(self.x - other.x, self.y - other.y)

    def __mul__(self, scale: Number) -> Vector:
        return Vector(self.x * scale, self.y * scale)

    def dot(self, other: Vector) -> Lanes:
        return self.x * other.x + self.y * other.y

    def cross(self, other: Vector) -> Lanes:
        return self.x * other.y - self.y * other.x

    def turned_left(self) -> Vector:
        return Vector(-self.y, self.x)

    def point(self) -> tuple[Lanes, Lanes]:
        return self.x, self.y


@dataclass(frozen=True)
class Rotation:
    sin: Lanes
    cos: Lanes

    @staticmethod
    def by(angle: Lanes) -> Rotation:
        return Rotation(*sincos(angle))

    def __call__(self, vector: Vector) -> Vector:
        x, y = vector.point()
        return Vector(self.cos * x - self.sin * y, self.sin * x + self.cos * y)

    def nudged(self, angle: Lanes) -> Rotation:
        """Turned further by a small angle, by Taylor's series: a third of the work of `by`."""
        square = angle * angle
        turned = self(Vector(1 - 0.5 * square, angle * (1 - square * (1 / 6))))
        return Rotation(turned.y, turned.x)
