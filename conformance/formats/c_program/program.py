"""Assembles a program from its header, the case, and the parts of the templates that it needs.

The templates are the .c files. An optional part stands between `#if NAME` and `#endif // NAME`.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from importlib.resources import files

from conformance.cases import Case
from conformance.cases.edit import with_main
from conformance.formats.c_program.checks import (
    CheckSource,
    ExpectedOutputs,
    allowed_on_other_inputs,
    expected_outputs,
    require_invalid,
)
from conformance.formats.c_program.model_source import ModelSource, type_fields
from conformance.formats.c_program.syntax import Definitions, comment, string
from conformance.formats.errors import FormatError
from conformance.model import Array, Model, Operand
from conformance.version import __version__

_OPTIONAL = re.compile(r"^#if (\w+)\n(.*?)^#endif // \1\n", re.MULTILINE | re.DOTALL)
_SYNC = {"COMPUTE", "SINGLE_USE", "SHARED_MEMORY", "MEMORIES", "SEPARATE_POOLS"}
MODES = {
    "sync": _SYNC,
    "async": _SYNC - {"COMPUTE"} | {"ASYNC", "EVENT"},
    "burst": _SYNC - {"COMPUTE"} | {"BURST"},
    "fenced": _SYNC - {"COMPUTE"} | {"FENCED", "EVENT"},
    "reusable": _SYNC - {"SINGLE_USE"} | {"REUSABLE"},
    "cached": _SYNC | {"CACHED"},
    "offsets": _SYNC - {"SEPARATE_POOLS"} | {"OFFSETS"},
    "pointers": {"COMPUTE", "SINGLE_USE", "POINTERS", "SEPARATE_POOLS"},
    "dynamic": _SYNC,
}
"""The optional parts that each mode needs."""
API_LEVELS = {"fenced": 30, "reusable": 31}

SPARE_OUTPUT_BYTES = 2**20
"""An invalid model's unsized output gets this room, as too little would look like a refusal."""

HEADER = """\
// Build it with the Android NDK, r26 or later, and run it on the phone:
//
//   CC=$(echo "$NDK"/toolchains/llvm/prebuilt/*/bin/clang)
//   $CC --target=aarch64-linux-android{api} THIS_FILE.c -o repro -lneuralnetworks -landroid
//   adb push repro /data/local/tmp/
//   adb shell /data/local/tmp/repro ACCELERATOR
//
// It lists the accelerators, runs one model on the one named, and prints what is wrong.
// Exit codes: 0 right, 1 wrong, 2 no such accelerator, 3 unsupported or inconclusive.
// A crash ends it with a signal, and so does a hang, after a minute.
// The model, its data and the right answers stand below "The case".
// Written by nnapi-conformance {version}.

"""


def c_program(
    case: Case,
    *,
    accelerator: str = "",
    mode: str = "sync",
    preference: str | None = None,
    other_inputs: Sequence[Array | None] | None = None,
) -> str:
    """Returns the source of a program that runs the case on an accelerator and judges it.

    `accelerator` is the default for the program's argument. The program executes the case twice,
    and in between it executes `other_inputs`, which must give outputs of the same shapes. Raises
    FormatError if the program would blame a correct driver, or could never fail.
    """
    if case.nnapi_gap:
        raise FormatError(case.nnapi_gap)
    expected = None if case.expect_error else expected_outputs(case)
    if case.expect_error:
        require_invalid(case)
    case, definitions = _in_mode(case, mode), Definitions()
    parts = definitions.parts
    parts |= MODES[mode] | ({"VALID", *_allowed_failures(case.model)} if expected else {"INVALID"})
    settings = {
        "CASE_ID": string(case.id),
        "ACCELERATOR": string(accelerator),
        "OPERATION_COUNT": len(case.model.main.operations),
        "INPUT_COUNT": len(case.inputs),
    }
    if expected:
        settings["INCONCLUSIVE_REASON"] = string(expected.inconclusive_reason)
    if preference:
        parts.add("PREFERENCE")
        settings["PREFERENCE"] = f"ANEURALNETWORKS_PREFER_{preference.upper()}"
    large = [i for i, each in enumerate(expected.outputs if expected else ()) if each.size > 1]
    if mode == "dynamic" and expected and expected.has_certain_shapes and large:
        parts.add("UNDERSIZED")
        settings["UNDERSIZED_OUTPUT"] = large[0]
    own = "".join(f"#define {name} {value}\n" for name, value in settings.items()) + "\n"
    own += ModelSource(case.model, definitions).source() + _tensors(case, expected)
    own += _executions(case, expected, other_inputs, definitions)
    basics, judging, main = (_template(name, parts) for name in ("basics", "judging", "main"))
    return f"{_header(case, mode)}{basics}{judging}// ---- The case ----\n\n{own}{main}"


