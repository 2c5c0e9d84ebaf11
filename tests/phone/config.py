"""Describes a stand-in phone. The default is a recent one with a correct accelerator."""

import math
from dataclasses import dataclass
from typing import NamedTuple

SERIAL = "127.0.0.1:5555"
ACCELERATOR = "test-npu"
ANDROID_CPU = "nnapi-reference"
SUPPORT_LIBRARY = "/system/lib64/libvendor_sl.so"  # Exports only a table of functions.


class Plant(NamedTuple):
    """A Plant is a fault in one NNAPI function. With `operation`, only that one's models have it.

    The function "Execution_compute" stands for every way of executing. `action` is one of:

    - "abort", "hang", "kill" (as the low-memory killer does), or "unplug" (adbd dies).
    - The name of a result code to return, or "transient", which is RESOURCE_EXHAUSTED_TRANSIENT.
    - "slow": the call takes `seconds` longer.
    - "service_dies": the call gets DEAD_OBJECT. For `seconds` (math.inf is for ever) the
      accelerator then supports nothing, in any process and with no error, and Device_wait blocks.
    - "service_dies_quietly": the same, but no call fails. It dies during a support query, and
      just after any other function.
    - "prints": the driver writes to standard output.
    - "writes_no_cache", in Compilation_finish: its cache files stay empty.

    Or, in an execution:

    - "overrun", "underrun": four zeros just after, or just before, each output.
    - "changes_input", "changes_constant".
    - "unwritten", "half_written": all of each output, or its second half, is left alone.
    - "wrong": 100 is added to each result. With the mode "cached", a cache that loads wrongly.
    - "noise": something else is added each time.
    - "stale": every execution gives the compilation's first answer.
    - "keeps_inputs", "keeps_outputs": it uses the memory of the compilation's first execution.
    - "ignores_offset": inputs are read from the start of their pools.
    - "wrong_shape", "oversized_shape": an unknown shape is reported too small, or too large.
    - "accepts_small_buffer": success, with as much as fits.
    - "fills_anyway": too small a buffer is reported, and overrun.
    - "uses_all_room": zeroes what a result leaves of its buffer, as NNAPI allows.
    - "absurd_durations": the runtime fails an execution that is timed.

    "OP_FAILED" in Compilation_finish is support claimed and then refused. With the mode "dynamic"
    or "fenced" it is a driver that refuses those.

    Aborts and deaths of the service leave tombstone lines in the phone's /data/logcat.
    """

    action: str
    operation: str = ""
    function: str = "Execution_compute"
    after: str = ""  # Only once the same process has executed this operation.
    spares: int = 0  # Only after it has let so many calls go by.
    times: float = math.inf  # Only so many times on this phone.
    seconds: float = 0.5
    mode: str = ""  # Only in an execution that the driver sees in this mode.


@dataclass(frozen=True)
class PhoneConfig:
    api_level: int = 35
    abis: str = "x86_64"
    has_nnapi: bool = True
    devices: tuple[str, ...] = (ACCELERATOR, ANDROID_CPU)
    driver: str = "float32"  # The accelerator's simulated driver. Android's CPU is always correct.
    driver_api_level: int = 0  # The accelerator's, where it is older than the phone.
    caches: bool = True  # Whether the accelerator asks for cache files.
    declines: tuple[str, ...] = ()  # Operations that the accelerator doesn't support.
    plants: tuple[Plant, ...] = ()
    dies_on_hang_up: bool = False  # The service, if a compilation ends with its client gone.
    noisy: bool = False  # Prints in every call.
    ashmem_libraries: tuple[str, ...] = ("libandroid.so", "libcutils.so")
    vulkan_driver: str = ""  # The host's ICD file of a Vulkan driver, which is then the GPU.
    storage_bytes: int = 2**31  # The size of /data/local/tmp.
