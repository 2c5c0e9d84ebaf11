import json

import pytest
from jsonschema import Draft202012Validator

from conformance.cases.syntax.parser import CaseFileParser
from tests.support import ROOT, conformance

ADD = {"name": "a", "op": "ADD", "inputs": {"a": {"shape": [1]}, "b": {"data": [1]}}}


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(conformance("schema").stdout)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


@pytest.mark.slow
def test_it_takes_the_bundled_suites(validator):
    for path in sorted((ROOT / "suites").rglob("*.yaml")):
        validator.validate({"cases": [entry.value for entry in CaseFileParser(path).entries()]})


@pytest.mark.parametrize(
    "change",
    [
        {"op": "ADDD"},
        {"nmae": "a"},
        {"params": {"stride": 1}},
        {"inputs": {"a": {"type": "float"}}},
        {"inputs": {"a": {"shape": [1.5]}}},
        {"variations": ["float64"]},
    ],
    ids=str,
)
def test_it_refuses_mistakes(validator, change):
    assert validator.is_valid({"cases": [ADD | {"op": "add"}]})
    assert not validator.is_valid({"cases": [ADD | change]})
