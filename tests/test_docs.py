"""The manual's examples run, and its links lead somewhere."""

import re

import pytest

import conformance
from tests.support import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def blocks(language):
    return [
        pytest.param(block, id=page.name)
        for page in sorted(PAGES)
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)
    ]


@pytest.mark.parametrize("text", blocks("yaml"))
def test_cases_pass(tmp_path, text):
    (tmp_path / "example.yaml").write_text(text)
    assert conformance.run(conformance.load_cases(tmp_path), out=tmp_path / "out").exit_code == 0


@pytest.mark.parametrize("code", blocks("python"))
def test_programs_run(tmp_path, monkeypatch, capsys, code):
    (tmp_path / "suites").symlink_to(ROOT / "suites")
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert "index.html" in capsys.readouterr().out


def test_links():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\(([^)#:]+)[^):]*\)", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_the_api_page_names_all_of_the_api():
    page = (ROOT / "docs" / "python.md").read_text()
    for name in conformance.__all__:
        assert getattr(conformance, name)
        assert f"| `{name}" in page
