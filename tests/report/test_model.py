"""Tests the page of a checked model in a real browser, against the run's model.json."""

import json
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from conformance.check.yardstick import percent
from conformance.report.html import write_comparison
from tests.check.models import unary, with_signatures
from tests.report.runs import COARSE_EXP, CORRECT, checked, fact, rebuilt, region

ROWS = ".layers tbody tr"


def cells(page):
    return page.locator(ROWS).evaluate_all("rows => rows.map(r => r.innerText.split('\\t'))")


def test_the_first_screen_has_the_verdicts_and_the_first_wrong_layer(visit, chain):
    report, results = chain
    page = visit(report)
    expect(page.get_by_role("heading", level=1)).to_have_text("model.tflite")
    for name, headline in ((COARSE_EXP, "gets the model wrong"), (CORRECT, "model is right")):
        card = page.get_by_role("article", name=name, exact=True)
        expect(card.locator(".standing")).to_contain_text(headline)
        expect(card.get_by_text(results[name]["message"])).to_be_in_viewport()
    expect(page.locator(".plot svg").first).to_be_in_viewport()
    first = fact(page, "First wrong layer")
    expect(first).to_have_text("#2 EXP grow")
    first.get_by_role("link").click()
    expect(page.locator(".headline .badge")).to_contain_text("mismatch")
    page.locator(".trail").get_by_role("link", name="Model").click()
    fact(page, "Finding").get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("EXP")


def test_the_tables_have_the_numbers_of_model_json(visit, chain):
    report, results = chain
    page = visit(report)
    rows = cells(page)
    assert len(rows) == 5
    for position, row in enumerate(rows):
        layers = [each["layers"][position] for each in results.values()]
        limits = [float(each) for each in row[2].split(" to ")]
        assert limits == pytest.approx(layers[0]["value_range"], rel=5e-3)
        for layer, shown in zip(layers, (row[3:7], row[7:11]), strict=True):
            assert shown[0] == ("CPU" if position == 3 else "target")
            assert shown[1].endswith(layer["verdict"])
            assert shown[2] == f"{percent(layer['error'])} ({percent(layer['band'])})"
            assert shown[3] == ("" if position == 3 else percent(layer["own_error"]))
    (output,) = results[COARSE_EXP]["outputs"]
    row = region(page, "Outputs").locator("tbody tr").first
    expect(row.locator(".bad").first).to_have_text(percent(output["relative_error"]))
    expect(row).to_contain_text(f"{output['cosine']:.6f}")


def test_the_plot_leaves_the_band_at_the_wrong_layer_and_leads_to_its_row(visit, chain):
    report, results = chain
    page = visit(report)
    plot = page.locator(".plot").first
    line, band = (
        np.array([each.split(",") for each in plot.locator(it).get_attribute("points").split()])
        for it in ("polyline", "polygon")
    )
    heights, band_heights = -line[:, 1].astype(float), -band[1:-1:2, 1].astype(float)
    errors = np.array([each["error"] for each in results[COARSE_EXP]["layers"]])
    assert list(heights > band_heights) == [False, False, True, True, True]
    assert np.corrcoef(heights[2:], np.log(errors[2:]))[0, 1] == pytest.approx(1)
    assert plot.locator("circle.wrong-layer").get_attribute("cx") == line[2, 0]
    expect(plot.locator("rect.on-cpu")).to_have_count(1)
    expect(page.locator(".plot").last.locator("circle.wrong-layer")).to_have_count(0)

    expect(plot.locator(".readout")).to_contain_text(f"#2 EXP grow · error {percent(errors[2])}")
    plot.locator("svg").press("ArrowRight")
    expect(plot.locator(".readout")).to_contain_text("on the CPU")
    plot.locator("circle.error").last.click()
    expect(page.locator("tr:focus")).to_contain_text("ABS last")
    expect(page.locator("tr:focus")).to_be_in_viewport()


def test_it_says_what_splits_the_model(visit, chain):
    panel = region(visit(chain[0]), f"Partitions and latency on {COARSE_EXP}")
    expect(fact(panel, "Partitions")).to_have_text("2: #0 to #2 (3 layers), #4")
    expect(fact(panel, "On the CPU")).to_contain_text("NNAPI has no equivalent of GELU")
    expect(fact(panel, "On the CPU").get_by_role("link")).to_have_text("#3 GELU smooth")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_fits_a_phone(visit, chain, theme):
    page = visit(chain[0], width=390, theme=theme)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_thousand_layers_can_be_searched_and_filtered(visit, chain, tmp_path):
    folder = shutil.copytree(chain[0].parent, tmp_path / "long")
    results = json.loads((folder / "model.json").read_bytes())
    for result in results:
        more = [result["layers"][-1] | {"number": str(n), "name": f"n{n}"} for n in range(5, 1000)]
        result["layers"] += more
    results[0]["layers"].pop(500)  # Another runtime may have a layer that this one lacks.
    (folder / "model.json").write_text(json.dumps(results), encoding="utf-8")
    page = visit(rebuilt(folder).report)
    assert len(cells(page)) < 100
    page.locator(ROWS).last.scroll_into_view_if_needed()
    expect(page.locator(ROWS).nth(100)).to_be_attached()
    page.get_by_label("Search").fill("grow")
    for key in ("End", "Enter"):
        page.locator(".plot svg").first.press(key)
    expect(page.locator("tr:focus td").first).to_have_text("999")
    assert [row[0] for row in cells(page)] == list(map(str, range(1000)))
    page.get_by_label("Search").fill("n500")
    ((*_, lacking, _, _, _, placed, _, _, _),) = cells(page)
    assert (lacking, placed) == ("", "target")
    page.get_by_label("Search").fill("")
    page.get_by_role("combobox", name="Layers").select_option("Wrong layers")
    assert [row[0] for row in cells(page)] == ["2"]
    page.locator(f"{ROWS} a").first.click()
    expect(page.locator(".headline")).to_be_visible()
    page.go_back()
    expect(page.locator(ROWS)).to_have_count(1)


def test_a_model_that_float16_breaks_and_its_signatures(visit, chain, tmp_path):
    np.save(tmp_path / "x.npy", np.float32([[1, 2, 3, 12]]))
    model = with_signatures(tmp_path, calm=unary("NEG"), steep=unary("EXP"))
    options = "--relaxed", "--input", tmp_path / "x.npy", "--device", "simulated:float16"
    report, _ = checked(model.rename(tmp_path / "steep.tflite"), *options)
    page = visit(report)
    expect(page.locator(".standing")).to_contain_text("precision is too low")
    expect(fact(page, "Breaks at")).to_have_text("#0 EXP exp")
    expect(fact(page, "First overflow")).to_contain_text("162,755")
    expect(fact(page, "Keep in float32")).to_contain_text("#0 EXP exp")
    expect(region(page, "Outputs").locator("tr", has_text="steep")).to_contain_text("not finite")
    expect(page.locator(f"{ROWS} .tag")).to_have_text(["calm", "steep"])
    expect(page.locator(".plot polyline")).to_have_count(2)

    both = tmp_path / "both.html"
    write_comparison([rebuilt(report.parent), rebuilt(chain[0].parent)], both)
    page = visit(both)
    expect(page.locator(".standing")).to_have_count(3)
    page.get_by_role("link", name="Model", exact=True).click()
    expect(page.locator(ROWS)).to_have_count(5)
    page.get_by_role("link", name="steep.tflite").click()
    expect(page.locator(ROWS)).to_have_count(2)
