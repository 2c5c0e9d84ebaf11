"""States NNAPI's rules: its result codes, the cases it can't take, and the failures it allows."""

from conformance.choices import Mode
from conformance.model import Model
from conformance.runtimes.base import CaseFacts, Error, ErrorKind, Runtime, Stage

NEWEST_FEATURE_LEVEL = 8
CONTROL_FLOW = {"IF", "WHILE"}

_RESULT_CODES = {
    1: Error(ErrorKind.OUT_OF_RESOURCES, "OUT_OF_MEMORY"),
    2: Error(ErrorKind.OTHER, "INCOMPLETE"),
    3: Error(ErrorKind.OTHER, "UNEXPECTED_NULL"),
    4: Error(ErrorKind.INVALID_MODEL, "BAD_DATA"),
    5: Error(ErrorKind.FAILED, "OP_FAILED"),
    6: Error(ErrorKind.OTHER, "BAD_STATE"),
    7: Error(ErrorKind.OTHER, "UNMAPPABLE"),
    8: Error(ErrorKind.BUFFER_TOO_SMALL, "OUTPUT_INSUFFICIENT_SIZE"),
    9: Error(ErrorKind.DEVICE_UNAVAILABLE, "UNAVAILABLE_DEVICE"),
    10: Error(ErrorKind.MISSED_DEADLINE, "MISSED_DEADLINE_TRANSIENT"),
    11: Error(ErrorKind.OTHER, "MISSED_DEADLINE_PERSISTENT"),
    12: Error(ErrorKind.BUSY, "RESOURCE_EXHAUSTED_TRANSIENT"),
    13: Error(ErrorKind.OUT_OF_RESOURCES, "RESOURCE_EXHAUSTED_PERSISTENT"),
    14: Error(ErrorKind.OTHER, "DEAD_OBJECT"),
}


def error_of(code: int) -> Error:
    """Returns the error that an NNAPI result code stands for."""
    return _RESULT_CODES.get(code, Error(ErrorKind.OTHER, f"result code {code}"))


def may_hit_loop_timeout(model: Model) -> bool:
    """Whether some inputs could keep the model looping for longer than NNAPI lets it."""
    return "WHILE" in model.operation_names


class Nnapi(Runtime):
    name = "NNAPI"
    modes = tuple(Mode)

    def error(self, kind: ErrorKind) -> Error:
        return next(error for error in _RESULT_CODES.values() if error.kind is kind)

    def why_not(self, case: CaseFacts, mode: Mode, level: int | None) -> str:
        outputs = case.model.main.output_operands
        if case.nnapi_gap:
            return case.nnapi_gap
        if level is not None and case.feature_level > level:
            return f"needs feature level {case.feature_level}; this NNAPI has {level}"
        if mode is Mode.DYNAMIC and case.expect_error:
            return "with its output shapes hidden, an invalid model may be valid"
        if mode is Mode.DYNAMIC and not any(each.type.is_tensor for each in outputs):
            return "it has no output with a shape"
        if mode is Mode.FENCED and not all(each.is_fully_specified for each in outputs):
            return "fenced execution takes no output of unknown shape"
        return ""

    def excuses(self, model: Model, stage: Stage, error: Error, *, is_pinned: bool) -> str:
        if is_pinned and _has_control_flow_of_unknown_size(model):
            return "Android gives no driver an IF or a WHILE with operands of unknown size"
        is_drivers = stage in (Stage.COMPILE, Stage.EXECUTE) and error.kind is ErrorKind.FAILED
        if is_drivers and _has_results_of_unknown_shape(model):
            return "NNAPI allows a driver to fail on results of unknown shape"
        return ""

    def hides_failures(self, level: int | None) -> bool:
        return level == 1  # Android 8.1

    def decline_advice(self, model: Model, *, is_pinned: bool) -> str:
        if not is_pinned or CONTROL_FLOW.isdisjoint(model.operation_names):
            return ""
        return (
            "declined. Apps then get IF and WHILE from Android's CPU; "
            "test that with --accelerator nnapi-reference"
        )


NNAPI = Nnapi()


def _has_results_of_unknown_shape(model: Model) -> bool:
    return any(
        not graph.operands[index].is_fully_specified
        for graph in model.graphs
        for operation in graph.operations
        for index in operation.outputs
    )


def _has_control_flow_of_unknown_size(model: Model) -> bool:
    passed = [
        graph.operands[index]
        for graph in model.graphs
        for name, inputs, outputs, _ in graph.operations
        if name in CONTROL_FLOW
        for index in inputs + outputs
    ]
    passed += [each for g in model.graphs[:-1] for each in g.input_operands + g.output_operands]
    return not all(operand.is_fully_specified for operand in passed)
