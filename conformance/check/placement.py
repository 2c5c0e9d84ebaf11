"""Decides which of a model's layers are sent to a target, and why each other one is not."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from conformance.formats.errors import FormatError
from conformance.formats.network import Layer, Network
from conformance.judge import Verdict
from conformance.limits import LimitError
from conformance.ops import InvalidModelError

LEFT_IN_MODEL = "given the whole model, the back end leaves this node to the CPU"


class Placement(NamedTuple):
    """A Placement has a verdict and a reason for each layer that is `unsent`, by its position.

    The target has said that it takes the layers in `taken` as part of the whole model. Or
    `refusal` says why it couldn't load that.
    """

    network: Network
    unsent: Mapping[int, tuple[Verdict, str]]
    taken: Collection[int] = ()
    refusal: str = ""


def on_nnapi(network: Network) -> Placement:
    """Keeps back the layers that NNAPI, or the delegate in front of it, doesn't take."""
    unsent = {
        at: (
            Verdict.SKIPPED if layer.is_reached else Verdict.NOT_RUN,
            layer.unsupported_reason or layer.not_delegated_reason,
        )
        for at, layer in enumerate(network.layers)
        if not layer.graph or layer.not_delegated_reason
    }
    return Placement(network, unsent)


def on_litert(network: Network, left: Collection[int] | None) -> Placement:
    """Sends every layer that can be sent. Only the back end says that one stays on the CPU.

    `left` has the file's nodes that it leaves there, if it tells that for a whole model. It doesn't
    tell it for the parts of a composite.
    """

    def is_left(layer: Layer) -> bool:
        return layer.position in (left or ()) and not layer.is_inner

    layers = [layer for layer in network.layers if is_left(layer) or not layer.is_setup]
    unsent = {}
    for at, layer in enumerate(layers):
        if is_left(layer):
            unsent[at] = Verdict.UNSUPPORTED, LEFT_IN_MODEL
        elif reason := _why_not_on_litert(network, layer):
            unsent[at] = Verdict.NOT_RUN, reason
    placed = [] if left is None else enumerate(layers)
    taken = {at for at, layer in placed if not (layer.is_inner or is_left(layer))}
    return Placement(replace(network, layers=layers), unsent, taken)


def _why_not_on_litert(network: Network, layer: Layer) -> str:
    from conformance.formats.tflite import model_bytes  # It needs an extra.

    if not layer.graph:
        return "" if layer.own_node else layer.unsupported_reason
    try:
        model_bytes(network.case("layer", layer.graph))
    except FormatError as error:
        return f"it can't be converted to TFLite: {error}"
    except (InvalidModelError, LimitError):
        pass  # The layer is reported as not run, with that error, when its turn comes.
    return ""
