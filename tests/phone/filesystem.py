"""Builds the stand-in's root: a tmpfs with mksh, toybox, getprop and the libraries."""

import ctypes
import json
import os
import shlex
import shutil
import subprocess
import uuid
from pathlib import Path

from tests.phone.debian import LIBRARY_FOLDERS
from tests.phone.isolation import check, libc

_READ_ONLY, _REMOUNT, _BIND, _RECURSIVE = 1, 32, 4096, 16384
_LOCKED_FLAGS = os.ST_NOSUID | os.ST_NODEV | os.ST_NOEXEC  # A remount must keep these.
_GLIBC_LOADER = "/lib64/ld-linux-x86-64.so.2"
_ANDROID_VERSIONS = {26: "8.0.0", 27: "8.1.0", 28: "9", 29: "10", 30: "11", 31: "12", 35: "15"}
# binfmt_misc's rule for a 64-bit little-endian ELF file whose machine is AArch64.
_ARM64_RULE = r":arm64:M:18:\xb7\x00::{qemu}:F"

ENVIRONMENT = {
    "PATH": "/system/bin",
    "LD_LIBRARY_PATH": ":".join(["/system/lib64", *(f"/debian/{f}" for f in LIBRARY_FOLDERS)]),
    "QEMU_CPU": "cortex-a76",
    "GALLIVM_PERF": "nopt",  # As on the host; see tests/conftest.py.
}


def make_root(root, config, debian):
    _mount("tmpfs", root)
    _mount("tmpfs", root / "data/local/tmp", f"size={config.storage_bytes}")
    _mount("proc", root / "proc")
    _mount("devpts", root / "dev/pts", "ptmxmode=0666")  # adbd runs each command on a terminal.
    (root / "dev/ptmx").symlink_to("pts/ptmx")
    for name in ("dev/null", "dev/urandom"):
        (root / name).touch()
        _bind(Path("/", name), root / name)
    begin_boot(root)
    _bind(root / "dev/boot_id", root / "proc/sys/kernel/random/boot_id")
    for name in ("usr/lib", "lib", "lib64", "sys/devices/system/cpu"):
        _bind_read_only(Path("/", name), root / name)
    _bind_read_only(debian, root / "debian")
    _add_programs(root, debian)
    if config.vulkan_driver:
        _add_vulkan_driver(root, Path(config.vulkan_driver))


def begin_boot(root):
    (root / "dev/boot_id").write_text(f"{uuid.uuid4()}\n")
    (root / "data/logcat").write_text("")


def set_properties(root, config, build, booted):
    version = _ANDROID_VERSIONS.get(config.api_level, "unknown")
    properties = {
        "ro.build.fingerprint": f"test/stand-in/stand-in:{version}/TEST/{build}:user/test-keys",
        "ro.build.version.release": version,
        "ro.build.version.sdk": config.api_level,
        "ro.product.cpu.abilist": config.abis,
        "ro.product.model": "Stand-in phone",
    } | ({"sys.boot_completed": 1} if booted else {})
    listing = "\n".join(f"[{name}]: [{value}]" for name, value in properties.items())
    _add_script(root, "getprop", f"#!/system/bin/sh\necho {shlex.quote(listing)}\n")


def add_logcat(root):
    _add_script(root, "logcat", Path(__file__).with_name("logcat.sh").read_text())


def hide_usb():
    """Hides USB, so that no command beside the stand-in finds a real phone that is attached."""
    for folder in filter(Path.exists, [Path("/dev/bus/usb"), Path("/sys/bus/usb/devices")]):
        _mount("tmpfs", folder)


def add_test_libraries(root, libraries):
    """Lets the Android program run on glibc, with no bionic at all."""
    (root / "system/bin/linker64").symlink_to(_GLIBC_LOADER)
    (root / "system/lib64").mkdir()
    for name, built in libraries.items():
        shutil.copy(built, root / "system/lib64" / name)


def add_real_android(root, android_root, qemu):
    """Installs real bionic and a real NNAPI for arm64, which the kernel hands to qemu-user."""
    shutil.copy(android_root / "system/bin/linker64", root / "system/bin")
    _bind_read_only(android_root / "system/lib64", root / "system/lib64")
    _mount("binfmt_misc", root / "binfmt")  # Private to the user namespace from Linux 6.7 on.
    (root / "binfmt/register").write_text(_ARM64_RULE.format(qemu=qemu))


def _add_vulkan_driver(root, manifest):
    """Installs the manifest where Vulkan's loader looks, and the driver at its path on the host."""
    driver = json.loads(manifest.read_text())
    library = Path(driver["ICD"]["library_path"])
    if library.parent != Path():  # A bare name is one of the system's libraries.
        library = (manifest.parent / library).resolve()
        driver["ICD"]["library_path"] = str(library)
        if not (folder := root / library.parent.relative_to("/")).exists():
            _bind_read_only(library.parent, folder)
    (root / "tmp").mkdir(exist_ok=True)  # Mesa keeps its memory there.
    (root / "usr/share/vulkan/icd.d").mkdir(parents=True)
    (root / "usr/share/vulkan/icd.d/driver.json").write_text(json.dumps(driver))


def _add_programs(root, debian):
    programs = root / "system/bin"
    programs.mkdir(parents=True)
    (root / "bin").symlink_to("system/bin")
    for name, package_name in (("sh", "mksh"), ("toybox", "toybox")):
        shutil.copy(next(debian.glob(f"**/bin/{package_name}")), programs / name)
    environment = {"LD_LIBRARY_PATH": ":".join(str(debian / f) for f in LIBRARY_FOLDERS)}
    for tool in subprocess.check_output([programs / "toybox"], env=environment, text=True).split():
        if not (programs / tool).exists():
            (programs / tool).symlink_to("toybox")


def _add_script(root, name, text):
    draft = root / "system/bin/draft"
    draft.write_text(text)
    draft.chmod(0o755)
    draft.replace(draft.with_name(name))  # A shell may be reading the old one.


def _mount(kind, folder, options=""):
    folder.mkdir(parents=True, exist_ok=True)
    check(libc.mount(kind.encode(), bytes(folder), kind.encode(), 0, options.encode()))


def _bind(source, path):
    check(libc.mount(bytes(source), bytes(path), None, _BIND | _RECURSIVE, None))


def _bind_read_only(source, folder):
    folder.mkdir(parents=True)
    _bind(source, folder)
    flags = _REMOUNT | _BIND | _READ_ONLY | os.statvfs(folder).f_flag & _LOCKED_FLAGS
    check(libc.mount(None, bytes(folder), None, ctypes.c_ulong(flags), None))
