"""Defines faults of recurrent operations."""

import numpy as np

from conformance.ops.recurrent.lstm import BidirectionalLstm, Lstm, UnidirectionalLstm
from conformance.ops.recurrent.lstm_cell import LstmActivation
from conformance.ops.recurrent.quantized_lstm import QuantizedLstm
from conformance.ops.recurrent.rnn import BidirectionalRnn, UnidirectionalRnn
from conformance.ops.recurrent.sequences import Bidirectional, Unidirectional
from conformance.ops.recurrent.svdf import Svdf
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.fault import KernelFault

LSTMS = (Lstm, UnidirectionalLstm, BidirectionalLstm)


FAULTS = (
    KernelFault(
        "lstm_ignores_cell_clip",
        "The cell state is never clipped.",
        LSTMS,
        effects.assumes(cell_clip=0.0),
        when=lambda op: op.cell_clip,
    ),
    KernelFault(
        "lstm_ignores_projection_clip",
        "The projection is never clipped.",
        (*LSTMS, QuantizedLstm),
        effects.assumes(projection_clip=0.0),
        when=lambda op: op.projection_clip,
    ),
    KernelFault(
        "lstm_ignores_projection_bias",
        "The projection's bias is accepted and ignored.",
        (Lstm, UnidirectionalLstm),
        effects.assumes(projection_bias=None),
        when=lambda op: op.projection_bias,
    ),
    KernelFault(
        "lstm_always_tanh",
        "The activation is tanh, whatever was asked for.",
        LSTMS,
        effects.assumes(activation=LstmActivation.TANH),
        when=lambda op: op.activation is not LstmActivation.TANH,
    ),
    KernelFault(
        "cifg_drops_peepholes",
        "Without an input gate, the other gates lose their peepholes.",
        (Lstm, UnidirectionalLstm),
        effects.assumes(cell_to_forget=None, cell_to_output=None),
        when=lambda op: op.cell_to_forget and not op.input_to_input,
    ),
    KernelFault(
        "sequence_ignores_initial_state",
        "A sequence starts from a state of zeros.",
        UnidirectionalRnn,
        effects.misreads_data("state", lambda _, state: np.zeros_like(state)),
    ),
    KernelFault(
        "backward_cell_shares_state",
        "The backward cell starts from the forward cell's state.",
        BidirectionalRnn,
        effects.misreads(bw_state=lambda op: op.fw_state),
        when=lambda op: op.bw_state.shape == op.fw_state.shape,
    ),
    KernelFault(
        "long_sequence_fails",
        "Sequences are unrolled, and one of over 16 steps doesn't compile.",
        (Unidirectional, Bidirectional),
        effects.fails_to_compile,
        when=lambda op: op.input.shape[0 if op.time_major else 1] > 16,
    ),
    KernelFault(
        "svdf_ignores_bias",
        "SVDF's optional bias is accepted and ignored.",
        Svdf,
        effects.assumes(bias=None),
        when=lambda op: op.bias,
    ),
)
