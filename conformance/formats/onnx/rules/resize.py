"""Converts Resize and Upsample, to whichever NNAPI resize samples the same positions."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from conformance.formats.onnx.builder import NodeBuilder
from conformance.formats.onnx.rules.movement import check_size, on_image, take
from conformance.formats.onnx.rules.registry import converts
from conformance.formats.onnx.values import UnsupportedError, Value, integers, value_of
from conformance.model import Array


class Axis(NamedTuple):
    """An Axis has an old and a new size. `exact` is the old size times the scale, unrounded."""

    old: int
    new: int
    exact: float

    def unscaled(self, offset: float) -> Array:
        """Returns each new cell's position in the input. Dividing last keeps integers exact."""
        return (np.arange(self.new) + offset) * self.old / self.exact - offset


POSITIONS: dict[str, Callable[[Axis], Array]] = {
    "asymmetric": lambda axis: axis.unscaled(0),
    "half_pixel": lambda axis: axis.unscaled(0.5),
    "pytorch_half_pixel": lambda axis: axis.unscaled(0.5) * (axis.new > 1),
    "tf_half_pixel_for_nn": lambda axis: axis.unscaled(0.5) + 0.5,
    "half_pixel_symmetric": lambda axis: (
        axis.unscaled(0.5) + axis.old / 2 * (1 - axis.new / axis.exact)
    ),
    "align_corners": lambda axis: np.arange(axis.new) * (axis.old - 1) / max(axis.new - 1, 1),
}
ROUNDINGS: dict[str, Callable[[Array], Array]] = {
    "floor": np.floor,
    "ceil": np.ceil,
    "round_prefer_floor": lambda positions: np.ceil(positions - 0.5),
    "round_prefer_ceil": lambda positions: np.floor(positions + 0.5),
}
NNAPI_VARIANTS: list[tuple[str, str, dict[str, Any]]] = [
    ("asymmetric", "floor", {}),
    ("half_pixel", "round_prefer_ceil", {"half_pixel_centers": True}),
    ("align_corners", "round_prefer_ceil", {"align_corners": True}),
]
"""NNAPI's resizes as ONNX's coordinate mode and rounding, with the flags that select each."""
RESIZE_WITH_ROI = 11


def _places(axis: Axis, transformation: str, rounding: str | None) -> Array:
    positions = POSITIONS[transformation](axis).round(9)  # Noise must not decide a tie.
    return np.clip(ROUNDINGS[rounding](positions) if rounding else positions, 0, axis.old - 1)


def _axes(x: Value, scales: Any, sizes: Value | None, chosen: list[int], policy: str) -> list[Axis]:
    olds = np.array([x.shape[axis] for axis in chosen])
    if not (sizes and sizes.size):
        exact = value_of(scales).astype(np.float64) * olds
        news = np.floor(exact)
    elif policy == "stretch":
        exact = news = np.array(integers(sizes))
    else:
        exact = olds * {"not_larger": min, "not_smaller": max}[policy](integers(sizes) / olds)
        news = np.floor(exact + 0.5)
    stated = dict(zip(chosen, map(Axis, olds.tolist(), map(int, news), exact), strict=True))
    return [stated.get(axis, Axis(size, size, size)) for axis, size in enumerate(x.shape)]


@converts("Resize")
def resize(
    g: NodeBuilder,
    x: Value,
    roi: Value | None = None,
    scales: Any = None,
    sizes: Value | None = None,
    *,
    mode: str,
    coordinate_transformation_mode: str = "asymmetric",
    nearest_mode: str = "floor",
    keep_aspect_ratio_policy: str = "stretch",
    axes: list[int] | None = None,
    cubic_coeff_a: float = 0,
    extrapolation_value: float = 0,
    exclude_outside: int = 0,
) -> Value:
    """Converts a Resize. Its last three attributes change nothing in the modes that NNAPI has."""
    transformation = coordinate_transformation_mode
    rounding = nearest_mode if mode == "nearest" else None
    if mode not in ("nearest", "linear", "bilinear") or transformation not in POSITIONS:
        raise UnsupportedError(f"NNAPI has no {mode} resize with {transformation} coordinates")
    scales = roi if g.version < RESIZE_WITH_ROI and scales is None else scales
    chosen = list(map(x.axis, axes or range(x.rank)))
    every = _axes(x, scales, sizes, chosen, keep_aspect_ratio_policy)
    check_size(x, [axis.new for axis in every])
    if g.version < RESIZE_WITH_ROI and rounding and any(it.exact < it.old for it in every):
        raise UnsupportedError("before opset 11, ONNX doesn't say which cell is the nearest")
    places = [_places(axis, transformation, rounding) for axis in every]
    if x.rank == 4 and all(np.array_equal(places[a], np.arange(x.shape[a])) for a in (0, 1)):
        image = [Axis(old, new, new) for old, new, _ in every[2:]]
        variants = NNAPI_VARIANTS[:1] if rounding and g.feature_level < 4 else NNAPI_VARIANTS
        for variant, its_rounding, flags in variants:
            theirs = [_places(axis, variant, rounding and its_rounding) for axis in image]
            if np.allclose(np.concatenate(theirs), np.concatenate(places[2:]), rtol=0, atol=1e-8):
                name = "RESIZE_NEAREST_NEIGHBOR" if rounding else "RESIZE_BILINEAR"
                size = {"height": image[0].new, "width": image[1].new}
                return on_image(g, name, x, size=size, **flags)
    if not rounding:
        raise UnsupportedError(
            f"RESIZE_BILINEAR has no {transformation} coordinates for these axes and scales"
        )
    for axis, cells in enumerate(places):
        x = take(g, x, axis, cells.astype(np.int64))
    return x


@converts("Upsample")
def upsample(g: NodeBuilder, x: Value, scales: Any, *, mode: str) -> Value:
    return resize(g, x, None, scales, mode=mode)
