"""Defines RNN, SVDF and LSTM, over one step or a sequence, in floats or quantized."""
