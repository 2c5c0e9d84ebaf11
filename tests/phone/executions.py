"""Implements the test runtime's executions and events, with NNAPI's rules for each."""

from typing import NamedTuple

from conformance.model import shapes_agree
from tests.phone.driving import drive
from tests.phone.objects import Region, read_type, require_exact_size
from tests.phone.rules import demand, require

_POOL_ALIGNMENT = 64
_UNKNOWN_DURATION = 2**64 - 1
DURATIONS = (1_000_000, 2_000_000)  # On the hardware and in the driver, in nanoseconds.


class Plain(NamedTuple):
    """This is a buffer of the caller's own, which no driver ever sees."""

    address: int
    size: int


class Event:
    """An event does its work only in Event_wait, so a caller that doesn't wait reads poison."""

    def __init__(self, execution, call, dependencies=()):
        self.execution, self.call, self.dependencies = execution, call, dependencies
        self.needs = [execution]
        self.is_done, self.refusal = False, None


class Execution:
    def __init__(self, caller, compilation):
        compilation.require_finished()
        self._caller, self.compilation, self.device = caller, compilation, compilation.device
        self._main = compilation.model.main
        self.needs = [compilation]
        self._inputs, self._outputs = {}, {}  # By index: an operand, and where it lies.
        self._is_started = self._is_reusable = self._is_measured = False
        self._shapes = None  # For each output, its shape and whether its buffer sufficed.

    @property
    def has_open_outputs(self):
        return not all(operand.is_fully_specified for operand, _ in self._outputs.values())

    def mode(self, call):
        """Returns the mode that the driver sees. Android imitates one that is too new for it."""
        places = [place for _, place in (*self._inputs.values(), *self._outputs.values()) if place]
        signs = {
            "burst": call == "burst" and self.device.api_level >= 29,
            "fenced": call == "fenced" and self.device.api_level >= 30,
            "async": call == "async",
            "reusable": self._is_reusable,
            "cached": self.compilation.is_from_cache,
            "pointers": any(isinstance(place, Plain) for place in places),
            "offsets": len({id(place[0]) for place in places}) < len(places),
            "dynamic": self.has_open_outputs,
        }
        return next((mode for mode, is_so in signs.items() if is_so), "sync")

    def setInput(self, index, told, address, size):
        operand = self._unset(self._inputs, self._main.input_operands, index, told)
        require(address or not size, "a NULL buffer has no length", "UNEXPECTED_NULL")
        if address:
            require_exact_size(operand, size)
        self._inputs[index] = operand, _plain(operand, address, size) if address else None

    def setInputFromMemory(self, index, told, memory, offset, size):
        operand = self._unset(self._inputs, self._main.input_operands, index, told)
        require_exact_size(operand, size)
        self._inputs[index] = operand, memory.region(operand, offset, size)
        self.needs.append(memory)

    def setOutput(self, index, told, address, size):
        demand(address and size, "the output is omitted")
        operand = self._unset_output(index, told, size)
        self._outputs[index] = operand, _plain(operand, address, size)

    def setOutputFromMemory(self, index, told, memory, offset, size):
        operand = self._unset_output(index, told, size)
        self._outputs[index] = operand, memory.region(operand, offset, size)
        self.needs.append(memory)

    def setReusable(self, is_reusable):
        self._require_unstarted()
        self._is_reusable = is_reusable

    def setMeasureTiming(self, is_measured):
        require(self.compilation.is_pinned, "timing needs a compilation for one device")
        self._require_unstarted()
        self._is_measured = is_measured

    def start(self):
        if not self._is_reusable:
            self._require_unstarted()
        self._is_started, self._shapes = True, None
        counts = len(self._main.inputs), len(self._main.outputs)
        require((len(self._inputs), len(self._outputs)) == counts, "an argument is not set")

    def compute(self, actions):
        """Plain buffers go through the runtime's own pools, and only their length comes back."""
        inputs, outputs = _in_pools(self._inputs), _in_pools(self._outputs)
        for plain, region in _relocated(self._inputs, inputs):
            region.view[:] = self._caller.read(*plain)
        shapes = drive(self.compilation, inputs, outputs, actions)
        is_absurd = self._is_measured and "absurd_durations" in actions
        require(not is_absurd, "more time on the hardware than in the driver", "OP_FAILED")
        self._shapes = shapes
        require(
            all(fits for _, fits in shapes), "an output is too small", "OUTPUT_INSUFFICIENT_SIZE"
        )
        for plain, region in _relocated(self._outputs, outputs):
            self._caller.write(plain.address, region.view)

    def getOutputOperandRank(self, index, address):
        shape, fits = self._shape(index)
        self._caller.pack("I", address, len(shape))
        require(fits, "the output is too small", "OUTPUT_INSUFFICIENT_SIZE")

    def getOutputOperandDimensions(self, index, address):
        shape, fits = self._shape(index)
        require(shape, "a scalar has no dimensions")
        self._caller.pack(f"{len(shape)}I", address, *shape)
        require(fits, "the output is too small", "OUTPUT_INSUFFICIENT_SIZE")

    def getDuration(self, code, address):
        self._caller.pack("Q", address, _UNKNOWN_DURATION)
        require(self._shapes and self._is_measured, "nothing was measured", "BAD_STATE")
        if self.device.api_level >= 29 and not self.device.is_cpu:
            self._caller.pack("Q", address, DURATIONS[code])

    def _shape(self, index):
        require(self._shapes is not None, "the execution has not completed", "BAD_STATE")
        require(index < len(self._shapes), "no such output")
        return self._shapes[index]

    def _require_unstarted(self):
        require(not self._is_started, "the execution has started", "BAD_STATE")

    def _unset_output(self, index, told, size):
        operand = self._unset(self._outputs, self._main.output_operands, index, told)
        if operand.is_fully_specified:
            require_exact_size(operand, size)
        return operand

    def _unset(self, already_set, operands, index, told):
        """Returns the operand, with the shape that the call's own type gives it."""
        self._require_unstarted()
        require(index < len(operands), "no such input or output")
        require(index not in already_set, "it is set already", "BAD_STATE")
        operand = operands[index]
        if not told:
            return operand
        real = read_type(self._caller, told)
        same = (real.type, real.quantization[:2]) == (operand.type, operand.quantization[:2])
        demand(same, "only the dimensions may differ from the model's")
        require(shapes_agree(operand.shape, real.shape or ()), "the shape is not the model's")
        return operand._replace(shape=real.shape)


def _plain(operand, address, size):
    demand(address % operand.type.dtype.itemsize == 0, "the buffer is not aligned")
    return Plain(address, size)


def _in_pools(arguments):
    """Returns the arguments in order, with all plain buffers moved into one new pool."""
    pool, moved = bytearray(), []
    for _, (operand, place) in sorted(arguments.items()):
        is_plain = isinstance(place, Plain)
        moved.append((operand, Region(pool, len(pool), place.size) if is_plain else place))
        if is_plain:
            pool += bytes(place.size + _POOL_ALIGNMENT - place.size % _POOL_ALIGNMENT)
    return moved


def _relocated(arguments, moved):
    places = ((place, moved[index][1]) for index, (_, place) in arguments.items())
    return [(place, region) for place, region in places if isinstance(place, Plain)]
