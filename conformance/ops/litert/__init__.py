"""Defines the operations that only LiteRT has, from the definitions in its `tfl_ops.td`.

Each has its builtin's name. As NNAPI's do, each takes float16 wherever it takes float32.
"""
