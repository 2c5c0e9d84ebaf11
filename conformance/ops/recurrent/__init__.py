"""Defines RNN, SVDF and LSTM, over one step or a sequence, in floats or quantized."""

from conformance.ops.recurrent import lstm, quantized_lstm, rnn, svdf

__all__ = ["lstm", "quantized_lstm", "rnn", "svdf"]
