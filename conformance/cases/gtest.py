"""Translates between the cases of AOSP's specs and the names of their tests in CTS and VTS.

CTS calls a test TestGenerated/SUITE.TEST/NAME, where NAME is the case's. VTS puts the name of the
driver's service and an underscore before NAME.
"""

import re
import shlex
from collections.abc import Mapping

from conformance.cases.case import Case
from conformance.choices import Mode

AOSP_TAG = "aosp"
"""`import` gives this tag to the cases of a spec."""

_TEST = re.compile(r"(?:\w+/)?(?P<suite>\w*Tests?)\.[\w*]+/(?P<name>\*?\w+)", re.IGNORECASE)
_ONLY_IN_CTS = ("generatedtests", "generatedvalidationtests", "devicememorytest")
_TESTS_OF_MODE = {
    Mode.SYNC: ("GeneratedTests.Sync", "GeneratedTest.Test"),
    Mode.ASYNC: ("GeneratedTests.Async", "GeneratedTest.Test"),
    Mode.BURST: ("GeneratedTests.Burst", "GeneratedTest.Test"),
    Mode.FENCED: ("FencedComputeTest.Test", "FencedComputeTest.Test"),
    Mode.DYNAMIC: ("DynamicOutputShapeTest.Test", "DynamicOutputShapeTest.Test"),
}
"""These are CTS's and VTS's tests. A mode that has none of its own gets those of `sync`."""


def gtest_filters(case: Case, mode: Mode, service: str) -> dict[str, str]:
    """Returns the value of --gtest_filter under "CTS" and "VTS", for each that has this case.

    `service` is the accelerator's name, or "" where there is no real one.
    """
    if AOSP_TAG not in case.tags:
        return {}
    cts, vts = _TESTS_OF_MODE.get(mode, _TESTS_OF_MODE[Mode.SYNC])
    if case.expect_error and _starts_with_a_loop(case):
        cts, vts = "", "InfiniteLoopTimeoutTest.Test"
    elif case.expect_error:
        is_left_out = re.search("inputs_as_internal|all_tensors_as_inputs", case.name)
        cts, vts = "GeneratedValidationTests.Test", "" if is_left_out else "ValidationTest.Test"
    on_service = re.sub("[^A-Za-z0-9]", "_", f"{service}_{case.name}")
    names = {"CTS": (cts, case.name), "VTS": (vts, f"*{on_service}")}
    return {key: f"TestGenerated/{test}/{name}" for key, (test, name) in names.items() if test}


def gtest_lines(filters: Mapping[str, str]) -> list[str]:
    """Returns a line for each filter, with the option as a shell needs it."""
    return [f"{suite}: --gtest_filter={shlex.quote(test)}" for suite, test in filters.items()]


def _starts_with_a_loop(case: Case) -> bool:
    return any(each.name == "WHILE" for each in case.model.main.operations[:1])


def is_test(text: str) -> bool:
    return bool(_TEST.fullmatch(text))


def may_name(test: str, case_name: str) -> bool:
    """Whether a test can be this case's. Of several that fit a test of VTS, it is the longest."""
    match = _TEST.fullmatch(test)
    if match and match["suite"].lower() in _ONLY_IN_CTS:
        return match["name"] == case_name
    return bool(match and f"_{match['name']}".endswith(f"_{case_name}"))
