"""Entries written as lines of JSON are read by a quicker way, which changes nothing."""

import pytest

from conformance.cases import Case, CaseFile, Selection, load_file
from conformance.cases.case import content_digest
from conformance.cases.syntax.parser import CaseFileParser

ENTRY = '  - {"name": "a", "op": "NEG", "inputs": {"x": {"data": [1, -2.5e-3]}}}\n'
ODD = [
    ENTRY.replace(old, new)
    for old, new in [
        ("\n", "\r\n"),
        ("\n", ""),
        ("\n", " # a comment\n"),
        ("\n", "\n    stray: text\n"),
        ("  - ", "- "),
        ('"a"', "1.10"),
        ('"a"', r'"\u00e9\ud83d"'),
        ('"a"', '"a", "name": "b"'),
        ('"a"', '"a", "matrix": {"n": [1, 2]}'),
        ('"a"', '"a", "<<": {"relaxed": true}'),
        ("[1,", "[NaN, -Infinity,"),
        ("[1,", f"[{'9' * 400},"),
        ("[1,", '["one",'),
        ("[1,", f"[{'[' * 5000}{']' * 5000},"),
        ('"NEG"', '"NEGG"'),
        ('"data"', '"shape": [3], "data"'),
    ]
]


def loaded(path, text):
    path.write_bytes(text.encode())
    items = load_file(CaseFile(path, "t"), 0, Selection())
    return [(i.location, content_digest(i)) if isinstance(i, Case) else i for i in items]


@pytest.mark.parametrize("odd", ["", *ODD], ids=range(len(ODD) + 1))
def test_cases_and_mistakes_are_those_of_the_yaml_parser(tmp_path, odd):
    path, entries = tmp_path / "t.yaml", ENTRY + odd + ENTRY * odd.endswith("\n")
    by_yaml = loaded(path, f"cases: # Not for JSON.\n{entries}")
    assert loaded(path, f"cases:\n{entries}") == by_yaml != []
    assert type(next(CaseFileParser(path).entries()).value) is dict
