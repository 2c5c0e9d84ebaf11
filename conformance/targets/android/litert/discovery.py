"""Finds which accelerators the user's LiteRT libraries have on a device, by trying each.

Each is tried in a process of its own, so one that crashes leaves the others usable.
"""

import glob
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from conformance.choices import LiteRtOptions
from conformance.errors import DeviceError
from conformance.runtimes.base import Stage
from conformance.targets import litert_refusals as refusals
from conformance.targets.android.adb.link import DeviceLostError, DisconnectedError, LinkError
from conformance.targets.android.backend import Absence, AbsentError, Accelerator
from conformance.targets.android.driver_health import DEATHS
from conformance.targets.android.litert import libraries, probes
from conformance.targets.android.litert.backend import LiteRtBackend
from conformance.targets.android.litert.bundle import BUILT_IN, Bundle
from conformance.targets.android.litert.encoding import (
    CLASSIC_API,
    CLASSIC_GPU_APIS,
    COMPILED_API,
    Hardware,
    Setup,
    encode_job,
)
from conformance.targets.android.litert.libraries import Library
from conformance.targets.android.shim.base import LIBRARIES, Shim
from conformance.targets.android.shim.launcher import EncodedJob, Launcher
from conformance.targets.android.shim.records import RecordKind
from conformance.targets.litert_jobs import file_job
from conformance.targets.protocol import Identity, Job, Kind, Outcome, Status

_PROBE_SECONDS = 60
_API_NAMES = {CLASSIC_API: "classic API", COMPILED_API: "CompiledModel"}
_ADD_DEPENDENCIES = "Give --litert every library that it needs, each built for {}."

_logger = logging.getLogger(__name__)


