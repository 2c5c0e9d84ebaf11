import pytest

from conformance import CaseError, load_cases
from tests.support import write_cases


@pytest.fixture
def load(tmp_path):
    return lambda entries, **keys: load_cases(write_cases(tmp_path / "t.yaml", entries), **keys)


@pytest.fixture
def mistakes(tmp_path, load):
    """Lists each mistake as `line:column: case: message`. The first entry is on line 2."""

    def found(entries):
        with pytest.raises(CaseError) as error:
            load(entries)
        return [str(each).removeprefix(f"{tmp_path / 't.yaml'}:") for each in error.value.mistakes]

    return found
