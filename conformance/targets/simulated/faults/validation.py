"""Defines faults that make a driver run an invalid model, which it should refuse."""

from conformance.ops.convolution import Convolution
from conformance.ops.framework.params import Activation, Axis, Pair
from conformance.ops.framework.slots import Output
from conformance.ops.lookup import EmbeddingLookup
from conformance.ops.matrix import FullyConnected
from conformance.targets.simulated.faults.fault import ValidationFault

FAULTS = (
    ValidationFault(
        "accepts_any_activation",
        "An unknown activation code is taken for none.",
        lambda slot: isinstance(slot, Activation),
    ),
    ValidationFault(
        "accepts_any_axis",
        "An axis out of range wraps around.",
        lambda slot: isinstance(slot, Axis),
    ),
    ValidationFault(
        "accepts_any_bias",
        "A bias's size, type and scale aren't checked.",
        lambda slot: slot in (Convolution.bias, FullyConnected.bias),
    ),
    ValidationFault(
        "accepts_any_output",
        "An output's shape, type and quantization aren't checked.",
        lambda slot: isinstance(slot, Output),
    ),
    ValidationFault(
        "accepts_any_stride",
        "A stride, filter size or dilation of 0 or less isn't refused.",
        lambda slot: isinstance(slot, Pair),
    ),
    ValidationFault(
        "accepts_lookup_out_of_bounds",
        "EMBEDDING_LOOKUP reads past its table, where it must fail.",
        lambda slot: slot is EmbeddingLookup.lookups,
    ),
)
