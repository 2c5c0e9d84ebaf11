"""What kind of phone a stand-in is. The default is a recent one with an honest accelerator."""

from dataclasses import dataclass
from typing import NamedTuple

SERIAL = "127.0.0.1:5555"
ACCELERATOR = "test-npu"
ANDROID_CPU = "nnapi-reference"
SUPPORT_LIBRARY = "/system/lib64/libvendor_sl.so"  # Exports only a table of functions.


class Plant(NamedTuple):
    """A mishap in one NNAPI function, while the model last built holds `operation`, if given.

    `action` is "abort", "hang", "kill" (as the low-memory killer does), "unplug" (adbd dies), or
    the name of a result code to return.
    """

    action: str
    operation: str = ""
    function: str = "Execution_compute"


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
