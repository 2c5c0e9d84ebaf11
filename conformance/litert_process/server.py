"""Runs models on LiteRT for client.py. It imports nothing of ours, so that it restarts quickly."""

import ctypes
import math
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from numpy.typing import NDArray

Tensors = Sequence[NDArray[Any]]
XNNPACK = OpResolverType.BUILTIN
REPLY_SECONDS = 0.02
"""Timed executions are reported this often, so that each has the client's whole time limit."""


class Loaded(NamedTuple):
    """Loaded is a model that is ready to execute. `execute` returns once the answer is there."""

    write: Callable[[Tensors], None]
    execute: Callable[[], object]
    read: Callable[[], Tensors]


class Stopwatch:
    """A Stopwatch also tells for how long this process was ready to run but had no core."""

    def __init__(self) -> None:
        self._waited, self._started = self._waiting(), time.perf_counter_ns()

    def milliseconds(self) -> tuple[float, float]:
        elapsed, wait = time.perf_counter_ns() - self._started, self._waiting() - self._waited
        return elapsed / 1e6, wait / 1e6 if wait < elapsed else 0  # A longer one lay outside it.

    @staticmethod
    def _waiting() -> int:
        try:
            return int(Path("/proc/self/schedstat").read_bytes().split()[1])
        except OSError:  # Only Linux tells.
            return 0


def on_cpu(resolver: Any, content: bytes, *, as_app: bool = False) -> Loaded:
    interpreter = Interpreter(
        model_content=content, num_threads=1, experimental_op_resolver_type=resolver
    )
    interpreter.allocate_tensors()
    inputs = [tensor["index"] for tensor in interpreter.get_input_details()]
    # CALL_ONCE computes nothing: it gives the variables their first values.
    is_strict = resolver is XNNPACK and not as_app
    if is_strict and (left := {*nodes_on_cpu(interpreter).values()} - {"CALL_ONCE"}):
        raise RuntimeError(f"XNNPACK left {', '.join(sorted(left))} to the CPU")

    def read(output: dict[str, Any]) -> Any:
        if 0 in output["shape"]:  # It may have no buffer, and then can't be fetched.
            return np.empty(output["shape"], output["dtype"])
        return interpreter.get_tensor(output["index"])

    def write(values: Tensors) -> None:
        for index, value in zip(inputs, values, strict=True):
            interpreter.set_tensor(index, value)

    return Loaded(write, interpreter.invoke, lambda: [*map(read, interpreter.get_output_details())])


Prepare = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_void_p), ctypes.c_void_p)
GetExecutionPlan = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
ALLOW_DYNAMIC_TENSORS = 1


