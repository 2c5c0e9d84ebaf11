"""Takes the main paths through a report in Firefox."""

import shutil
import zipfile

import pytest

from tests.report.firefox import eventually, started_firefox
from tests.support import unavailable


@pytest.fixture
def firefox(tmp_path):
    program = next(filter(None, map(shutil.which, ["firefox", "firefox-esr"])), None)
    if program is None:
        unavailable("Firefox isn't on the PATH")
    with started_firefox(program, tmp_path) as tab:
        yield tab


def test_a_finding_its_files_a_case_and_a_model(every_kind, chain, firefox, tmp_path):
    firefox.send("Navigate", url=every_kind.report.as_uri())
    assert "Does not conform" in firefox.text(".standing")
    firefox.click(".finding")
    firefox.click(".save button")
    (saved,) = eventually(lambda: list(filter(zipfile.is_zipfile, tmp_path.glob("*.zip"))))
    with zipfile.ZipFile(saved) as archive:
        assert "REDUCE_MAX" in archive.read(f"{saved.stem}/case.yaml").decode()
    firefox.click("#tabs [href='#view=matrix']")
    firefox.find(".matrix")
    firefox.type("input[type=search]", "layout: nchw")
    firefox.click(".cell")
    firefox.click(".result[href*='mode=sync']")
    assert "wrong: expected" in firefox.text(".readout")
    assert "✕ wrong" in firefox.text(".graph .marked")
    assert "The padding is uneven." in firefox.text("dl")
    firefox.send("Back")
    assert "t/padded[nchw]" in firefox.text(".result:focus")

    firefox.send("Navigate", url=chain[0].as_uri())
    assert "#2 EXP grow" in firefox.text(".plot .readout")
    firefox.click(".layers .badge.bad")
    assert "grow" in firefox.text(".headline")
