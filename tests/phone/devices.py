"""Implements the test runtime's devices: an accelerator, and Android's own CPU."""

from conformance.targets.simulated import SimulatedTarget
from tests.phone.config import ANDROID_CPU

_TYPE_CPU, _TYPE_ACCELERATOR = 2, 4
_DEVELOPMENT_API_LEVEL = 10000  # What nnapi-reference gives on Android 10 and 11.
_FEATURE_LEVEL_8 = 1000008


def feature_level(api_level):
    return api_level if api_level <= 31 else _FEATURE_LEVEL_8


class Device:
    """A Device's `api_level` is that of the Android for which its driver was written."""

    needs = ()

    def __init__(self, caller, config, mishaps, name, index):
        self._caller, self._mishaps, self._index, self.name = caller, mishaps, index, name
        self.is_cpu = name == ANDROID_CPU
        self.api_level = config.api_level
        if config.driver_api_level and not self.is_cpu:
            self.api_level = config.driver_api_level
        self.caches = config.caches and not self.is_cpu and self.api_level >= 29
        self._declines = () if self.is_cpu else config.declines
        self.driver = SimulatedTarget() if self.is_cpu else SimulatedTarget(config.driver)
        self.is_correct = self.is_cpu or config.driver == type(config).driver

    @property
    def is_alive(self):
        return self.is_cpu or not self._mishaps.service_is_down

    def supports(self, model):
        is_static = all(output.is_fully_specified for output in model.main.output_operands)
        can_try = self.is_alive and (is_static or self.api_level >= 29)
        return [can_try and name not in self._declines for name, *_ in model.main.operations]

    def wait(self):
        if not self.is_cpu:
            self._mishaps.await_service()

    def getName(self, address):
        self._caller.give_string(address, self.name, slot=2 * self._index)

    def getVersion(self, address):
        self._caller.give_string(address, "test 1.0", slot=2 * self._index + 1)

    def getType(self, address):
        self._caller.pack("i", address, _TYPE_CPU if self.is_cpu else _TYPE_ACCELERATOR)

    def getFeatureLevel(self, address):
        is_unnumbered = self.is_cpu and self.api_level in (29, 30)
        code = _DEVELOPMENT_API_LEVEL if is_unnumbered else feature_level(self.api_level)
        self._caller.pack("q", address, code)
