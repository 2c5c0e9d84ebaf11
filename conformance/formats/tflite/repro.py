"""Writes a LiteRT failure as a .tflite file, its data, and a Python script that shows it.

The script needs only numpy and ai_edge_litert, so that LiteRT's developers can run it.
"""

import io
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from conformance.cases import Case
from conformance.formats.c_program.checks import (
    AllowedValues,
    allowed_on_other_inputs,
    expected_outputs,
    has_ties,
)
from conformance.formats.errors import FormatError
from conformance.formats.output import atomic_write
from conformance.formats.tflite.from_model.exporter import export_model
from conformance.judge import statistics
from conformance.model import Array

COMMENT_WIDTH = 98

START = """\
# It needs: pip install numpy ai-edge-litert
# It exits with 0 if every output is right. The .npz file holds the inputs, the expected outputs,
# and the least and greatest right value of each element, which are NaN where any value is right.
import faulthandler
import sys
from pathlib import Path

import numpy as np
"""

ON_CPU = """\
from ai_edge_litert.interpreter import Interpreter, OpResolverType


def load(path):
    model = Interpreter(path, num_threads=1, experimental_op_resolver_type=OpResolverType.{})
    model.allocate_tensors()
    return model
"""

RUN_INTERPRETER = """

def run(model, inputs):
    for tensor, value in zip(model.get_input_details(), inputs):
        model.set_tensor(tensor["index"], value)
    model.invoke()
    return [model.get_tensor(tensor["index"]) for tensor in model.get_output_details()]
"""

ON_DELEGATE = """\
from ai_edge_litert.interpreter import Interpreter, OpResolverType, load_delegate


def load(path):
    # The back end that failed isn't part of ai-edge-litert. Name its delegate plugin, as in
    #   python SCRIPT LIBRARY.so KEY=VALUE...
    # Without one, this runs LiteRT's own kernels.
    options = dict(each.split("=", 1) for each in sys.argv[2:])
    model = Interpreter(
        path,
        experimental_delegates=[load_delegate(library, options) for library in sys.argv[1:2]],
        experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    )
    model.allocate_tensors()
    return model
"""

ON_GPU = """\
import ai_edge_litert
from ai_edge_litert.compiled_model import CompiledModel
from ai_edge_litert.environment import Environment
from ai_edge_litert.hardware_accelerator import HardwareAccelerator
from ai_edge_litert.options import GpuOptions, Options

environment = Environment.create(runtime_path=ai_edge_litert.__path__[0])


def load(path):
    options = Options(HardwareAccelerator.GPU, gpu_options=GpuOptions(enforce_f32={}))
    return CompiledModel.from_file(path, environment=environment, options=options)


def run(model, inputs):
    sources, results = model.create_input_buffers(0), model.create_output_buffers(0)
    for buffer, value in zip(sources, inputs):
        buffer.write(value)
    model.run_by_index(0, sources, results)
    kinds = [buffer.get_tensor_details() for buffer in results]
    return [
        buffer.read(int(np.prod(kind["shape"])), kind["dtype"]).reshape(kind["shape"])
        for buffer, kind in zip(results, kinds)
    ]
"""

BACK_ENDS = {
    "reference": ON_CPU.format("BUILTIN_REF") + RUN_INTERPRETER,
    "cpu": ON_CPU.format("BUILTIN_WITHOUT_DEFAULT_DELEGATES") + RUN_INTERPRETER,
    "xnnpack": ON_CPU.format("BUILTIN") + RUN_INTERPRETER,
    "gpu": ON_GPU.format(True),
    "gpu-float16": ON_GPU.format(False),
}

ELEMENTS = """

def check(name, actual):
    expected, low, high = (data[f"{name}_{part}"] for part in ("expected", "low", "high"))
    if actual.shape != expected.shape:
        sys.exit(f"{name}: expected shape {expected.shape}, got {actual.shape}")
    right = (actual == expected) | ((low <= actual) & (actual <= high) & (low < high))
    right |= np.isnan(low) | np.isnan(high) | (np.isnan(actual) & np.isnan(expected))
    for at in map(tuple, np.argwhere(~right)[:20].tolist()):
        print(f"{name}{list(at)}: expected {expected[at]}, got {actual[at]}")
    if not right.all():
        sys.exit(f"{name}: {np.sum(~right)} of {right.size} wrong")
"""

PRECISION = """\
    if f"{name}_units" in data:  # A unit is the error that rounding gives a sum.
        errors = (actual - expected.astype(float)) / data[f"{name}_units"]
        if (variance := np.nanmean(errors**2)) > (limit := data[f"{name}_variance"]):
            sys.exit(f"{name}: imprecise: the mean squared error is {variance:.3g} > {limit:.3g}")
"""

ROUNDING = f"""\
    for unrounded in data.get(f"{{name}}_unrounded", ()):  # The results on one side of zero
        errors = (actual - unrounded)[~np.isnan(unrounded)]
        bias = errors.mean()
        far_share = np.mean(errors * np.sign(bias) > {statistics.BEYOND_DOUBLE_ROUNDING})
        if abs(bias) > {statistics.LARGEST_BIAS} and far_share > {statistics.LEAST_FAR_SHARE}:
            sys.exit(f"{{name}}: results are {{bias:+.2f}} steps off on average: not rounded")
"""

