"""Builds the stand-in's /system/lib64 from native/ with the host's C compiler."""

import hashlib
import subprocess
from pathlib import Path

from tests.phone.cache import cached

NATIVE = Path(__file__).parent / "native"


def libraries_for(config):
    """Returns each library's file name on the phone, and its built file."""
    libraries = {"libc.so": build("libc.c"), "libdl.so": build("libc.c")}
    if "libandroid.so" in config.ashmem_libraries:
        libraries["libandroid.so"] = build("ashmem.c", "-DCREATE=ASharedMemory_create")
    if "libcutils.so" in config.ashmem_libraries:
        libraries["libcutils.so"] = build("ashmem.c", "-DCREATE=ashmem_create_region")
    if config.has_nnapi:
        level = f"-DAPI_LEVEL={config.api_level}"
        libraries["libneuralnetworks.so"] = build("neuralnetworks.c", level)
    libraries["libvendor_sl.so"] = build("neuralnetworks.c", "-DAPI_LEVEL=31", "-DTABLE_ONLY")
    return libraries


def build(name, *flags):
    """Returns the shared library that a file of native/ compiles to."""

    def compile_into(folder):
        command = ["cc", "-shared", "-fPIC", *flags, NATIVE / name, "-o", folder / "library.so"]
        subprocess.run(command, check=True)

    digest = hashlib.sha256((NATIVE / name).read_bytes() + repr(flags).encode()).hexdigest()
    return cached(f"library-{digest[:16]}", compile_into) / "library.so"
