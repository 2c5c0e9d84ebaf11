import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.reference import Executor
from tests.ops.support import case_of, compute, feature_level, quantized, refusal

TABLE = np.arange(1.0, 7).reshape(3, 2)
keys = st.integers(-4, 4) | st.sampled_from([-(2**31), 2**31 - 1])


def test_embedding_lookup_picks_rows():
    assert compute("EMBEDDING_LOOKUP", [2, 2, 0], TABLE).tolist() == [[5, 6], [5, 6], [1, 2]]


@given(st.lists(keys, min_size=1), st.sets(keys, min_size=3, max_size=3).map(sorted))
def test_hashtable_lookup_is_a_dictionary(lookups, keys):
    table = dict(zip(keys, TABLE.tolist(), strict=True))
    rows, hits = compute("HASHTABLE_LOOKUP", lookups, keys, TABLE)
    assert rows.tolist() == [table.get(lookup, [0, 0]) for lookup in lookups]
    assert hits.tolist() == [lookup in table for lookup in lookups]


@pytest.mark.parametrize(
    ("keys", "zero_point", "unspecified"),
    [
        ([1, 2, 3], 0, None),
        ([1, 1, 3], 0, [True, False, False]),
        ([1, 2, 3], 9, [False, False, True]),
    ],
)
def test_only_rows_that_the_documentation_leaves_open_are_unspecified(
    keys, zero_point, unspecified
):
    case = case_of("HASHTABLE_LOOKUP", [1, 3, 4], keys, quantized(TABLE, 1, zero_point))
    executor = Executor()
    rows, hits = map(executor.nondeterminism_of, executor.execute(case.model, case.inputs))
    assert (rows and rows.where[:, 0].tolist(), hits) == (unspecified, None)


@pytest.mark.parametrize(
    ("op", "inputs", "message"),
    [
        ("EMBEDDING_LOOKUP", ([-1], TABLE), "lookups (x0) must be from 0 to 2, not -1"),
        ("EMBEDDING_LOOKUP", ([0, 3], TABLE), "lookups (x0) must be from 0 to 2, not 3"),
        ("EMBEDDING_LOOKUP", ([0], TABLE[0]), "values (x1) must have rank 2 or more, not [2]"),
        ("HASHTABLE_LOOKUP", ([0], [1, 2], TABLE), "keys (x1) must have shape [3], not [2]"),
        ("HASHTABLE_LOOKUP", ([0], [1, 5, 2], TABLE), "keys (x1) must ascend, not go from 5 to 2"),
    ],
)
def test_refusals(op, inputs, message):
    assert refusal(op, *inputs) == f"{op}: {message}"


def test_feature_levels():
    tables = TABLE, TABLE.astype(int), quantized(TABLE, 1), TABLE.astype(np.float16)
    assert [feature_level("EMBEDDING_LOOKUP", [0], table) for table in tables] == [1, 3, 3, 4]
    assert feature_level("HASHTABLE_LOOKUP", [0], [1, 2, 3], quantized(TABLE, 1)) == 1
