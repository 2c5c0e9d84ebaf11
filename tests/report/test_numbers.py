"""Compares the numbers on each failure's page with the arrays of the run's folder."""

import json
import re
import shutil

import numpy as np
import pytest

from conformance.report.page import blocks
from tests.report.runs import case, rebuilt

# Points at every cell of each heat map, and collects that with the text of the page's figures.
READ_PAGE = """() => {
  const texts = (scope, css) => [...scope.querySelectorAll(css)].map((e) => e.textContent);
  const rows = (scope) => [...scope.querySelectorAll("tbody tr")].map((row) => texts(row, "td"));
  const readouts = (canvas) => {
    const [down, across] = canvas.ariaLabel.match(/\\d+/g).map(Number);
    const { x, y, width, height } = canvas.getBoundingClientRect();
    return Array.from({ length: down * across }, (_, cell) => {
      const clientX = x + ((cell % across) + 0.5) * (width / across);
      const clientY = y + (Math.floor(cell / across) + 0.5) * (height / down);
      canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
      return canvas.closest(".heat").querySelector(".readout").textContent;
    });
  };
  const all = (selector) => [...document.querySelectorAll(selector)];
  return {
    outputs: all("[aria-label^='Output: ']").map((panel) => ({
      name: panel.ariaLabel.slice("Output: ".length),
      summary: texts(panel, ":scope > .quiet")[0],
      rows: rows(panel),
      readouts: [...panel.querySelectorAll("canvas")].flatMap(readouts),
      legend: texts(panel, ".legend").join(),
      bars: texts(panel, ".histogram rect title"),
      captions: texts(panel, ".histogram figcaption"),
    })),
    executions: all("[aria-label=Executions] .elements").map((table) => ({
      title: texts(table, "h3")[0],
      headings: texts(table, "th"),
      rows: rows(table),
      caption: texts(table, ".quiet")[0],
    })),
    writes: texts(document, ".memory figcaption"),
    tensors: all("[aria-label=Tensors]").flatMap(rows),
  };
}"""
NUMBER = r"[-+]?\d[\d,]*\.?\d*(?:e[-+]?\d+)?"
FILES = {"First": "first", "Second, on other inputs": "other", "Last": "last"}
FILES |= {"Right": "expected", "Right on other inputs": "expected"}


def numbers(text):
    return [float(each.replace(",", "")) for each in re.findall(NUMBER, text)]


