"""Implements the test runtime for one calling process: its handles, devices and constructors."""

import itertools
import json

from tests.phone.compilations import Burst, Compilation
from tests.phone.config import ANDROID_CPU
from tests.phone.devices import Device, feature_level
from tests.phone.executions import Event, Execution
from tests.phone.mishaps import SUPPORT_QUERY
from tests.phone.objects import Memory, ModelBuilder
from tests.phone.rules import RefusalError, demand, require

# Each function's parameters: an object by its initial (S is shared memory, V an event), `i` a
# 32-bit integer, `b` a bool, `p` a pointer or a size. Runtime's method of that name serves it,
# or else the first parameter's.
PARAMETERS = {
    "_getDevice": "ip",
    "_getDeviceCount": "p",
    "_getRuntimeFeatureLevel": "",
    "Device_getFeatureLevel": "Dp",
    "Device_getName": "Dp",
    "Device_getType": "Dp",
    "Device_getVersion": "Dp",
    "Device_wait": "D",
    "Memory_createFromFd": "piipp",
    "Memory_free": "S",
    "Model_addOperand": "Mp",
    "Model_addOperation": "Miipip",
    "Model_create": "p",
    "Model_finish": "M",
    "Model_free": "M",
    "Model_getSupportedOperationsForDevices": "Mpip",
    "Model_identifyInputsAndOutputs": "Mipip",
    "Model_relaxComputationFloat32toFloat16": "Mb",
    "Model_setOperandSymmPerChannelQuantParams": "Mip",
    "Model_setOperandValue": "Mipp",
    "Model_setOperandValueFromMemory": "MiSpp",
    "Model_setOperandValueFromModel": "MiM",
    "Compilation_create": "Mp",
    "Compilation_createForDevices": "Mpip",
    "Compilation_finish": "C",
    "Compilation_free": "C",
    "Compilation_setCaching": "Cpp",
    "Compilation_setPreference": "Ci",
    "Burst_create": "Cp",
    "Burst_free": "B",
    "Execution_burstCompute": "EB",
    "Execution_compute": "E",
    "Execution_create": "Cp",
    "Execution_free": "E",
    "Execution_getDuration": "Eip",
    "Execution_getOutputOperandDimensions": "Eip",
    "Execution_getOutputOperandRank": "Eip",
    "Execution_setInput": "Eippp",
    "Execution_setInputFromMemory": "EipSpp",
    "Execution_setMeasureTiming": "Eb",
    "Execution_setOutput": "Eippp",
    "Execution_setOutputFromMemory": "EipSpp",
    "Execution_setReusable": "Eb",
    "Execution_startCompute": "Ep",
    "Execution_startComputeWithDependencies": "Epipp",
    "Event_free": "V",
    "Event_wait": "V",
}
_CLASSES = {
    "D": Device,
    "S": Memory,
    "M": ModelBuilder,
    "C": Compilation,
    "B": Burst,
    "E": Execution,
    "V": Event,
}


