"""Finds the libraries for one ABI in the archives, folders and files that `--litert` names."""

import hashlib
import lzma
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from conformance.errors import DeviceError, UsageError
from conformance.limits import Limit
from conformance.phrases import one_of
from conformance.targets.android.litert.elf import HEADER_BYTES, machine_of, read_contents

UNPACKED_BYTES = Limit("CONFORMANCE_MAX_LIBRARY_BYTES", 2**31, "bytes")

CLASSIC = "TfLiteInterpreterCreate"
COMPILED = "LiteRtCreateCompiledModel"
XNNPACK = "TfLiteXNNPackDelegateCreate"
GPU_DELEGATE = "TfLiteGpuDelegateV2Create"
GPU_ACCELERATOR = "LiteRtAcceleratorImpl"
STRUCT_OPTIONS = "LiteRtCreateCpuOptions"  # Up to 2.1.2, options were structs and not text.
PLUGIN = "tflite_plugin_create_delegate"
"""A library's role shows in which of these it exports."""

_MACHINES = {"arm64-v8a": 183, "armeabi-v7a": 40, "x86_64": 62, "x86": 3}
_MACHINES |= {"linux-arm64": 183, "linux-x86_64": 62}
_COPROCESSORS = (94, 164)  # An NPU's own code, for Xtensa or Hexagon, goes with every ABI.
_ARCHIVES = (".aar", ".apk", ".aab", ".whl", ".zip")
_LIBRARY_NAME = re.compile(r"lib[\w.+-]{1,200}\.so(\.\d{1,9}){0,4}", re.ASCII)
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


class Candidate(NamedTuple):
    """A Candidate is an ELF file, which is `member` if `path` is an archive."""

    name: str
    path: Path
    member: zipfile.ZipInfo | None
    machine: int

    def __str__(self) -> str:
        return f"{self.member.filename!a} in {self.path}" if self.member else str(self.path)


class Library(NamedTuple):
    name: str
    path: Path
    """It is a plain file on the host."""
    origin: Candidate
    sha256: str
    exports: set[str]
    is_for_android: bool


class Source:
    """A Source is one path that the user gave, with the libraries that it holds for any ABI."""

    def __init__(self, flag: str, path: str) -> None:
        self.label, self.path = f"{flag} {path}", Path(path)
        with _reading(self.label):
            self.candidates = list(_candidates(self.path))
        if not any(each.machine in _MACHINES.values() for each in self.candidates):
            raise UsageError(
                f"{self.label} holds no library for Android or Linux. "
                "Name an AAR, an APK, a wheel, a folder or a .so file that has native code."
            )

    def has(self, abi: str) -> bool:
        return any(each.machine == _MACHINES[abi] for each in self.candidates)

    def unpack(self, abi: str, folder: Path) -> list[Library]:
        """Returns the libraries for an ABI. Those from archives are written below `folder`."""
        machines = (_MACHINES[abi], *_COPROCESSORS)
        fitting = [each for each in self.candidates if each.machine in machines]
        # An old APK has both armeabi and armeabi-v7a, which are one machine.
        in_place = {each.name for each in fitting if _is_filed_under(each, abi)}
        chosen = [c for c in fitting if c.name not in in_place or _is_filed_under(c, abi)]
        size = sum(each.member.file_size for each in chosen if each.member)
        UNPACKED_BYTES.check(size, f"{self.label}, once unpacked,")
        return [_library(each, folder / str(number)) for number, each in enumerate(chosen)]


def choose_abi(sources: Sequence[Source], abis: Sequence[str], device: str) -> str:
    """Returns the first of a device's ABIs for which every source has a library."""
    usable = [abi for abi in abis if all(source.has(abi) for source in sources)]
    if usable or not sources:
        return (usable or abis)[0]
    lacking = min(sources, key=lambda source: (source.has(abis[0]), sum(map(source.has, abis))))
    held = [abi for abi in _MACHINES if lacking.has(abi) and not abi.startswith("linux")]
    raise DeviceError(
        f"{lacking.label} has no library for {device}'s ABI, {abis[0]}, but only for "
        f"{one_of(held)}. Give a build for {abis[0]}."
    )


def by_name(libraries: Sequence[Library], abi: str) -> dict[str, Library]:
    """Returns the libraries by name, as they share one folder on the device.

    Of Android's and Linux's builds for one processor, it keeps those for the device's system.
    """
    is_android = not abi.startswith("linux")
    native = {each.name for each in libraries if each.is_for_android == is_android}
    named: dict[str, Library] = {}
    for each in libraries:
        if each.is_for_android != is_android and each.name in native:
            continue
        if (first := named.setdefault(each.name, each)).sha256 != each.sha256:
            raise UsageError(
                f"two different libraries are called {each.name}: {first.origin} and "
                f"{each.origin}. Give only the one that your app ships."
            )
    return named


def _candidates(path: Path) -> Iterator[Candidate]:
    if not path.is_dir():
        yield from _in_file(path)
        return
    for file in sorted(path.rglob("*")):
        is_archive = file.parent == path and file.suffix.lower() in _ARCHIVES
        if (is_archive or _LIBRARY_NAME.fullmatch(file.name)) and file.is_file():
            yield from _in_file(file)


def _in_file(path: Path) -> Iterator[Candidate]:
    with path.open("rb") as file:
        if machine := _machine(file):
            name = re.sub(r"[^\w.+-]", "_", path.name, flags=re.ASCII)
            yield Candidate(name, path, None, machine)
        elif path.suffix.lower() in _ARCHIVES or zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                yield from _in_archive(archive, path)


def _in_archive(archive: zipfile.ZipFile, path: Path) -> Iterator[Candidate]:
    for member in archive.infolist():
        # Only a plain file name is kept, so no member can lead outside the folder.
        name = re.split(r"[/\\]", member.filename)[-1]
        if _LIBRARY_NAME.fullmatch(name):
            with archive.open(member) as file:
                if machine := _machine(file):
                    yield Candidate(name, path, member, machine)


def _machine(file: IO[bytes]) -> int | None:
    return machine_of(file.read(HEADER_BYTES))


def _is_filed_under(candidate: Candidate, abi: str) -> bool:
    place = candidate.member.filename if candidate.member else candidate.path
    return Path(place).parent.name == abi


def _library(candidate: Candidate, unpacked: Path) -> Library:
    with _reading(str(candidate)):
        path = candidate.path.resolve()
        if candidate.member:
            with (
                zipfile.ZipFile(path) as archive,
                archive.open(candidate.member) as packed,
                unpacked.open("wb") as file,
            ):
                shutil.copyfileobj(packed, file)  # zipfile gives no more than the stated size.
            path = unpacked
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        roles = (CLASSIC, COMPILED, XNNPACK, GPU_DELEGATE, GPU_ACCELERATOR, STRUCT_OPTIONS, PLUGIN)
        return Library(candidate.name, path, candidate, sha256, *read_contents(path, roles))


@contextmanager
def _reading(subject: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise UsageError(f"{subject}: no such file. Give its path on this computer.") from None
    except OSError as error:
        raise UsageError(f"can't read or unpack {subject}: {error.strerror or error}") from None
    except _DAMAGE as error:
        raise UsageError(f"{subject} is damaged ({error}). Fetch or build it again.") from None