class Output:
    """An Output has a stored output's arrays, and checks text against them."""

    def __init__(self, run, failure, name):
        names = [each.name for each in run.saved_case(failure).model.main.output_operands]
        tensors = run.tensors(failure, names.index(name))
        self.expected, self.actual, (self.low, self.high) = tensors
        self.error = self.actual - self.expected.astype(float)
        self.wrong = ~((self.low <= self.actual) & (self.actual <= self.high))
        self.sizes = np.where(self.wrong, np.nan_to_num(abs(self.error), nan=np.inf), 0)

    def check_element(self, index, expected, actual, allowed, is_wrong):
        assert (expected, actual) == (str(self.expected[index]), str(self.actual[index]))
        assert is_wrong == self.wrong[index]
        right, ends = float(self.expected[index]), [abs(each) for each in numbers(allowed)]
        limits = [right - self.low[index], self.high[index] - right]
        assert [ends[0], ends[-1]] == pytest.approx(limits, rel=0.051)  # They have two digits.

    def check_table(self, rows):
        indexes = [tuple(json.loads(row[0])) for row in rows]
        for index, (_, expected, actual, error, allowed, mark) in zip(indexes, rows, strict=True):
            self.check_element(index, expected, actual, allowed, bool(mark))
            assert float(error or "nan") == pytest.approx(self.error[index], 0.006, 0, nan_ok=True)
        if len(rows) < self.error.size:
            past = np.maximum(self.low - self.actual, self.actual - self.high)
            ranked = past if self.wrong.any() else abs(self.error)
            worst = np.sort(ranked, axis=None)[::-1][: len(rows)]
            assert [ranked[index] for index in indexes] == pytest.approx(worst, rel=0.01)

    def check_heat_map(self, readouts, legend):
        pattern = r"(\[.*\]) (wrong|in bounds): expected (.*), got (.*); allowed error (.*)"
        cells = {}
        for index, state, *values in (re.fullmatch(pattern, each).groups() for each in readouts):
            cells[tuple(json.loads(index))] = state
            self.check_element(tuple(json.loads(index)), *values, state == "wrong")
        # Each cell is the worst along the axes that the plane doesn't show.
        axes = range(self.sizes.ndim)
        choices = [(a, b) for a in axes for b in axes if a <= b]
        assert any(self._is_worst_on(plane, cells) for plane in choices)
        finite = self.sizes[np.isfinite(self.sizes)]
        assert (numbers(legend) or [0]) == pytest.approx([finite.max(initial=0)], rel=0.006)

    def _is_worst_on(self, plane, cells):
        others = tuple(axis for axis in range(self.sizes.ndim) if axis not in plane)
        worst = self.sizes.max(others, keepdims=True)
        spread = np.broadcast_to(worst, self.sizes.shape)
        return len(cells) == worst.size and all(self.sizes[at] == spread[at] for at in cells)

    def check_histogram(self, bars, caption):
        finite = np.isfinite(self.error)
        counts = [np.sum(finite & ~self.wrong), np.sum(finite & self.wrong), np.sum(~finite)]
        assert [*numbers(caption), 0][:3] == counts
        for words, errors in (("in bounds", ~self.wrong), ("wrong", self.wrong)):
            own = [numbers(each) for each in bars if words in each]
            centres = np.array([centre for _, centre in own])
            nearest = [abs(centres - each).argmin() for each in self.error[errors & finite]]
            assert np.bincount(nearest, minlength=len(own)).tolist() == [n for n, _ in own]

    def check_spreads(self, bars, captions, unrounded):
        assert sum(numbers(each)[0] for each in bars) == sum(numbers(each)[0] for each in captions)
        if self.expected.dtype.kind == "f":
            bits = -np.log2(abs(self.error / self.expected)[self.error != 0])
            assert numbers(captions[0]) == pytest.approx([bits.size, np.median(bits)], abs=0.051)
            for amount, least, most in map(numbers, bars):
                assert amount == np.sum((least <= bits.clip(0, 27)) & (bits.clip(0, 27) < most))
            return
        errors = self.actual - np.load(unrounded) if unrounded.exists() else self.error
        for caption in captions:
            assert numbers(caption)[1] == pytest.approx(errors.mean(), abs=0.03)
        for amount, least, most in map(numbers, bars):
            assert amount <= np.sum((least - 1e-6 <= errors) & (errors <= most + 1e-6))


def check_output(run, failure, shown):
    output = Output(run, failure, shown["name"])
    counted = output.wrong if output.wrong.any() else output.error != 0
    shape, size = output.expected.shape, output.expected.size
    assert numbers(shown["summary"].replace(", ", " ").partition("(")[0]) == [
        *shape,
        counted.sum(),
        size,
    ]
    output.check_table(shown["rows"])
    if shown["readouts"]:
        output.check_heat_map(shown["readouts"], shown["legend"])
        output.check_histogram(shown["bars"], *shown["captions"])
    elif shown["bars"]:
        unrounded = run.folder / failure.evidence / "unrounded_0.npy"
        output.check_spreads(shown["bars"], shown["captions"], unrounded)


def check_executions(saved, folder, table):
    kind, name = table["title"].split(": ")
    main = saved.model.main
    operands = main.input_operands if kind == "Input" else main.output_operands
    position = [each.name for each in operands].index(name)
    if kind == "Input":
        arrays = [saved.inputs[position], np.load(folder / f"other_input_{position}.npy")]
    else:
        arrays = [np.load(folder / f"{FILES[h]}_{position}.npy") for h in table["headings"][1:]]
        first, later = arrays[0], arrays[-2]
        differing = np.sum((first != later) & ~(np.isnan(first) & np.isnan(later)))
        assert table["caption"].startswith(
            f"{differing:,} of {first.size:,} " if differing else "The second answer is the same"
        )
    for index, *cells in table["rows"]:
        assert cells == [str(each[tuple(json.loads(index))]) for each in arrays]


