"""Defines what `check` found of a model on each target. model.json is a list of ModelResults.

A *relative error* is the norm of the difference from the reference, over the norm of the
reference's values. A *band* is the worst such error of the correct simulated drivers. In JSON, an
error without end is the string "Infinity".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from conformance.errors import UsageError
from conformance.judge import Verdict

MODEL_FILE = "model.json"


class ModelVerdict(StrEnum):
    """A ModelVerdict answers whether a model is right on a target. An earlier one outranks."""

    DRIVER_FAULT = "driver_fault"
    PRECISION = "precision"
    NOT_CHECKED = "not_checked"
    RIGHT = "right"


@dataclass(frozen=True)
class OutputResult:
    """An OutputResult compares one of the model's outputs with the reference's, in real numbers.

    Where the model was called several times, it is of the `call` with the worst error.
    """

    name: str
    signature: str
    call: str
    shape: tuple[int, ...]
    largest_error: float
    relative_error: float
    cosine: float | None
    """The cosine similarity, unless either side is all zeros or the target's isn't finite."""
    non_finite: int
    """The number of NaNs and infinities where the reference has none."""
    band_largest_error: float
    band: float
    is_near: bool
    """Whether the error is of the size that correct implementations have."""
    top_1: bool | None = None
    """For scores, whether the highest is the reference's."""
    top_k: tuple[int, int] | None = None
    """For scores, how many of the k highest are among the reference's, and k."""


@dataclass(frozen=True)
class LayerResult:
    """A LayerResult describes one layer, in the call or the loop's turn in which it did worst."""

    number: str
    operation: str
    name: str
    short_name: str
    signature: str
    is_on_target: bool
    verdict: Verdict
    """A layer that is wrong only together with others has the verdict of that segment."""
    result: str
    """The id of the result that gave the verdict."""
    message: str = ""
    """Says what is wrong, or why the layer stays on the CPU or wasn't checked."""
    value_range: tuple[float, float] | None = None
    """The least and the greatest finite value of the reference's results."""
    error: float | None = None
    """The relative error at this point of the model, with all that earlier layers have added."""
    band: float | None = None
    own_error: float | None = None
    """The relative error that the layer adds by itself."""

    @property
    def title(self) -> str:
        return f"#{self.number} {self.operation} {self.short_name}".rstrip()


@dataclass(frozen=True)
class RangeProblem:
    """A RangeProblem is a layer with values that float16 can't hold."""

    layer: str
    kind: str
    """It is "overflow" or "underflow"."""
    peak: float
    """The greatest magnitude in the tensor that doesn't fit."""
    message: str


@dataclass(frozen=True)
class Float16Diagnosis:
    """A Float16Diagnosis says what float16 does to a model, as computed on the host.

    It names layers by their `name`. The errors are the relative ones of the worst output.
    """

    signature: str
    problems: tuple[RangeProblem, ...]
    error: float
    breaks_model: bool
    first_layer: str | None = None
    """The first layer at which it breaks the model."""
    keep_in_float32: tuple[str, ...] = ()
    restored_error: float | None = None
    """The error of a run with those layers in float32, if some were found that restore it."""


@dataclass(frozen=True)
class CpuReason:
    """A CpuReason has the names of the layers that stay on the CPU for one reason."""

    reason: str
    layers: tuple[str, ...]
    partitions_without: int = 0
    """The number of partitions that there would be if the target took these layers too."""


@dataclass(frozen=True)
class Latency:
    """A Latency holds the medians of several executions after warming up, in milliseconds."""

    on_target: float | None
    on_cpu: float | None
    note: str = ""
    cpu: str = ""
    """The accelerator that stands for the CPU, such as litert-xnnpack."""


@dataclass(frozen=True)
class Fallback:
    """A Fallback says how one signature is split between the target and the CPU."""

    signature: str
    partitions: tuple[tuple[str, ...], ...]
    """The names of the layers in each part that the target compiles."""
    reasons: tuple[CpuReason, ...] = ()
    latency: Latency | None = None


@dataclass(frozen=True)
class ModelResult:
    """A ModelResult is the verdict on one target, with all that led to it."""

    target: str
    verdict: ModelVerdict
    message: str
    """One or two sentences that give the reason for the verdict."""
    first_wrong_layer: str | None = None
    """The `name` of the first layer that the driver, or the precision, gets wrong."""
    outputs: tuple[OutputResult, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences that qualify the verdict, such as that random inputs were weak evidence."""
    float16: Float16Diagnosis | None = None
    fallbacks: tuple[Fallback, ...] = ()
    layers: tuple[LayerResult, ...] = ()
    inputs: tuple[str, ...] = ()
    """Sentences on where the model's inputs and state came from."""

    @property
    def takes_nothing(self) -> bool:
        """Whether every layer stays on the CPU, so that the target has no part in the model."""
        on_cpu = Verdict.SKIPPED, Verdict.UNSUPPORTED
        is_idle = bool(self.layers) and all(each.verdict in on_cpu for each in self.layers)
        return is_idle and self.verdict is ModelVerdict.NOT_CHECKED

    def layer(self, name: str | None) -> LayerResult | None:
        """Finds a layer. Where signatures share a name, one that fails is preferred."""
        named = (each for each in self.layers if each.name == name)
        return max(named, key=lambda each: each.verdict.fails, default=None)


def _adapter() -> TypeAdapter[list[ModelResult]]:
    return TypeAdapter(list[ModelResult], config=ConfigDict(ser_json_inf_nan="strings"))


def model_json(results: Sequence[ModelResult]) -> bytes:
    return _adapter().dump_json(list(results), indent=2) + b"\n"


def read_model_results(folder: Path) -> list[ModelResult]:
    """Reads a run folder's model.json. Only `check` writes one, and older releases didn't."""
    path = folder / MODEL_FILE
    try:
        return _adapter().validate_json(path.read_text("utf-8-sig")) if path.exists() else []
    except ValueError:
        raise UsageError(f"{path} is damaged; restore it from a copy, or check again") from None
