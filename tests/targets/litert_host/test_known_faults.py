"""Each fault that docs/litert.md lists has a case, which fails on the back end that it names."""

import re

import pytest

from conformance import load_cases
from conformance.errors import DeviceError
from conformance.targets.litert_host import open_litert
from tests.support import ROOT, unavailable
from tests.targets.litert_host.support import results_on

FAULTS = ROOT / "docs" / "litert_faults.yaml"


def test_the_page_lists_each_case():
    table = (ROOT / "docs" / "litert.md").read_text().partition("## Known faults")[2]
    assert re.findall(r"`(\w+)` \|\n", table) == [case.name for case in load_cases(FAULTS)]


@pytest.mark.slow
@pytest.mark.xdist_group("litert_gpu")
@pytest.mark.parametrize("back_end", ["reference", "xnnpack", "gpu"])
def test_each_case_fails_on_its_back_end(back_end):
    cases = [case for case in load_cases(FAULTS) if back_end in case.tags]
    try:
        with open_litert(back_end, f"litert:{back_end}") as target:
            results = results_on(target, cases)
    except DeviceError as error:
        unavailable(str(error))
    assert cases
    assert [name for name, result in results.items() if not result.verdict.fails] == []
