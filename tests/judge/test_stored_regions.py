"""What the judge says of an error goes into results.jsonl."""

import numpy as np
from pydantic_core import from_json, to_json

from conformance.judge.patterns import regions


def test_a_border_can_be_stored():
    wrong = np.ones((1, 9, 9, 1), bool)
    wrong[:, 1:-1, 1:-1] = False
    assert ["border", 1, True] in from_json(to_json(regions(wrong)))
