"""Works out what the user's libraries offer: runtimes, a GPU, an NPU and plugins."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from conformance.choices import LiteRtOptions
from conformance.errors import UsageError
from conformance.targets.android.litert.libraries import (
    CLASSIC,
    COMPILED,
    PLUGIN,
    Library,
    Source,
    by_name,
    choose_abi,
)

BUILT_IN = ("litert-cpu", "litert-xnnpack", "litert-gpu", "litert-npu")
_USUAL_NAMES = ("libLiteRt.so", "libtensorflowlite_jni.so", "libtensorflowlite_c.so")
_NPU_LIBRARY = re.compile(r"libLiteRt(CompilerPlugin|Dispatch)_?(\w*)\.so")


class Bundle(NamedTuple):
    """A Bundle holds the libraries that go to one device, by their names there."""

    abi: str
    libraries: dict[str, Library]
    plugins: dict[str, Library]
    """These are keyed by their accelerators' names."""
    npu_vendors: list[str]
    """Each has both a compiler plugin and a dispatch library."""
    has_npu_library: bool

    def exporting(self, function: str) -> Library | None:
        """Returns a library that has this function. A plugin may have a private copy of it."""
        found = [each for each in self.libraries.values() if function in each.exports]
        return min(
            found,
            key=lambda each: (each.name not in _USUAL_NAMES, PLUGIN in each.exports, each.name),
            default=None,
        )


def gather(options: LiteRtOptions, abis: Sequence[str], device: str, folder: Path) -> Bundle:
    """Chooses one of a device's ABIs, and unpacks its libraries below `folder`."""
    sources = [Source("--litert", path) for path in options.paths]
    given = {each.name for source in sources for each in source.candidates}
    files = {
        path: Source("--delegate", path)
        for path in options.delegates
        if path not in given or Path(path).is_file()
    }
    for source in files.values():
        if source.candidates[0].member or source.path.is_dir():
            raise UsageError(
                f"{source.label} is no .so file. Give it to --litert, and give --delegate the "
                "name of the plugin in it."
            )
    sources += files.values()
    abi = choose_abi(sources, abis, device)
    unpacked = (source.unpack(abi, Path(tempfile.mkdtemp(dir=folder))) for source in sources)
    libraries = by_name([each for some in unpacked for each in some], abi)
    names = [files[at].candidates[0].name if at in files else at for at in options.delegates]
    has_npu_library = any(map(_NPU_LIBRARY.fullmatch, libraries))
    vendors = _keep_npu_pairs(libraries)
    bundle = Bundle(abi, libraries, _plugins(names, libraries), vendors, has_npu_library)
    _require_runtime(bundle, options)
    return bundle


def _keep_npu_pairs(libraries: dict[str, Library]) -> list[str]:
    """Drops each vendor that lacks one of the two, as LiteRT uses whichever it finds first."""
    parts: dict[str, dict[str, str]] = {}
    for found in filter(None, map(_NPU_LIBRARY.fullmatch, libraries)):
        parts.setdefault(found[2].replace("_", "").lower(), {})[found[1]] = found[0]
    for names in parts.values():
        if len(names) == 1:
            del libraries[next(iter(names.values()))]
    return [vendor for vendor, names in parts.items() if len(names) == 2]


def _plugins(names: Sequence[str], libraries: dict[str, Library]) -> dict[str, Library]:
    plugins: dict[str, Library] = {}
    for name in dict.fromkeys(names):
        if name not in libraries or PLUGIN not in libraries[name].exports:
            raise UsageError(
                f"--delegate {name} is no delegate plugin for this device: it must export "
                f"{PLUGIN}. Name the vendor's plugin, and give its other libraries to --litert."
            )
        accelerator = "litert-" + re.sub(r"^lib|\.so[.\d]*$", "", name)
        if accelerator in (*BUILT_IN, *plugins):
            raise UsageError(f"--delegate {name} would be a second {accelerator}. Rename the file.")
        plugins[accelerator] = libraries[name]
    return plugins


def _require_runtime(bundle: Bundle, options: LiteRtOptions) -> None:
    runtime = bundle.exporting(CLASSIC) or bundle.exporting(COMPILED)
    if not runtime:
        raise UsageError(
            f"no library in {', '.join(options.paths)} has LiteRT's C API: none exports {CLASSIC} "
            f"or {COMPILED}. Add a --litert that has libLiteRt.so or libtensorflowlite_jni.so."
        )
    if runtime.is_for_android and bundle.abi.startswith("linux"):
        raise UsageError(f"{runtime.origin} is for Android. Give --device local a build for Linux.")
    if bundle.plugins and not bundle.exporting(CLASSIC):
        raise UsageError(
            f"--delegate needs LiteRT's classic API, and {runtime.name} has only CompiledModel. "
            f"Add a --litert whose library exports {CLASSIC}."
        )
    if options.delegate_options and not (bundle.plugins or bundle.npu_vendors):
        raise UsageError(
            "--delegate-option has nothing to configure. Add a --delegate, or a --litert with an "
            "NPU's libLiteRtCompilerPlugin and libLiteRtDispatch."
        )
