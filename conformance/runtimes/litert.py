"""States LiteRT's rules: it has one way to execute, and allows no failure on a model it took."""

from conformance.choices import Mode
from conformance.model import Model
from conformance.runtimes.base import CaseFacts, Error, ErrorKind, Runtime, Stage
from conformance.runtimes.litert_differences import first_difference

NOT_IN_LITERT = frozenset(
    {
        "AXIS_ALIGNED_BBOX_TRANSFORM",
        "BOX_WITH_NMS_LIMIT",
        "DETECTION_POSTPROCESSING",
        "GENERATE_PROPOSALS",
        "HEATMAP_MAX_KEYPOINT",
        "INSTANCE_NORMALIZATION",
        "ROI_ALIGN",
        "ROI_POOLING",
    }
)
"""These are the operations of NNAPI's that no builtin of LiteRT's computes."""


class LiteRt(Runtime):
    name = "LiteRT"
    modes = (Mode.SYNC,)
    refuses_unspecified = True

    def error(self, kind: ErrorKind) -> Error:
        return Error(kind, "an error")  # LiteRT's Python API has messages, but no codes.

    def why_not(self, case: CaseFacts, mode: Mode, level: int | None) -> str:
        if mode not in self.modes:
            return f"LiteRT has no {mode} mode"
        if lacking := NOT_IN_LITERT.intersection(case.model.operation_names):
            return f"LiteRT has no {min(lacking)}"
        return "NNAPI must refuse this model, but its rules don't bind LiteRT" * case.expect_error

    def excuses(self, model: Model, stage: Stage, error: Error, *, is_pinned: bool) -> str:
        return ""

    def hides_failures(self, level: int | None) -> bool:
        return False

    def decline_advice(self, model: Model, *, is_pinned: bool) -> str:
        return ""


LITERT = LiteRt()


def litert_gap(case: CaseFacts) -> str:
    """Says why LiteRT can't express a case, as far as that shows before it is exported."""
    return LITERT.why_not(case, Mode.SYNC, None) or first_difference(case.model)
