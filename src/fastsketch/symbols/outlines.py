"""Formal shapes as data: an outline with parameters, drawn at any geometry or fitted to ink."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsketch.diagram import Geometry
from fastsketch.files import shipped
from fastsketch.ink.strokes import Stroke
from fastsketch.kernels.dispatch import load
from fastsketch.symbols.idm import turning
from fastsketch.symbols.paths import Weights, compile_path

MIRRORED = "flip_x"
"""A parameter of any outline: 1 flips it left to right, before it is turned."""
_STARTS = {"never": 1, "upright": 1, "quarters": 4, "freely": 24}
_native = load("fitting")


class Fit(NamedTuple):
    geometry: Geometry
    error: float
    """The root mean square distance between ink and outline, both ways, over the ink's box diagonal."""


@dataclass(frozen=True)
class Outline:
    path: str
    """In the language of `fastsketch.symbols.paths`."""
    family: str = "other"
    parameters: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """Each with its default, then the least and the most that people draw."""
    aspect: Sequence[float] = (1.0, 0.7, 1.5)
    """Width over height, likewise. If least and most are equal, a fit keeps to it."""
    turns: Literal["never", "upright", "quarters", "freely"] = "quarters"
    """How it may lie and keep its name. `upright` and `quarters` allow a small tilt."""
    mirrors: bool = False
    """Whether its mirror image is another drawing of the same shape."""
    like: str | None = None
    """The outline that it takes its unset fields from."""
    also: Sequence[str] = ()
    """Other paths by which people draw it."""

    @cached_property
    def ways(self) -> list["Outline"]:
        """This outline, then one for each of its other paths."""
        return [self, *(replace(self, path=path, also=()) for path in self.also)]

    @cached_property
    def is_open(self) -> bool:
        edge = self.draw(self.usual())[0]
        return not np.allclose(edge[0], edge[-1])

    @cached_property
    def _lines(self) -> list[Weights]:
        lines = compile_path(self.path, list(self.parameters))
        for line in lines:
            line[:, [0, 1], 0, [0, 1]] -= 0.5
        return lines

    def draw(self, geometry: Geometry) -> list[Stroke]:
        """Return the polylines; the first is the outer edge. Parameters that are not given take defaults."""
        (width, height), given = geometry.size, geometry.parameters
        values = [1.0, *(given.get(name, limits[0]) for name, limits in self.parameters.items())]
        terms = np.outer(values, [width, height, min(width, height)]).ravel()
        turn = turning(geometry.angle).T * [[-1 if given.get(MIRRORED) else 1], [1]]
        return [line.reshape(len(line), 2, -1) @ terms @ turn + geometry.center for line in self._lines]

    def usual(self) -> Geometry:
        """Return the default geometry: centred on the origin, with a unit diagonal."""
        height = float(1 / np.hypot(self.aspect[0], 1))
        return Geometry((0.0, 0.0), (self.aspect[0] * height, height))

    # The annotation is quoted so that a first stroke does not import numpy.random.
    def sample(self, rng: "np.random.Generator") -> Geometry:
        """Return a level geometry of unit area, at random among those that people draw."""
        usual, least, most = np.log(self.aspect)
        side = float(np.exp(rng.triangular(least, usual, most + 1e-9) / 2))
        values = {name: rng.uniform(low, high) for name, (_, low, high) in self.parameters.items()}
        if self.mirrors and rng.random() < 0.5:
            values[MIRRORED] = 1.0
        turned = self.turns in ("quarters", "freely") and rng.random() < 0.5
        return Geometry((0.0, 0.0), (side, 1 / side), turned * int(rng.integers(4)) * np.pi / 2, values)

    def fit(self, strokes: Sequence[Stroke]) -> Fit:
        """Find the position, size, angle and parameters at which the outline lies closest to the ink."""
        weights, drawn, limits = self._for_fitting
        usual, least, most = self.aspect
        x, y, width, height, angle, mirrored, error, *values = _native.fit(
            [np.ascontiguousarray(stroke, dtype=np.float64) for stroke in strokes],
            *(weights, drawn, limits, _STARTS[self.turns], self.turns != "never", self.mirrors),
            usual if least == most else 0.0,
        )
        parameters = dict(zip(self.parameters, values, strict=True)) | ({MIRRORED: 1.0} if mirrored else {})
        return Fit(Geometry((x, y), (width, height), angle, parameters), error)

    @cached_property
    def _for_fitting(self) -> tuple[NDArray[np.float32], NDArray[np.bool_], NDArray[np.float32]]:
        drawn = np.concatenate([np.arange(len(line))[::-1] > 0 for line in self._lines])
        usual, least, most = np.reshape(list(self.parameters.values()), (-1, 3)).T
        # A fit may go a little past what people usually draw.
        limits = np.column_stack([usual, 0.6 * least, most + 0.15 * (most - least)])
        return np.concatenate(self._lines).astype(np.float32), drawn, limits.astype(np.float32)


def read_outlines(package: str, name: str, base: Mapping[str, Outline] | None = None) -> dict[str, Outline]:
    """Read a TOML file with a table of `Outline` fields for each label. `like` may name one in `base`."""
    outlines: dict[str, Outline] = {}
    for label, fields in tomllib.loads(shipped(package, name).read_text(encoding="utf-8")).items():
        like = fields.get("like")
        model = like and (outlines.get(like) or (base or {})[like])
        outlines[label] = replace(model, **fields) if model else Outline(**fields)
    return outlines
