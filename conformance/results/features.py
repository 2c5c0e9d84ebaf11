"""What can be said of a case, as the terms in which findings are stated."""

from collections.abc import Sequence

from conformance.cases import Case
from conformance.model import Array
from conformance.results.records import Feature


def features_of(case: Case, outputs: Sequence[Array]) -> dict[str, Feature]:
    """`outputs` are the reference's, and none for an invalid model."""
    return {"relaxed": case.model.relaxed}