class Delegate(ctypes.Structure):
    """A Delegate is the TfLiteDelegate of LiteRT's C API."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("prepare", Prepare),
        ("buffer_functions", ctypes.c_void_p * 3),
        ("flags", ctypes.c_int64),
        ("opaque_builder", ctypes.c_void_p),
    )


def nodes_on_cpu(interpreter: Any) -> dict[int, str]:
    """Returns the name of each node of the main subgraph that no delegate took, by its position.

    Only a delegate may read the execution plan, so this adds one that takes nothing.
    """
    plans: list[list[int]] = []

    def prepare(context: Any, _delegate: int) -> int:
        plan = ctypes.POINTER(ctypes.c_int)()  # It holds its length, and then the positions.
        status = GetExecutionPlan(context[1])(context, ctypes.byref(plan))
        plans.append(plan[1 : 1 + plan[0]])
        return int(status)

    interpreter.observer = Delegate(prepare=Prepare(prepare), flags=ALLOW_DYNAMIC_TENSORS)
    interpreter._interpreter.ModifyGraphWithDelegate(ctypes.addressof(interpreter.observer))
    names = {position: interpreter._get_op_details(position)["op_name"] for position in plans[0]}
    return {position: name for position, name in names.items() if name != "DELEGATE"}


@cache
def gpu_environment() -> Any:
    import ai_edge_litert
    from ai_edge_litert.environment import Environment

    return Environment.create(runtime_path=ai_edge_litert.__path__[0])


def on_gpu(content: bytes, *, in_float32: bool, as_app: bool = False) -> Loaded:
    from ai_edge_litert.compiled_model import CompiledModel
    from ai_edge_litert.hardware_accelerator import HardwareAccelerator
    from ai_edge_litert.options import GpuOptions, Options

    hardware = HardwareAccelerator.GPU | (HardwareAccelerator.CPU if as_app else 0)
    options = Options(hardware, gpu_options=GpuOptions(enforce_f32=in_float32))
    model = CompiledModel.from_buffer(content, environment=gpu_environment(), options=options)
    if not (as_app or model.is_fully_accelerated()):
        raise RuntimeError("the GPU back end left a node to the CPU")
    inputs, outputs = model.create_input_buffers(0), model.create_output_buffers(0)

    def read(buffer: Any) -> Any:
        details = buffer.get_tensor_details()
        dtype, shape = np.dtype(details["dtype"]), details["shape"]
        return buffer.read(math.prod(shape) * dtype.itemsize, np.int8).view(dtype).reshape(shape)

    def write(values: Tensors) -> None:
        for buffer, value in zip(inputs, values, strict=True):
            buffer.write(value.reshape(-1).view(np.int8))  # It takes few types, such as no int16.

    def execute() -> None:
        model.run_by_index(0, inputs, outputs)
        answer[:] = map(read, outputs)  # Only reading waits for the GPU.

    answer: list[NDArray[Any]] = []
    return Loaded(write, execute, answer.copy)


BACK_ENDS: dict[str, Callable[[bytes], Loaded]] = {
    "reference": partial(on_cpu, OpResolverType.BUILTIN_REF),
    "optimized": partial(on_cpu, OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES),
    "xnnpack": partial(on_cpu, XNNPACK),
    "gpu": partial(on_gpu, in_float32=True),
    "gpu-float16": partial(on_gpu, in_float32=False),
    "xnnpack+cpu": partial(on_cpu, XNNPACK, as_app=True),
    "gpu+cpu": partial(on_gpu, in_float32=True, as_app=True),
    "gpu-float16+cpu": partial(on_gpu, in_float32=False, as_app=True),
}


class Session:
    """A Session holds the current model. Each request names one of its methods."""

    def ping(self) -> None:
        pass

    def load(self, back_end: str, content: bytes) -> None:
        vars(self).clear()  # This frees the last model before the next is built.
        self.content = content  # LiteRT doesn't copy it.
        self.model = BACK_ENDS[back_end](content)

    def run(self, values: Tensors) -> Tensors:
        self.model.write(values)
        self.model.execute()
        return self.model.read()

    def hold(self, values: Tensors) -> None:
        """Keeps the inputs for `time`."""
        self.values = values

    def time(self, most: int) -> list[tuple[float, float]]:
        """Executes once or more, and returns the milliseconds of each execution."""
        times: list[tuple[float, float]] = []
        reply_at = time.monotonic() + REPLY_SECONDS
        while not times or (len(times) < most and time.monotonic() < reply_at):
            self.model.write(self.values)
            watch = Stopwatch()
            self.model.execute()
            times.append(watch.milliseconds())
        return times

    def left_by_xnnpack(self, content: bytes, shapes: Sequence[Sequence[int]]) -> list[int]:
        vars(self).clear()
        interpreter = Interpreter(model_content=content, num_threads=1)
        for tensor, shape in zip(interpreter.get_input_details(), shapes, strict=True):
            if list(tensor["shape"]) != list(shape):
                interpreter.resize_tensor_input(tensor["index"], shape)
        interpreter.allocate_tensors()
        return list(nodes_on_cpu(interpreter))


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends this process.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What LiteRT prints goes to the log.
    session = Session()
    while True:
        method, *arguments = pickle.load(sys.stdin.buffer)
        refusal, answer, watch = "", None, Stopwatch()
        try:
            answer = getattr(session, method)(*arguments)
        except Exception as error:
            refusal = str(error) or type(error).__name__
        pickle.dump((refusal, answer, watch.milliseconds()), replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        serve()
