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
@pytest.mark.slow
def test_programs_run(tmp_path, monkeypatch, capsys, code):
    (tmp_path / "suites").symlink_to(ROOT / "suites")
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert "index.html" in capsys.readouterr().out


def prose(page):
    """Returns a page without its code blocks, in which # starts a comment and not a heading."""
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    """Returns the anchors that GitHub makes of a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_to_a_file_and_a_heading():
    links = [
        (page.name, page.parent / (path or page.name), anchor)
        for page in PAGES
        for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", prose(page))
    ]
    assert any(anchor for _, _, anchor in links)
    broken = [
        f"{source}: {target}#{anchor}"
        for source, target, anchor in links
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_api_page_names_all_of_the_api():
    page = (ROOT / "docs" / "python.md").read_text()
    for name in conformance.__all__:
        assert getattr(conformance, name)
        assert f"| `{name}" in page
