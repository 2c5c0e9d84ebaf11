"""Reads an execution's inputs and writes its outputs as a driver does, with any planted fault."""

import numpy as np

from tests.phone.objects import as_array

STRAY_BYTES = 4
_random = np.random.default_rng(0)


def drive(compilation, inputs, outputs, actions):
    """Executes on pairs of an operand and a region. Returns each output's shape and if it fit."""
    if "keeps_inputs" in actions or "keeps_outputs" in actions:
        inputs, outputs = _kept(compilation, inputs, outputs, actions)
    values = [_read(operand, region, actions) if region else None for operand, region in inputs]
    results = compilation.answer(values)
    if "stale" in actions:
        results = compilation.first_answer()
    shapes = [
        _write(operand, region, _spoiled(result, actions), actions)
        for (operand, region), result in zip(outputs, results, strict=True)
    ]
    if "changes_input" in actions:
        view = next(region for _, region in inputs if region).view
        view[0] = not view[0]
    if "changes_constant" in actions:
        compilation.builder.spoil_constants()
    return shapes


def _kept(compilation, inputs, outputs, actions):
    compilation.first_arguments = compilation.first_arguments or (inputs, outputs)
    first_inputs, first_outputs = compilation.first_arguments
    return (first_inputs, outputs) if "keeps_inputs" in actions else (inputs, first_outputs)


def _read(operand, region, actions):
    region = region._replace(offset=0) if "ignores_offset" in actions else region
    return as_array(operand, bytes(region.view))


def _spoiled(result, actions):
    if "wrong" in actions:
        return ~result if result.dtype == bool else (result + 100).astype(result.dtype)
    if "noise" in actions:
        return (result + _random.integers(100, size=result.shape)).astype(result.dtype)
    return result


def _write(operand, region, result, actions):
    data, shape = result.tobytes(), result.shape
    if len(data) > region.size and not {"accepts_small_buffer", "fills_anyway"} & set(actions):
        return shape, False
    if "uses_all_room" in actions:
        region.view[:] = bytes(region.size)
    count = len(data) if "fills_anyway" in actions else min(len(data), region.size)
    if "unwritten" in actions or "half_written" in actions:
        count = result.size // 2 * result.itemsize * ("half_written" in actions)
    _put(region.pool, region.offset, data[:count])
    if "overrun" in actions:
        _put(region.pool, region.offset + region.size, bytes(STRAY_BYTES))
    if "underrun" in actions and region.offset:
        _put(region.pool, region.offset - STRAY_BYTES, bytes(STRAY_BYTES))
    if shape and not operand.is_fully_specified:
        error = ("oversized_shape" in actions) - ("wrong_shape" in actions)
        shape = (*shape[:-1], max(shape[-1] + error, 0))
    return shape, len(data) <= region.size or "accepts_small_buffer" in actions


def _put(pool, offset, data):
    """Writes into a pool, and drops what falls beyond it."""
    room = memoryview(pool)[offset : offset + len(data)]
    room[:] = data[: len(room)]