class Runtime:
    def __init__(self, caller, config, journal, mishaps):
        self._mishaps = mishaps
        self.caller, self._config, self._journal = caller, config, journal
        self._handles = itertools.count(1)
        self._objects = {}
        self._cached_models = {}  # By token.
        self._devices = [
            self._adopt(Device(caller, config, mishaps, name, index))
            for index, name in enumerate(config.devices)
        ]
        self.operations = []  # Those of the model last built, until it is freed.
        self.executed = set()  # Those that this process has executed.
        self.is_on_cpu = False
        self.mode = ""  # That of the execution under way.
        self._actions = []  # What is planted in the call under way.

    def call(self, function, words):
        kinds = PARAMETERS[function]
        arguments = [self._argument(kind, word) for kind, word in zip(kinds, words, strict=False)]
        if function == "Execution_compute":
            return self.Execution_compute(*arguments)
        if function == SUPPORT_QUERY:
            self.is_on_cpu = self._pinned(*arguments[1:3]).is_cpu
        with self._mishaps.around(function, self) as self._actions:
            return self._dispatch(function, words, arguments)

    def _dispatch(self, function, words, arguments):
        method = function.partition("_")[2]
        if method == "free":
            return self._free(words[0])
        if hasattr(self, function):
            return getattr(self, function)(*arguments)
        return getattr(arguments[0], method)(*arguments[1:])

    def _getRuntimeFeatureLevel(self):
        return feature_level(self._config.api_level)

    def _getDeviceCount(self, address):
        self.caller.pack("I", address, len(self._devices))

    def _getDevice(self, index, address):
        require(index < len(self._devices), "no such device")
        self.caller.pack("P", address, self._devices[index])

    def Memory_createFromFd(self, size, _protection, fd, offset, address):
        path = self.caller.descriptor(fd)
        # As a phone's SELinux policy has it.
        is_allowed = "ashmem" in path.readlink().name or not self._config.ashmem_libraries
        require(is_allowed, "a driver may use ashmem, but not a shell's memfd", "UNMAPPABLE")
        self._give(address, Memory(path, size, offset))

    def Model_create(self, address):
        self._give(address, ModelBuilder(self.caller, is_checked=self._config.api_level > 27))

    def Model_setOperandValue(self, builder, index, address, size):
        can_omit = self._config.api_level > 27
        require(address or can_omit, "Android 8.1 takes no NULL value", "UNEXPECTED_NULL")
        builder.setOperandValue(index, address, size)

    def Model_finish(self, builder):
        builder.finish()
        self.operations = builder.model.operation_names

    def Model_getSupportedOperationsForDevices(self, builder, devices, count, address):
        supported = self._pinned(devices, count).supports(builder.finished())
        self.caller.pack(f"{len(supported)}?", address, *supported)

    def Compilation_create(self, builder, address):
        """Compiles unpinned, so Android's CPU answers and hides what the accelerator gets wrong."""
        cpu = Device(self.caller, self._config, self._mishaps, ANDROID_CPU, 0)
        self.is_on_cpu = True
        self._give(address, Compilation(self.caller, builder, cpu, is_pinned=False))

    def Compilation_createForDevices(self, builder, devices, count, address):
        device = self._pinned(devices, count)
        self._give(address, Compilation(self.caller, builder, device, is_pinned=True))

    def Compilation_finish(self, compilation):
        compilation.finish(self._actions, self._cached_models)

    def Burst_create(self, compilation, address):
        self._give(address, Burst(compilation))

    def Execution_create(self, compilation, address):
        self._give(address, Execution(self.caller, compilation))

    def Execution_compute(self, execution):
        execution.start()
        self._execute(execution, "sync")

    def Execution_burstCompute(self, execution, burst):
        require(burst.needs == [execution.compilation], "the burst is another compilation's")
        execution.start()
        self._execute(execution, "burst")

    def Execution_startCompute(self, execution, address):
        execution.start()
        self._give(address, Event(execution, "async"))

    def Execution_startComputeWithDependencies(self, execution, events, count, _duration, address):
        require(events or not count, "the dependencies are NULL", "UNEXPECTED_NULL")
        handles = self.caller.unpack(f"{count}P", events)
        dependencies = [self._argument("V", handle) for handle in handles]
        execution.start()
        require(not execution.has_open_outputs, "a fenced execution needs its outputs' shapes")
        self._give(address, Event(execution, "fenced", dependencies))

    def Event_wait(self, event):
        if not event.is_done:
            event.is_done = True
            try:
                for dependency in event.dependencies:
                    self.Event_wait(dependency)
                self._execute(event.execution, event.call, len(event.dependencies))
            except RefusalError as refusal:
                event.refusal = refusal
        if event.refusal and self._config.api_level > 27:  # Android 8.1 drops the result.
            raise event.refusal

    def _execute(self, execution, call, dependencies=0):
        self.mode = execution.mode(call)
        entry = {
            "device": execution.device.name,
            "operations": self.operations,
            "mode": self.mode,
            "preference": execution.compilation.preference,
            "dependencies": dependencies,
            "process": self.caller.pid,
            "objects": len(self._objects),
        }
        with self._journal.open("a") as journal:
            print(json.dumps(entry | self.caller.resources()), file=journal)
        with self._mishaps.around("Execution_compute", self) as actions:
            require(execution.device.is_alive, "the service is dead", "DEAD_OBJECT")
            self.executed.update(self.operations)
            execution.compute(actions)

    def _pinned(self, devices, count):
        demand(count == 1, "with several devices, another could answer for the one under test")
        return self._argument("D", *self.caller.unpack("P", devices))

    def _argument(self, kind, word):
        if kind in _CLASSES:
            require(word, "a NULL object", "UNEXPECTED_NULL")
            demand(isinstance(self._objects.get(word), _CLASSES[kind]), "a freed or wrong object")
            return self._objects[word]
        return {"i": word & 0xFFFFFFFF, "b": bool(word & 0xFF), "p": word}[kind]

    def _adopt(self, thing):
        handle = next(self._handles)
        self._objects[handle] = thing
        return handle

    def _give(self, address, thing):
        self.caller.pack("P", address, self._adopt(thing))

    def _free(self, handle):
        thing = self._objects.pop(handle)
        demand(not isinstance(thing, Event) or thing.is_done, "an event was never waited for")
        in_use = any(thing is needed for other in self._objects.values() for needed in other.needs)
        demand(not in_use, "an object was freed before one that needs it")
        if isinstance(thing, ModelBuilder):
            self.operations, self.mode = [], ""