def _in_mode(case: Case, mode: str) -> Case:
    """Returns the case as this mode runs it: `dynamic` hides the shapes of the outputs."""
    main = case.model.main
    if mode == "fenced" and not all(each.is_fully_specified for each in main.output_operands):
        raise FormatError("fenced execution takes no output of unknown shape")
    if mode != "dynamic":
        return case
    if case.expect_error:
        raise FormatError("with its output shapes hidden, an invalid model may be valid")
    hidden = (
        each._replace(shape=(0,) * len(each.shape)) if i in main.outputs and each.shape else each
        for i, each in enumerate(main.operands)
    )
    return with_main(case, operands=tuple(hidden))


def _allowed_failures(model: Model) -> set[str]:
    """Returns the parts for the ways in which a correct driver may claim support and then fail."""
    parts = set()
    for graph in model.graphs:
        passed = [*graph.inputs, *graph.outputs] if graph is not model.main else []
        for name, reads, writes, _ in graph.operations:
            passed += reads + writes if name in ("IF", "WHILE") else ()
            if not all(graph.operands[index].is_fully_specified for index in writes):
                parts.add("UNSIZED_RESULTS")
        if not all(graph.operands[index].is_fully_specified for index in passed):
            parts.add("UNSIZED_CONTROL_FLOW")
    return parts


def _header(case: Case, mode: str) -> str:
    aim = "The model is invalid, and must be refused." if case.expect_error else ""
    about = [f"NNAPI case {case.id}", case.description, aim, f"Mode: {mode}"]
    api = max(30 if len(case.model.graphs) > 1 else 29, API_LEVELS.get(mode, 0))
    text = comment("\n".join(filter(None, about)) + "\n")
    return text + HEADER.format(api=api, version=__version__)


def _tensors(case: Case, expected: ExpectedOutputs | None) -> str:
    def row(operand: Operand, size: int, more: str = "") -> str:
        fields = f".name = {string(operand.name)}, .code = ANEURALNETWORKS_{operand.type.name}"
        width = operand.type.dtype.itemsize
        return f"    {{{fields}, .element_size = {width}, .size = {size}{more}}},\n"

    main, rows = case.model.main, []
    for operand, value in zip(main.input_operands, case.inputs, strict=True):
        if value is None:
            rows.append(row(operand, 0, ", .is_omitted = true"))
            continue
        fields = ", ".join(type_fields(operand, value.shape))
        stated_type = f",\n     .type = &(const ANeuralNetworksOperandType){{{fields}}}"
        rows.append(row(operand, value.nbytes, "" if operand.is_fully_specified else stated_type))
    for position, operand in enumerate(main.output_operands):
        size = operand.byte_size(operand.shape or ()) if operand.is_fully_specified else 0
        size = expected.outputs[position].nbytes if expected else size or SPARE_OUTPUT_BYTES
        # NNAPI takes a length of 0 for an omitted output.
        rows.append(row(operand, size or operand.type.dtype.itemsize))
    table = f"static Tensor tensors[] = {{\n{''.join(rows)}}};\n"
    return f"// The inputs, and then the outputs.\n{table}\n"


def _executions(
    case: Case,
    expected: ExpectedOutputs | None,
    other_inputs: Sequence[Array | None] | None,
    definitions: Definitions,
) -> str:
    def inputs(label: str, values: Sequence[Array | None]) -> str:
        arrays = [
            "NULL" if value is None else definitions.data(f"{label} {operand.name}", value)
            for operand, value in zip(case.model.main.input_operands, values, strict=True)
        ]
        return definitions.array("void *const", "the", f"{label} inputs", arrays)

    source, own = "", f"{{{inputs('', case.inputs)}, {'is_right_answer' if expected else 'NULL'}}}"
    rows = [own] * (2 if expected else 1)
    if expected:
        checks = CheckSource(expected.allowed, definitions)
        source = checks.function("is_right_answer", with_statistics=True)
    if expected and other_inputs is not None:
        judge, given = "NULL", inputs("other", other_inputs)
        with suppress(FormatError):  # Even unjudged, this run can expose a stale answer.
            checks = CheckSource(allowed_on_other_inputs(case, other_inputs), definitions)
            judge = "is_other_answer"
            source += checks.function(judge, with_statistics=False)
        rows.insert(1, f"{{{given}, {judge}}}")
    lines = "".join(f"    {row},\n" for row in rows)
    return source + definitions.with_arrays(f"static const Execution executions[] = {{\n{lines}}};")


def _template(name: str, parts: Collection[str]) -> str:
    def chosen(source: str) -> str:
        return _OPTIONAL.sub(lambda match: chosen(match[2]) if match[1] in parts else "", source)

    return chosen(files(__package__).joinpath(f"{name}.c").read_text(encoding="utf-8"))
