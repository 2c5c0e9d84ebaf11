"""Provides a real browser, and runs for it to show."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.check.models import apply
from tests.formats.tflite.models import ModelBuilder
from tests.report.runs import (
    CASES,
    COARSE_EXP,
    CORRECT,
    EVERY_FAULT,
    EVERY_KIND,
    FAULTS,
    MARKUP,
    checked,
    run_of,
)
from tests.support import unavailable

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def faulty(tmp_path_factory):
    return run_of(tmp_path_factory.mktemp("faulty"), CASES, FAULTS)


@pytest.fixture(scope="session")
def every_kind(tmp_path_factory):
    folder = tmp_path_factory.mktemp("every_kind")
    return run_of(folder, EVERY_KIND, EVERY_FAULT, modes=["sync", "burst"])


@pytest.fixture(scope="session")
def chain(tmp_path_factory):
    """Checks a model whose third layer is wrong on COARSE_EXP, and whose fourth NNAPI lacks."""
    builder, shape = ModelBuilder(), (1, 64)
    last = builder.input(shape, name="x")
    kinds = {"squash": "TANH", MARKUP: "NEG", "grow": "EXP", "smooth": "GELU", "last": "ABS"}
    for name, kind in kinds.items():
        last = apply(builder, kind, last, name=name, shape=shape)
    model = builder.save(tmp_path_factory.mktemp("chain"))
    return checked(model, "--device", COARSE_EXP, "--device", CORRECT)


@pytest.fixture(scope="package")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if program is None:
        unavailable("Chromium isn't on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def tab(browser):
    """Returns one tab for all the tests, because a new one costs more than most tests."""
    tab = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
    tab.set_default_timeout(PATIENCE_MS)
    return tab


@pytest.fixture
def visit(tab):
    """Opens a report. Any console message, error or other request then fails the test."""
    trouble, opened = [], set()
    listeners = {
        "pageerror": lambda error: trouble.append(error.stack),
        "console": lambda message: trouble.append(message.text),
        "request": lambda request: request.url in opened or trouble.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def visit(path, fragment="", *, width=1280, theme="light"):
        opened.add(path.as_uri())
        tab.set_viewport_size({"width": width, "height": 720})
        tab.emulate_media(color_scheme=theme)
        is_open = tab.url.partition("#")[0] == path.as_uri()
        tab.goto(f"{path.as_uri()}#{fragment}")
        if is_open:
            tab.reload()
        tab.locator("main[aria-busy=false]").wait_for()
        return tab

    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert trouble == []