def check_writes(run, failure, caption):
    changed, first, last, size = numbers(caption)
    actual = run.tensors(failure).actual
    assert size == actual.nbytes
    if "input x" in caption:  # That fault leaves the result in the input.
        before, after = (
            each.ravel().view(np.uint8) for each in (*run.saved_case(failure).inputs, actual)
        )
        at = np.flatnonzero(before != after)
        assert [changed, first, last] == [at.size, at[0], at[-1]]
    else:
        assert [changed, first, last] == [-size % 16, size, size + -size % 16 - 1]


def check_tensors(saved, rows):
    main = saved.model.main
    values = dict(zip((each.name for each in main.input_operands), saved.inputs, strict=True))
    for name, _, _, shape, *rest in rows:
        (operand,) = (each for each in main.operands if each.name == name)
        assert json.loads(shape) == list(operand.shape)
        value = values.get(name, operand.value)
        if value is not None and value.size <= 16:
            assert np.array_equal(np.array(json.loads(rest[-1]), value.dtype), value)


def pages(visit, run):
    page = visit(run.report)
    for failure in run.failures():
        page.evaluate("(hash) => (location.hash = hash)", case(failure.id[2:], mode=failure.mode))
        page.locator(f'main[aria-busy=false] dd:has-text("{failure.mode} mode")').wait_for()
        page.get_by_role("heading", name=failure.id, exact=True).wait_for()
        assert not re.search(r"undefined|null|\[object", page.locator("main").inner_text())
        yield failure, page.evaluate(READ_PAGE)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_every_number_of_every_kind_of_failure(visit, every_kind):
    seen = set()
    for failure, shown in pages(visit, every_kind):
        saved = every_kind.saved_case(failure)
        for output in shown["outputs"]:
            check_output(every_kind, failure, output)
        for table in shown["executions"]:
            check_executions(saved, every_kind.folder / failure.evidence, table)
        for caption in shown["writes"]:
            check_writes(every_kind, failure, caption)
        check_tensors(saved, shown["tensors"])
        parts = {
            "map": any(each["readouts"] for each in shown["outputs"]),
            "spread": any(each["bars"] and not each["readouts"] for each in shown["outputs"]),
            "answers": any(each["title"].startswith("Answers") for each in shown["executions"]),
            "inputs": any(each["title"].startswith("Input") for each in shown["executions"]),
            "writes": shown["writes"],
        }
        seen.add((failure.id[2:], failure.mode, failure.verdict, *filter(parts.get, parts)))
    assert seen >= {
        ("padded[nchw]", "sync", "mismatch", "map"),
        ("biased[quant8]", "sync", "imprecise", "spread"),
        ("long_sums", "sync", "imprecise", "spread"),
        ("overrun", "sync", "unsafe", "writes"),
        ("in_place", "sync", "unsafe", "writes"),
        ("unwritten", "sync", "unsafe", "map", "answers"),
        ("racing", "sync", "unstable", "map", "answers"),
        ("stale", "burst", "mismatch", "map", "answers", "inputs"),
        ("lone", "sync", "crash"),
    }


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_shortened_failure_has_its_worst_eight(visit, every_kind, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "MOST_CASES", 0)
    run, lengths = rebuilt(shutil.copytree(every_kind.folder, tmp_path / "run")), {}
    for failure, shown in pages(visit, run):
        for output in shown["outputs"]:
            check_output(run, failure, output)
            lengths[failure.id, failure.mode] = len(output["rows"])
        assert shown["tensors"]
    assert lengths["t/chain", "sync"] == lengths["t/padded", "sync"] == 8
