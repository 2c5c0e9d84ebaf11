"""Builds ONNX models and test folders."""

import warnings

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from conformance.reference import Executor


def node(kind, inputs, outputs="y", **attributes):
    """Makes a node. Its tensors' names are separated by spaces, and - is an omitted one."""
    names = ["" if name == "-" else name for name in inputs.split()]
    return helper.make_node(kind, names, outputs.split(), **attributes)


def declared(name, values, shape=None):
    code = helper.np_dtype_to_tensor_dtype(values.dtype)
    return helper.make_tensor_value_info(name, code, shape or values.shape)


def model_of(nodes, inputs, constants=None, outputs="y", opset=21, shapes=None, functions=()):
    graph = helper.make_graph(
        nodes,
        "test",
        [declared(name, values, (shapes or {}).get(name)) for name, values in inputs.items()],
        [onnx.ValueInfoProto(name=name) for name in outputs.split()],
        [numpy_helper.from_array(np.asarray(v), name) for name, v in (constants or {}).items()],
    )
    domains = {"": opset} | {each.domain: 1 for each in nodes if each.domain}
    imports = [helper.make_opsetid(*each) for each in domains.items()]
    return helper.make_model(graph, opset_imports=imports, functions=functions)


def saved(model, folder, name="model.onnx"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(model.SerializeToString())
    return folder / name


def saved_test(model, folder, *data_sets):
    """Writes an ONNX test folder. Each data set is a list of inputs and a list of outputs."""
    saved(model, folder)
    for number, sides in enumerate(data_sets):
        (data_set := folder / f"test_data_set_{number}").mkdir(exist_ok=True)
        for side, values in zip(("input", "output"), sides, strict=True):
            for position, value in enumerate(values):
                (data_set / f"{side}_{position}.pb").write_bytes(
                    _message(value).SerializeToString()
                )
    return folder


def _message(value):
    if isinstance(value, onnx.TensorProto):
        return value
    if isinstance(value, list) or value is None:
        return numpy_helper.from_optional(value)
    return numpy_helper.from_array(np.asarray(value))


def evaluated(model, inputs):
    with warnings.catch_warnings(action="ignore"):
        return ReferenceEvaluator(model).run(None, inputs)


def computed(case):
    return Executor().execute(case.model, case.inputs)


def assert_same(ours, theirs):
    """Compares integers exactly. Above rank 4, NNAPI keeps only the last three dimensions."""
    theirs = np.atleast_1d(theirs)
    assert ours.shape == theirs.shape or (theirs.ndim > 4 and ours.shape[1:] == theirs.shape[-3:])
    if theirs.dtype.kind == "f":
        assert ours.dtype == theirs.dtype
        close = 1e-2 if ours.dtype == np.float16 else 2e-5
        np.testing.assert_allclose(ours.ravel(), theirs.ravel(), rtol=close, atol=close)
    else:
        np.testing.assert_array_equal(ours.ravel(), theirs.ravel())