END = """

faulthandler.dump_traceback_later(60, exit=True)  # A hang is a failure too.
data = dict(np.load(Path(__file__).with_suffix(".npz")))
model = load(str(Path(__file__).with_suffix(".tflite")))
for prefix in {prefixes}:
    outputs = run(model, [data[f"{{prefix}}input{{i}}"] for i in range({inputs})])
    for i in {outputs}:
        check(f"{{prefix}}output{{i}}", outputs[i])
print("Every output is right.")
"""


def write_litert_repro(
    case: Case,
    folder: Path,
    stem: str,
    back_end: str,
    header: Sequence[str],
    other_inputs: Sequence[Array | None] | None = None,
) -> list[Path]:
    """Writes STEM.tflite, STEM.npz and STEM.py, with `header` as the script's first comment.

    With `other_inputs`, the script also executes those, and then the case's own again. Raises
    FormatError if TFLite can't express the case, or if no script could judge it fairly.
    """
    if case.expect_error:
        raise FormatError("it is a model that NNAPI must refuse, which means nothing in TFLite")
    exported, allowed = export_model(case.model, case.inputs), expected_outputs(case).allowed
    executions = {"": (list(case.inputs), allowed)}
    if other_inputs and not exported.file.is_stateful:
        executions["other_"] = list(other_inputs), allowed_on_other_inputs(case, other_inputs)
    data: dict[str, Array] = {}
    for prefix, (inputs, outputs) in executions.items():
        data |= {f"{prefix}input{n}": np.asarray(inputs[i]) for n, i in enumerate(exported.inputs)}
        for output in outputs:
            parts = dict(_limits(output)) | ({} if prefix else dict(_statistics(output)))
            data |= {f"{prefix}output{output.position}_{k}": v for k, v in parts.items()}
    content, relaxed = exported.file.content, case.model.relaxed
    return write_file_repro(content, data, folder, stem, back_end, header, relaxed=relaxed)


def write_file_repro(
    content: bytes,
    data: Mapping[str, Array],
    folder: Path,
    stem: str,
    back_end: str,
    header: Sequence[str],
    *,
    relaxed: bool,
) -> list[Path]:
    """Writes the same for a file. `data` has input0, output0_expected, _low, _high and so on."""
    back_end = back_end.removeprefix("litert-")  # A device's accelerators are named so.
    back_end = "gpu-float16" if back_end == "gpu" and relaxed else back_end
    runner = BACK_ENDS.get(back_end, ON_DELEGATE + RUN_INTERPRETER)
    arrays = io.BytesIO()
    np.savez_compressed(arrays, allow_pickle=False, **data)
    script = _comment(header) + START + runner + _checks(data)
    files = {f"{stem}.tflite": content, f"{stem}.npz": arrays.getvalue()}
    files[f"{stem}.py"] = script.encode()
    folder.mkdir(parents=True, exist_ok=True)
    with atomic_write(folder / f"{stem}.py", folder, force=True) as temporary:
        for name, written in files.items():
            temporary.with_name(name).write_bytes(written)
    return [folder / name for name in files]


def _limits(output: AllowedValues) -> Iterator[tuple[str, Array]]:
    low, high, bounds = output.low, output.high, output.bounds
    if output.samples or (bounds and (bounds.shuffle or (bounds.picks and has_ties(bounds.picks)))):
        low = high = np.full(low.shape, np.nan)  # No range describes the right answers.
    elif bounds and bounds.picks:
        low = high = output.expected.astype(np.float64)
    yield from {"expected": output.expected, "low": low, "high": high}.items()


def _statistics(output: AllowedValues) -> Iterator[tuple[str, Array]]:
    bounds = output.bounds
    if not (bounds and output.expected.size):
        return
    with np.errstate(all="ignore"):
        if (errors := bounds.dot_errors) and output.operand.type.is_float:
            used = statistics.usable_sums(output.expected, errors, ~bounds.is_unspecified)
            if used.any():
                yield "units", np.where(used, errors.units, np.nan)
                yield "variance", np.array(statistics.largest_variance(errors))
        elif (unrounded := bounds.unrounded) is not None:
            sides = statistics.usable_roundings(unrounded, output.operand)
            if chosen := [np.where(used, unrounded, np.nan) for _, used in sides]:
                yield "unrounded", np.array(chosen)


def _checks(data: Mapping[str, Array]) -> str:
    def has(ending: str) -> bool:
        return any(name.endswith(ending) for name in data)

    outputs = [name for name in data if name.startswith("output") and name.endswith("_expected")]
    end = END.format(
        prefixes=["", "other_", ""] if any(name.startswith("other_") for name in data) else [""],
        inputs=sum(name.startswith("input") for name in data),
        outputs=[int(name.removeprefix("output").partition("_")[0]) for name in outputs],
    )
    return ELEMENTS + PRECISION * has("_units") + ROUNDING * has("_unrounded") + end


def _comment(lines: Sequence[str]) -> str:
    """Writes untrusted text as a comment, below the two lines that may name a source encoding."""
    plain = ("".join(c if c.isprintable() else " " for c in line) for line in lines)
    wrapped = (part for line in plain for part in textwrap.wrap(line, COMMENT_WIDTH))
    title = '"""Runs a small model on LiteRT, and checks its outputs."""\n\n'
    return title + "".join(f"# {line}\n" for line in wrapped) + "#\n"
