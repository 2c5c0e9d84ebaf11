"""Encodes a job for the shim's LiteRT backends. device/README.md describes the layout."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from conformance.formats.errors import FormatError
from conformance.model import Operand
from conformance.runtimes.base import Stage
from conformance.targets.android.backend import Pieces, buffer_size
from conformance.targets.android.shim.encoding import SharedPart, blob, counted_words, listed, words
from conformance.targets.android.shim.memory import GUARD_BYTES, Pool, Region, executions_of
from conformance.targets.litert_jobs import FileJob
from conformance.targets.protocol import Job, in_role

CLASSIC_API, COMPILED_API = "classic", "compiled"

_TYPES = {"float32": 1, "int32": 2, "uint8": 3, "int64": 4, "bool": 6, "int16": 7, "int8": 9}
_TYPES |= {"float16": 10, "float64": 11, "uint64": 13, "uint32": 16, "uint16": 17}
# The classic GPU delegate's settings are whether precision may be lost, a use and three priorities.
_GPU_FLOAT32, _GPU_FLOAT16 = (0, 0, 1, 0, 0), (1, 0, 2, 0, 0)
_GPU_QUANTIZED = 1
CLASSIC_GPU_APIS = {"OpenCL": 2, "OpenGL": 4}
_COMPILED_GPU_APIS = {"OpenCL": 1, "WebGPU": 2, "OpenGL": 3}
_NPU_IDENTIFIERS = {
    "intelopenvino": "intel_openvino",
    "googletensor": "google_tensor",
    "arm": "Arm",
}
_TOML_VALUE = re.compile(r"""true|false|[+-]?\d+(\.\d+)?|\[.*]|".*"|'.*'""")


class Hardware(IntEnum):
    """device/src/litert/request.h has the same numbers."""

    CPU = 0
    XNNPACK = 1
    GPU = 2
    NPU = 3
    PLUGIN = 4


class Setup(NamedTuple):
    """A Setup says how the shim reaches one accelerator."""

    api: str
    hardware: Hardware
    path: str
    """On the device: the classic delegate's library, or the folder of CompiledModel's."""
    gpu_api: str = ""
    npu_vendor: str = ""
    options: tuple[tuple[str, str], ...] = ()
    reads_toml: bool = True
    """An older CompiledModel would read the text of its options as a struct."""


class Layout:
    """A Layout gives the .tflite file, each of its inputs and each output a pool of its own."""

    def __init__(self, job: Job, exported: FileJob) -> None:
        self._job, self._positions = job, exported.positions
        self.pools: list[Pool] = []
        self.file = self._place(len(exported.file.content), is_guarded=False)
        self.inputs = [self._place(value.nbytes) for value in exported.executions[0]]
        self.outputs = [self._place(buffer_size(buffer)) for buffer in job.outputs]

    def tensors(self) -> Iterator[tuple[str, Region]]:
        main = self._job.model.main
        yield "the .tflite file", self.file
        for position, region in zip(self._positions, self.inputs, strict=True):
            yield in_role("input", main.input_operands[position].name), region
        for operand, region in zip(main.output_operands, self.outputs, strict=True):
            yield in_role("output", operand.name), region

    def _place(self, size: int, *, is_guarded: bool = True) -> Region:
        offset = GUARD_BYTES * is_guarded
        self.pools.append(Pool(len(self.pools), False, is_guarded, used=offset + size))
        return Region(len(self.pools) - 1, offset, size)


def encode_job(
    job: Job, exported: FileJob, setup: Setup, last_stage: Stage = Stage.EXECUTE
) -> Pieces:
    """Returns a job's bytes. Raises FormatError if the C APIs can't pass one of its tensors."""
    main, layout, shared = job.model.main, Layout(job, exported), SharedPart(job.extra_executions)
    for position in exported.positions:
        _type_of(main.input_operands[position])
    shared.add_constant(layout.file, np.frombuffer(exported.file.content, np.uint8))
    for inputs, execution in zip(exported.executions, executions_of(job), strict=True):
        shared.add_run(inputs, execution.outputs)
    options = _options(setup, in_float16=job.model.relaxed)
    precision = _GPU_FLOAT16 if job.model.relaxed else _GPU_FLOAT32
    return [
        *shared.encode(layout.pools, layout.inputs, layout.outputs),
        words(list(Stage).index(last_stage), exported.file.is_stateful, job.as_app, setup.hardware),
        _text(setup.path),
        counted_words([*precision, _GPU_QUANTIZED | CLASSIC_GPU_APIS.get(setup.gpu_api, 0)]),
        listed([_text(key) for key, _ in options]),
        listed([_text(value) for _, value in options]),
        counted_words(list(map(_type_of, main.output_operands))),
    ]


def _options(setup: Setup, *, in_float16: bool) -> list[tuple[str, str]]:
    """Returns a plugin's options, or for CompiledModel some TOML text under each identifier."""
    if setup.api == CLASSIC_API:
        return list(setup.options)
    if not setup.reads_toml:
        return []
    if setup.hardware is Hardware.CPU:  # The identifier differs between releases.
        return [(name, 'kernel_mode = "builtin"') for name in ("cpu_options", "xnnpack")]
    if setup.hardware is Hardware.GPU:
        lines = [f"precision = {1 if in_float16 else 2}"]
        if setup.gpu_api in _COMPILED_GPU_APIS:
            lines.append(f"backend = {_COMPILED_GPU_APIS[setup.gpu_api]}")
        return [("gpu_options", "\n".join(lines))]
    lines = [
        f"{key} = {value}" if _TOML_VALUE.fullmatch(value) else f'{key} = "{value}"'
        for key, value in setup.options
    ]
    identifier = _NPU_IDENTIFIERS.get(setup.npu_vendor, setup.npu_vendor)
    return [(identifier, "\n".join(lines))] if lines else []


def _type_of(operand: Operand) -> int:
    dtype = operand.type.dtype
    if dtype.name not in _TYPES or operand.type.bits != 8 * dtype.itemsize:
        raise FormatError(f"the shim can't pass {operand.name}, a tensor of {operand.type}")
    return _TYPES[dtype.name]


def _text(text: str) -> bytes:
    return blob(text.encode(errors="surrogateescape") + b"\0")