class Discovery:
    """A Discovery raises DeviceError for libraries that are wrong, whichever target is meant."""

    def __init__(
        self, shim: Shim, device: Identity, bundle: Bundle, options: LiteRtOptions
    ) -> None:
        self._shim, self._device, self._bundle = shim, device, bundle
        self._options = tuple(options.pairs())
        self._classic = bundle.exporting(libraries.CLASSIC)
        self._compiled = bundle.exporting(libraries.COMPILED)
        self._versions: dict[str, str] = {}

    def finders(self) -> Iterator[tuple[str, Callable[[], Launcher]]]:
        """Yields each accelerator's name, and a function that opens it or raises AbsentError."""
        plugins = {name: partial(self._plugin, each) for name, each in self._bundle.plugins.items()}
        built_in = zip(BUILT_IN, (self._cpu, self._xnnpack, self._gpu, self._npu), strict=True)
        for name, find in (dict(built_in) | plugins).items():
            yield name, partial(self._open, name, find)

    def _open(self, name: str, find: Callable[[], LiteRtBackend]) -> Launcher:
        backend = find()
        setup, version = backend.setup, self._versions[backend.library]
        if not backend.has_float32:
            _logger.warning(
                "%s/%s computes in float16 even when it is asked for float32, so only relaxed and "
                "float16 cases run on it. A newer LiteRT may do better.",
                *(self._device.device, name),
            )
        facts = [f"LiteRT {version}", _API_NAMES[setup.api], setup.gpu_api]
        identity = replace(
            self._device,
            name=f"{self._device.device}/{name}",
            kind=Kind.LITERT_ON_DEVICE,
            accelerator=name,
            accelerator_version=", ".join(filter(None, facts)),
            libraries=tuple(
                f"{each.name} sha256:{each.sha256}"
                for _, each in sorted(self._bundle.libraries.items())
            ),
        )
        return Launcher(self._shim, backend, Accelerator(identity, b""))

    def _cpu(self) -> LiteRtBackend:
        backend = self._backend(CLASSIC_API if self._classic else COMPILED_API, Hardware.CPU)
        self._require_answer(backend, [probes.float_addition()], Absence.UNEXPECTED)
        return backend

    def _xnnpack(self) -> LiteRtBackend:
        is_classic = self._classic and libraries.XNNPACK in self._classic.exports
        if not (is_classic or self._compiled):
            raise AbsentError("this build of LiteRT doesn't export XNNPACK")
        backend = self._backend(CLASSIC_API if is_classic else COMPILED_API, Hardware.XNNPACK)
        self._require_answer(backend, [probes.float_addition()], Absence.UNEXPECTED)
        return backend

    def _gpu(self) -> LiteRtBackend:
        """Tries CompiledModel's GPU, and then the classic delegate on each of its APIs."""
        delegate = self._bundle.exporting(libraries.GPU_DELEGATE)
        ways = [self._backend(COMPILED_API, Hardware.GPU)] if self._compiled else []
        if self._classic and delegate:
            ways += [
                self._backend(CLASSIC_API, Hardware.GPU, delegate, gpu_api=api)
                for api in CLASSIC_GPU_APIS
            ]
        is_given = delegate or self._bundle.exporting(libraries.GPU_ACCELERATOR)
        absence = Absence.UNEXPECTED if is_given else Absence.EXPECTED
        errors = []
        for backend in ways:
            try:
                outcome = self._require_answer(backend, [probes.float_addition()], absence)
            except AbsentError as error:
                if error.absence is Absence.CRASHED:
                    raise
                errors.append(str(error))
            else:  # The shim's message names the API that CompiledModel chose. Later jobs pin it.
                setup = backend.setup._replace(gpu_api=backend.setup.gpu_api or outcome.message)
                has_float32 = not probes.was_in_float16(outcome)
                return LiteRtBackend(backend.library, setup, has_float32=has_float32)
        reasons = "; ".join(dict.fromkeys(errors)) or "no --litert has its GPU library"
        raise AbsentError(f"LiteRT finds no GPU that it can use: {reasons}", absence)

    def _npu(self) -> LiteRtBackend:
        vendors = self._bundle.npu_vendors
        if not (self._compiled and len(vendors) == 1):
            several = f", not those of {' and '.join(vendors)}" * (len(vendors) > 1)
            raise AbsentError(
                "it needs LiteRT 2's libLiteRt.so, and one vendor's libLiteRtCompilerPlugin and "
                f"libLiteRtDispatch{several}",
                Absence.UNEXPECTED if self._bundle.has_npu_library else Absence.EXPECTED,
            )
        backend = self._backend(COMPILED_API, Hardware.NPU, npu_vendor=vendors[0])
        if self._options and not backend.setup.reads_toml:
            raise AbsentError("--delegate-option needs LiteRT 2.1.3 or later", Absence.UNEXPECTED)
        jobs = [probes.float_addition(), probes.int8_convolution()]
        self._require_answer(backend, jobs, Absence.UNEXPECTED)
        return backend

    def _plugin(self, plugin: Library) -> LiteRtBackend:
        """Only starts a plugin, since what it does with any model is a verdict on that model."""
        backend = self._backend(CLASSIC_API, Hardware.PLUGIN, plugin)
        if problem := self._why_not_started(backend):
            raise DeviceError(
                f"--delegate {plugin.name} doesn't start on {self._device.device}: {problem}. "
                f"Check each --delegate-option. {_ADD_DEPENDENCIES.format(self._bundle.abi)}"
            )
        return backend

    def _backend(
        self,
        api: str,
        hardware: Hardware,
        delegate: Library | None = None,
        gpu_api: str = "",
        npu_vendor: str = "",
    ) -> LiteRtBackend:
        runtime = self._classic if api == CLASSIC_API else self._compiled
        assert runtime
        folder = self._shim.path_of(LIBRARIES)
        path = f"{folder}/{delegate.name}" if delegate else folder
        options = self._options if hardware in (Hardware.NPU, Hardware.PLUGIN) else ()
        reads_toml = libraries.STRUCT_OPTIONS not in runtime.exports
        setup = Setup(api, hardware, path, gpu_api, npu_vendor, options, reads_toml)
        backend = LiteRtBackend(f"{folder}/{runtime.name}", setup)
        if backend.library not in self._versions:
            stated = self._shim.retry(lambda: self._stated_version(backend, runtime))
            self._versions[backend.library] = stated or _version_by_name(runtime)
        return backend

    def _stated_version(self, backend: LiteRtBackend, runtime: Library) -> str:
        """Loads a runtime, and returns the version that it states, if any."""
        version = ""
        try:
            with self._shim.launch(backend, "list", in_turn=False) as records:
                while (record := records.read()).kind != RecordKind.END:
                    version = record.text()[:100]
        except (DisconnectedError, DeviceLostError):
            raise
        except LinkError as error:
            problem = self._without_folder(str(error)).rstrip(".")
            advice = _ADD_DEPENDENCIES.format(self._bundle.abi)
            if "lacks the function" in problem:
                advice = "Give --litert a newer release."
            raise DeviceError(f"{runtime.origin}: {problem}. {advice}") from None
        if not (end := record.exit_status()).is_clean:
            reason = f"{end} while it loaded {runtime.name}. {records.log[-1000:]}"
            raise AbsentError(reason.strip(), Absence.CRASHED)
        return version

    def _require_answer(
        self, backend: LiteRtBackend, jobs: Sequence[Job], absence: Absence
    ) -> Outcome:
        """Returns the outcome of the first job that the accelerator computes."""
        if problem := self._why_not_started(backend):
            raise AbsentError(problem, absence)
        outcomes = []
        for job in jobs:
            outcomes.append(self._try(backend, job, Stage.EXECUTE))
            if outcomes[-1].status is Status.COMPUTED:
                return outcomes[-1]
        raise AbsentError(self._explain(outcomes[0]), absence)

    def _why_not_started(self, backend: LiteRtBackend) -> str:
        outcome = self._try(backend, probes.float_addition(), Stage.BUILD)
        return "" if outcome.status is Status.UNAVAILABLE else self._explain(outcome)

    def _try(self, backend: LiteRtBackend, job: Job, last_stage: Stage) -> Outcome:
        launcher = Launcher(self._shim, backend, Accelerator(self._device, b""))
        data = encode_job(job, file_job(job), backend.setup, last_stage)
        jobs = [EncodedJob(job, data, _PROBE_SECONDS)]
        outcome = self._shim.retry(lambda: launcher.run_aside(jobs))[0]
        if outcome.status in DEATHS:
            raise AbsentError(f"while it was tried, {self._explain(outcome)}", Absence.CRASHED)
        return outcome

    def _explain(self, outcome: Outcome) -> str:
        """Returns an outcome's message, with the first complaint in its log."""
        unloaded = [text for _, text in refusals.entries(outcome.log) if "Failed to load" in text]
        last_words = outcome.log.splitlines()[-1:] * (outcome.status in DEATHS)
        complaints = [*last_words, *unloaded, *refusals.errors_in(outcome.log)][:1]
        said = dict.fromkeys(each.rstrip(". ") for each in [outcome.message, *complaints])
        return self._without_folder("; ".join(said))[:1000]

    def _without_folder(self, text: str) -> str:
        return text.replace(f"{self._shim.path_of(LIBRARIES)}/", "")


def _version_by_name(runtime: Library) -> str:
    """Returns the version in the name of the archive or the installed package that holds it.

    CompiledModel has no function that tells it.
    """
    path = runtime.origin.path.absolute()
    installed = path.parent.parent.glob(f"{glob.escape(path.parent.name)}-*.dist-info")
    for name in (path.name, *(each.name for each in installed)):
        if found := re.search(r"-(\d+\.\d+\.\d+)", name):
            return found[1]
    return "of unknown version"
