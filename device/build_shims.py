"""Builds the shim for every Android ABI and for Linux, with the clang and lld inside ziglang.

It needs no NDK. Run it as a script. It does nothing when `build/` is up to date.
"""

import hashlib
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

DEVICE = Path(__file__).resolve().parent
SOURCES = DEVICE / "src"
BUILD = DEVICE / "build"

BIONIC = {"libc": "libc.so", "libdl": "libdl.so"}
GLIBC = {"libc": "libc.so.6", "libdl": "libdl.so.2"}
GLIBC_ERRNO = "-D__errno=__errno_location"

# Each ABI has its loader, and the compiler's flags that select it. NNAPI starts at API 27.
ABIS = {
    "arm64-v8a": ("/system/bin/linker64", ["--target=aarch64-linux-android27"]),
    "armeabi-v7a": (
        "/system/bin/linker",
        ["--target=armv7a-linux-androideabi27", "-mfloat-abi=softfp", "-marm", "-meabi", "gnu"],
    ),
    "x86_64": ("/system/bin/linker64", ["--target=x86_64-linux-android27"]),
    "x86": ("/system/bin/linker", ["--target=i686-linux-android27"]),
    "linux-arm64": ("/lib/ld-linux-aarch64.so.1", ["--target=aarch64-linux-gnu", GLIBC_ERRNO]),
    "linux-x86_64": ("/lib64/ld-linux-x86-64.so.2", ["--target=x86_64-linux-gnu", GLIBC_ERRNO]),
}
COMPILE_FLAGS = [
    *("-std=gnu11", "-Os", "-Wall", "-Wextra", "-Werror"),
    *("-fPIC", "-ffreestanding", "-fno-stack-protector", "-nostdinc"),
]
LINK_FLAGS = [
    *("-pie", "--no-undefined", "--hash-style=both", "--eh-frame-hdr", "--strip-all"),
    *("-z", "now", "-z", "relro", "-z", "noexecstack"),
    *("-z", "max-page-size=16384"),  # Android 15 phones can have 16 KB pages.
]


def _zig(folder: Path, *arguments: str | Path) -> None:
    subprocess.run([str(files("ziglang") / "zig"), *arguments], cwd=folder, check=True)


def _stub_source(header: Path) -> str:
    """Returns empty definitions of all that a header declares. The phone has the real ones."""
    text = header.read_text(encoding="utf-8")
    functions = re.findall(r"^\w[\w *]*?(\w+)\(.*\);$", text, re.MULTILINE)
    variables = re.findall(r"^extern .*?(\w+);$", text, re.MULTILINE)
    definitions = [f"void {name}(void) {{}}" for name in functions]
    return "\n".join(definitions + [f"void *{name};" for name in variables])


def _build(abi: str) -> None:
    loader, target = ABIS[abi]
    (BUILD / abi).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        headers = str(files("ziglang") / "lib" / "include")
        compile_c = ("clang", *target, *COMPILE_FLAGS, "-isystem", headers, "-c")
        libraries = GLIBC if abi.startswith("linux") else BIONIC
        for library, name in libraries.items():
            stub = _stub_source(SOURCES / "core" / f"{library}.h")
            (folder / f"{library}.c").write_text(stub, encoding="utf-8")
            _zig(folder, *compile_c, "-w", f"{library}.c")
            _zig(folder, "ld.lld", "-shared", "-soname", name, "-o", name, f"{library}.o")
        # Each folder of sources has a folder of objects, since a file's name may occur in two.
        for sources in {path.parent for path in SOURCES.glob("*/*.c")}:
            (folder / sources.name).mkdir()
            _zig(folder / sources.name, *compile_c, "-I", SOURCES, *sources.glob("*.c"))
        objects = sorted(folder.glob("*/*.o"))
        link = ("ld.lld", *LINK_FLAGS, f"--dynamic-linker={loader}")
        _zig(folder, *link, "-o", BUILD / abi / "shim", *objects, *libraries.values())


def build_if_stale() -> None:
    """Builds all the shims, unless they were built from the very sources that are there now."""
    inputs = [Path(__file__), *sorted(SOURCES.glob("*/*.[ch]"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()
    stamp = BUILD / f"{digest}.stamp"
    if stamp.exists() and all((BUILD / abi / "shim").exists() for abi in ABIS):
        return
    for old in BUILD.glob("*.stamp"):
        old.unlink()
    with ThreadPoolExecutor() as pool:
        list(pool.map(_build, ABIS))
    stamp.touch()


if __name__ == "__main__":
    build_if_stale()
