"""Tests moving through the report: its URLs, Back and the keyboard."""

import pytest
from playwright.sync_api import expect

from tests.report.runs import (
    MARKUP,
    region,
)


def test_filters_live_in_the_url_and_back_undoes_them(visit, faulty):
    page = visit(faulty.report, "view=results")
    status = page.get_by_role("status")
    page.get_by_label("Operation").select_option("SUB")
    page.get_by_label("Search").press_sequentially("N=11 many")
    expect(status).to_have_text("11 of 126 results")
    page.reload()
    expect(page.locator(".result")).to_have_count(11)
    page.go_back()
    expect(status).to_have_text("120 of 126 results")
    expect(page.get_by_label("Search")).to_have_value("")
    page.get_by_label("Verdict", exact=True).select_option("failed")
    expect(page.locator(".empty")).to_be_visible()


def test_next_stays_in_a_filtered_list(visit, faulty):
    page = visit(faulty.report, "view=results&q=n%3D11")
    page.locator(".result").nth(9).click()
    expect(page.locator(".trail")).to_contain_text("Result 10 of 11")
    page.keyboard.press("n")
    expect(page.locator("h1")).to_have_text("t/many[n=119]")
    expect(page.locator("a[rel=next]")).to_have_count(0)
    page.get_by_role("link", name="Results, filtered").click()
    expect(page.get_by_role("status")).to_have_text("11 of 126 results")


def test_back_returns_to_the_same_place_in_a_long_list(visit, faulty):
    page = visit(faulty.report)
    page.get_by_role("link", name="120 pass").click()
    expect(page.locator(".result")).to_have_count(100)
    page.get_by_role("button", name="Show more").click()
    page.locator(".result").last.click()
    expect(page.locator(".headline")).to_contain_text("✓ pass")
    page.go_back()
    expect(page.locator(".result").nth(119)).to_be_focused()
    expect(page.locator(".result").nth(119)).to_be_in_viewport()


@pytest.mark.parametrize(
    ("fragment", "text"),
    [
        ("view=case&id=nothing", "No such case"),
        ("view=finding&finding=length", "No such finding"),
        ("view=constructor&cts=constructor&verdict=%3Cimg%3E", "No result matches"),
        ("verdict=crash", "1 of 126 results"),
    ],
)
def test_any_url_gives_a_page(visit, faulty, fragment, text):
    expect(visit(faulty.report, fragment).locator("main")).to_contain_text(text)


def test_the_keyboard_alone_reaches_each_failure(visit, faulty):
    page = visit(faulty.report)
    for key in ("j", "j", "Enter"):
        page.keyboard.press(key)
    expect(region(page, "Failures").locator(".id")).to_have_text(["t/clamped", f"t/{MARKUP}"])
    expect(region(page, "Smallest case").locator(".id")).to_have_text("t/clamped")
    expect(region(page, "Smallest case").locator("canvas")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("-12.0")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"t/{MARKUP}")
    page.keyboard.press("/")
    expect(page.get_by_label("Search")).to_be_focused()
    page.keyboard.type("lone")
    page.keyboard.press("Enter")
    expect(page.locator(".result")).to_be_focused()
