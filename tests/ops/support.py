"""Runs one operation through a case file, as a user would write it."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pytest

from conformance import CaseError, load_cases
from conformance.ops import OPERATIONS, InvalidModelError
from conformance.reference import Executor, check_model

TYPES = {"float32": "float32", "float64": "float32", "float16": "float16", "bool": "bool"}


def tensor(value):
    """A tensor's keys: as given, or made from an array or a list. None is an omitted one."""
    if value is None or isinstance(value, dict):
        return value
    array = np.asarray(value)
    return {"type": TYPES.get(array.dtype.name, "int32"), "data": array}


def quantized(data, scale, zero_point=0, type="quant8_asymm"):
    return {"type": type, "data": data, "scale": scale, "zero_point": zero_point}


def load(**keys):
    """The cases of one entry. Arrays may stand for lists."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "test.yaml")
        text = json.dumps({"cases": [{"name": "case", **keys}]}, default=lambda a: a.tolist())
        path.write_text(text)
        return load_cases(path)


def case_of(op, *inputs, outputs=None, **params):
    """Inputs are positional, or one mapping under `roles`. `outputs` lists each output's keys."""
    roles = params.pop("roles", None)
    tensors = roles or {f"x{position}": value for position, value in enumerate(inputs)}
    declared = {name: tensor(value) for name, value in tensors.items() if value is not None}
    results = {f"y{position}": keys for position, keys in enumerate(outputs or ())}
    if roles or all(value is not None for value in inputs):
        keys = {"op": op, "params": params, "by_name": bool(roles)}
    else:
        names = [name if name in declared else None for name in tensors]
        results = results or {"y0": {}}
        operation = {"op": op, "inputs": names, "params": params, "outputs": list(results)}
        keys = {"operations": [operation]}
    (case,) = load(inputs=declared, outputs=results, **keys)
    return case


def compute(op, *inputs, **keys):
    """The only output, or a list of several."""
    case = case_of(op, *inputs, **keys)
    results = Executor().execute(case.model, case.inputs)
    return results[0] if len(results) == 1 else results


def refusal(op, *inputs, **keys):
    """The message for an invalid model, whether loading or computing finds it.

    For an operation that NNAPI has, a model that only NNAPI refuses counts too.
    """
    with pytest.raises((CaseError, InvalidModelError)) as refused:
        case = case_of(op, *inputs, **keys)
        Executor().execute(case.model, case.inputs)
        check_model(case.model, case.inputs, for_nnapi=OPERATIONS[op].code is not None)
    error = refused.value
    return error.mistakes[0].message if isinstance(error, CaseError) else str(error)


def feature_level(op, *inputs, **keys):
    return case_of(op, *inputs, **keys).feature_level


def unspecified(op, *inputs, **keys):
    """Which elements of the only output may hold anything."""
    case, executor = case_of(op, *inputs, **keys), Executor()
    (result,) = executor.execute(case.model, case.inputs)
    nondeterminism = executor.nondeterminism_of(result)
    return np.broadcast_to(
        nondeterminism is not None and nondeterminism.where, result.shape
    ).tolist()
