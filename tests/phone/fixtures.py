"""The fixtures that give a test a stand-in phone."""

from contextlib import ExitStack

import pytest

from tests.phone.cache import StandInError
from tests.phone.config import PhoneConfig
from tests.phone.stand_in import build_shims, real_android_root, stand_in
from tests.support import unavailable


@pytest.fixture(scope="session")
def shims():
    """Brings device/build up to date with the C source."""
    build_shims()


@pytest.fixture
def start_phone(shims, tmp_path_factory):
    """Call it with PhoneConfig's fields. They set up the test library, so a real root skips."""

    def start(**options):
        if real_android_root():
            pytest.skip("this needs the test library, and CONFORMANCE_ANDROID_ROOT is set")
        return _start(stack, tmp_path_factory, PhoneConfig(**options))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def phone(shims, tmp_path_factory):
    """A phone whose accelerator is correct: the test library, or a real root's NNAPI."""
    with ExitStack() as stack:
        yield _start(stack, tmp_path_factory, PhoneConfig())


@pytest.fixture(params=["server", "direct"])
def transport(request):
    return request.param


def _start(stack, tmp_path_factory, config):
    try:
        return stack.enter_context(stand_in(tmp_path_factory.mktemp("phone"), config))
    except StandInError as error:
        reason = str(error)
    return unavailable(reason)
