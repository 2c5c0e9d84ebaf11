"""Carries out `devices --check`: runs one tiny case in each mode, and saves what happened."""

import platform
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

import numpy as np
from pydantic_core import to_json

from conformance.cases import Case
from conformance.cases.case import case_of
from conformance.choices import Mode
from conformance.cli.terminal import columns
from conformance.errors import UsageError
from conformance.evaluate import evaluate_cases
from conformance.graphs.builder import DeclaredOutput, GraphBuilder
from conformance.judge import Verdict
from conformance.model import UNQUANTIZED, Model, OperandType, Quantization
from conformance.results import Result
from conformance.results.conclusion import Tally, conclude
from conformance.results.writer import DEFAULT_PARENT
from conformance.runner import RunOptions, new_header
from conformance.targets.protocol import Identity, Target
from conformance.version import __version__


@dataclass
class DeviceCheck:
    """A DeviceCheck gathers the facts that a bug report needs. Its fields are saved as JSON."""

    transport: str
    nnapi_library: str | None
    tool_version: str = __version__
    python: str = field(default_factory=platform.python_version)
    host: str = field(default_factory=platform.platform)
    has_adb: bool = field(default_factory=lambda: bool(shutil.which("adb")))
    unusable: dict[str, str] = field(default_factory=dict)
    targets: list[Identity] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)

    def check(self, targets: Sequence[Target]) -> Iterator[str]:
        """Checks one phone, and yields a table of verdicts and the reason for each but a pass."""
        names = [target.identity.accelerator or "unpinned" for target in targets]
        by_target = [_in_each_mode(target) for target in targets]
        self.targets += [target.identity for target in targets]
        self.results += [result for results in by_target for result in results]
        rows = [[each[0].mode, *(r.verdict for r in each)] for each in zip(*by_target, strict=True)]
        yield from columns([["mode", *names], *rows], indent=4)
        for name, target, results in zip(names, targets, by_target, strict=True):
            modes: dict[str, list[str]] = {}
            for result in results:
                if (
                    result.verdict is not Verdict.PASS
                    and result.mode in target.identity.runtime.modes
                ):
                    modes.setdefault(result.message, []).append(result.mode)
            yield from (f"    {name} ({', '.join(each)}): {why}" for why, each in modes.items())

    @property
    def exit_code(self) -> int:
        """The exit code that a run with these results would have."""
        tallies = {target.name: Tally() for target in self.targets}
        for result in self.results:
            tallies[result.target].add(result)
        named = {"accelerators": [target.accelerator for target in self.targets]}
        header = replace(
            new_header(self.targets, RunOptions()), options=named, left_out=self.unusable
        )
        return conclude(header, tallies).ending.exit_code

    def save(self, path: Path | None) -> Path:
        path = path or DEFAULT_PARENT / f"devices-{datetime.now():%Y-%m-%d_%H-%M-%S}.json"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(to_json(self, indent=2))
        except OSError as error:
            raise UsageError(f"can't write {path}: {error.strerror}; choose with --out") from None
        return path


def _in_each_mode(target: Target) -> list[Result]:
    """Runs the first type of convolution that the target takes, in every mode."""
    for case in map(_convolution, ("quant8", "float32", "relaxed")):
        first = _result(case, target, Mode.SYNC)
        if first.verdict not in (Verdict.UNSUPPORTED, Verdict.SKIPPED):
            break
    return [first if mode is Mode.SYNC else _result(case, target, mode) for mode in Mode]


def _result(case: Case, target: Target, mode: Mode) -> Result:
    (judged,) = evaluate_cases([case], target, mode)
    return judged.result


def _convolution(variant: str) -> Case:
    """Returns a CONV_2D on small whole numbers, since every accelerator has that operation."""
    type_ = bias_type = OperandType.TENSOR_FLOAT32
    scale = bias_scale = UNQUANTIZED
    result = DeclaredOutput("output")
    if variant == "quant8":
        type_, bias_type = OperandType.TENSOR_QUANT8_ASYMM, OperandType.TENSOR_INT32
        scale, bias_scale = Quantization(0.5), Quantization(0.25)
        result = DeclaredOutput("output", type_, scale)
    values = np.arange(2, 18, 2, dtype=type_.dtype).reshape(1, 2, 2, 2)
    builder = GraphBuilder()
    tensors = [
        builder.input("input", type_, values.shape, scale),
        builder.constant("filter", type_, np.reshape([1, 2, 3, 1], (2, 1, 1, 2)), scale),
        builder.constant("bias", bias_type, np.array([4, 8]), bias_scale),
    ]
    graph = builder.graph(builder.add("CONV_2D", tensors, [result], {"padding": "valid"}))
    return case_of(f"conv_2d[{variant}]", Model(graph, relaxed=variant == "relaxed"), [values])
