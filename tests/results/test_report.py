"""The report, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import conformance, unavailable, write_cases

MARKUP = "</script><img src=x onerror=alert(1)><!--"
CASES = f"""
    - name: clamped
      description: "{MARKUP}"
      op: ADD
      inputs: {{a: {{data: [1, -40]}}, b: {{data: [10]}}}}
      params: {{activation: relu}}
    - name: "{MARKUP}"
      op: MUL
      inputs: {{a: {{data: [1]}}, b: {{data: [10]}}}}
    - name: many
      matrix: {{n: {list(range(250))}}}
      op: SUB
      inputs: {{a: {{shape: [2]}}, b: {{shape: [2]}}}}
"""
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Moved away from its folder, as when it is sent to someone."""
    folder = tmp_path_factory.mktemp("report")
    path, driver = write_cases(folder / "t.yaml", CASES), "simulated:activation_dropped"
    assert conformance("run", path, "--device", driver, "--out", folder / "out").code == 1
    return (folder / "out" / "index.html").rename(folder / "sent.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if program is None:
        unavailable("Chromium isn't on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser, report):
    page, trouble = browser.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url == report or trouble.append(request.url))
    page.goto(report)
    yield page
    page.close()
    assert trouble == []


def test_the_first_screen_has_the_counts_and_says_simulated(page):
    expect(page.locator(".counts a")).to_have_text(["✕ 1 mismatch", "✓ 251 pass"])
    expect(page.locator("#notices")).to_contain_text("is a simulated driver")
    expect(page.locator(".result").first).to_contain_text("t/clamped")


def test_a_failure_shows_expected_beside_actual(page):
    page.get_by_label("Verdict").select_option("failed")
    expect(page.get_by_role("status")).to_have_text("1 of 252 results")
    page.locator("summary").press("Enter")
    expect(page.locator("tr.wrong td")).to_have_text(
        ["[1]", "0.0", "-30.0", "-30", "±1e-05", "✕ wrong"]
    )


def test_filters_live_in_the_url(page):
    page.get_by_label("Search").fill("N=24")
    page.get_by_label("Operation").select_option("SUB")
    page.reload()
    expect(page.locator(".result")).to_have_count(11)


def test_a_count_is_a_link_to_its_results(page):
    page.get_by_role("link", name="251 pass").click()
    expect(page.locator(".result")).to_have_count(200)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".result")).to_have_count(251)


def test_markup_stays_text(page):
    page.locator("summary").click()
    expect(page.locator(".failure p").first).to_have_text(MARKUP)
    expect(page.locator(".id").nth(1)).to_have_text(f"t/{MARKUP}")
    expect(page.locator("img")).to_have_count(0)
