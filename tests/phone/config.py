"""What kind of phone a stand-in is. The default is a recent one with an honest accelerator."""

import math
from dataclasses import dataclass
from typing import NamedTuple

SERIAL = "127.0.0.1:5555"
ACCELERATOR = "test-npu"
ANDROID_CPU = "nnapi-reference"
SUPPORT_LIBRARY = "/system/lib64/libvendor_sl.so"  # Exports only a table of functions.


class Plant(NamedTuple):
    """A mishap in one NNAPI function, while the model last built holds `operation`, if given.

    The function "Execution_compute" stands for every way of executing. `action` is one of:

    - "abort", "hang", "kill" (as the low-memory killer does), or "unplug" (adbd dies).
    - The name of a result code to return, or "transient", which is RESOURCE_EXHAUSTED_TRANSIENT.
    - "slow": the call takes `seconds` longer.
    - "service_dies": the call gets DEAD_OBJECT. For `seconds` (math.inf is for ever) the
      accelerator then supports nothing, in any process and with no error, and Device_wait blocks.
    - "service_dies_quietly": the same, but no call fails. It dies during a support query, and
      just after any other function.

    Aborts and deaths of the service leave tombstone lines in the phone's /data/logcat.
    """

    action: str
    operation: str = ""
    function: str = "Execution_compute"
    after: str = ""  # Only once the same process has executed this operation.
    times: float = math.inf  # Only so many times on this phone.
    seconds: float = 0.5


@dataclass(frozen=True)
class PhoneConfig:
    api_level: int = 35
    abis: str = "x86_64"
    has_nnapi: bool = True
    devices: tuple[str, ...] = (ACCELERATOR, ANDROID_CPU)
    form: str = "float32"  # The accelerator's simulated driver. Android's CPU is always honest.
    declines: tuple[str, ...] = ()  # Operations that the accelerator doesn't support.
    plants: tuple[Plant, ...] = ()
    noisy: bool = False  # Prints in every call.
    ashmem_libraries: tuple[str, ...] = ("libandroid.so", "libcutils.so")
    storage_bytes: int = 2**31  # The size of /data/local/tmp.
