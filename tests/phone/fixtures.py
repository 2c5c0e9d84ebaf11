"""Defines the fixtures that give a test a stand-in phone."""

from contextlib import ExitStack
from dataclasses import fields

import pytest

from tests.phone.cache import StandInError
from tests.phone.config import PhoneConfig
from tests.phone.rack import Rack
from tests.phone.stand_in import build_shims, real_android_root, stand_in
from tests.support import unavailable


@pytest.fixture(scope="session")
def shims():
    """Brings device/build up to date with the C source."""
    build_shims()


@pytest.fixture
def start_phone(shims, tmp_path_factory):
    """Starts phones, given fields of PhoneConfig and Rack. On a real root the test is skipped."""

    def start(**options):
        if real_android_root():
            pytest.skip("this needs the test library, and CONFORMANCE_ANDROID_ROOT is set")
        rack = Rack(**{f.name: options.pop(f.name) for f in fields(Rack) if f.name in options})
        return _start(stack, tmp_path_factory, PhoneConfig(**options), rack)

    with ExitStack() as stack:
        yield start


@pytest.fixture
def phone(shims, tmp_path_factory):
    """Gives a phone whose accelerator is correct: the test library, or a real root's NNAPI."""
    with ExitStack() as stack:
        yield _start(stack, tmp_path_factory, PhoneConfig(), Rack())


@pytest.fixture(params=["server", "direct"])
def transport(request):
    return request.param


def _start(stack, tmp_path_factory, config, rack):
    try:
        return stack.enter_context(stand_in(tmp_path_factory.mktemp("phone"), config, rack))
    except StandInError as error:
        reason = str(error)
    return unavailable(reason)
