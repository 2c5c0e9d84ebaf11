// One failure, opened: expected beside actual, the log, and where its files are.
function failureDetails(result) {
  const { description, differences, log, evidence, cts_verdict } = result.details;
  return element(
    "div",
    { className: "failure" },
    description && element("p", {}, description),
    differences.map(differenceView),
    log && [element("h3", {}, "Log"), element("pre", {}, log)],
    element(
      "p",
      { className: "quiet" },
      `CTS's verdict: ${cts_verdict}. The case and its tensors are in the run's folder, under `,
      element("code", {}, evidence),
    ),
  );
}

function differenceView(difference) {
  const shape = (sizes) => `[${sizes.join(", ")}]`;
  const title = element("h3", {}, `${difference.output} ${shape(difference.expected_shape)}`);
  if (!difference.worst) {
    const row = ["shape", shape(difference.expected_shape), shape(difference.actual_shape)];
    return element("section", {}, title, table(["", "Expected", "Actual"], [tableRow(row, true)]));
  }
  const total = difference.expected_shape.reduce((product, size) => product * size, 1);
  const shown = difference.elements.length;
  const part = shown < Math.min(total, difference.wrong) ? ` The worst ${shown} are shown.` : "";
  const rows = difference.elements.map(({ index, expected, actual, allowed, wrong }) =>
    tableRow([shape(index), expected, actual, errorText(expected, actual), allowed, wrong ? "✕ wrong" : ""], wrong),
  );
  return element(
    "section",
    {},
    title,
    element("p", {}, `${count(difference.wrong)} of ${count(total)} elements are wrong.${part}`),
    table(["Index", "Expected", "Actual", "Error", "Allowed", ""], rows),
  );
}

function errorText(expected, actual) {
  const error = Number(actual) - Number(expected);
  return Number.isFinite(error) ? String(Number(error.toPrecision(3))) : "";
}

function table(headings, rows) {
  const head = element("tr", {}, headings.map((text) => element("th", { scope: "col" }, text)));
  const grid = element("table", {}, element("thead", {}, head), element("tbody", {}, rows));
  return element("div", { className: "scroll", tabIndex: 0 }, grid);
}

function tableRow(cells, wrong) {
  return element("tr", { className: wrong ? "wrong" : "" }, cells.map((text) => element("td", {}, text)));
}
