"""Tests that the experiments on a large failure leave no large files, wherever they are cut off."""

from contextlib import suppress
from math import inf

import pytest

import conformance as api
from conformance.evaluate import Settings
from conformance.investigate.experiments import Experiments, OutOfTimeError
from conformance.investigate.explainer import Explainer
from conformance.investigate.investigation import Investigation
from conformance.investigate.trials import TrialMaker
from conformance.targets.simulated import SimulatedTarget
from tests.support import write_cases

pytestmark = pytest.mark.slow

FAULT = "element_index_16_bits"


@pytest.mark.parametrize(
    ("type_", "suffixes"), [("int32", []), ("bool", [".npy", ".yaml"])], ids=["1.2 MB", "0.3 MB"]
)
def test_a_large_case_that_has_not_shrunk_gets_no_program_or_no_copy(tmp_path, type_, suffixes):
    op = "NEG" if type_ == "int32" else "LOGICAL_NOT"
    entry = f"- {{name: c, op: {op}, inputs: {{x: {{type: {type_}, shape: [150000]}}}}}}"
    (case,) = api.load_cases(write_cases(tmp_path / "t.yaml", entry))
    run = api.run([case], device=f"simulated:{FAULT}", out=tmp_path / "out", explain=False)
    target = SimulatedTarget(FAULT)
    experiments = Experiments(target, Settings(), inf)

    def ask_once(trials):
        done, experiments.deadline = experiments.run(trials[:1]), 0
        return done

    investigation = Investigation(next(run.failures()), case, TrialMaker(experiments))
    with suppress(OutOfTimeError):
        investigation.run(ask_once)
    assert investigation.reduced
    Explainer(run, Settings(), out=tmp_path / "reduced").record(target.identity, investigation)
    assert sorted(each.suffix for each in tmp_path.glob("reduced/*")) == suffixes
