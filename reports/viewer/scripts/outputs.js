// Draws what is wrong with a result's outputs: their elements, the answers of repeated executions, and stray writes.
const TURNS = { other: "the second execution, which had other inputs", last: "the last execution, with the case's inputs again" };

function outputPanels({ verdict }, { differences, pictures, trouble, turn }, route) {
  return differences.map((difference, position) => {
    const picture = pictures?.[position];
    const lacksPicture = pictures && !picture && !trouble && difference.worst;
    return panel(
      `Output: ${difference.output}`,
      TURNS[turn] && element("p", {}, `This is the answer of ${TURNS[turn]}.`),
      differenceSummary(verdict, difference, picture),
      picture && outputPicture(picture, route, `slice${position || ""}`),
      lacksPicture &&
        quiet("This output has no picture. Only the first 8 that are judged element by element get one, up to 4 million elements."),
      difference.worst && elementTable(difference),
    );
  });
}

const outputPicture = (picture, route, parameter) =>
  picture.spreads ? box("charts", picture.spreads.map(spreadChart)) : errorCharts(picture, route, parameter);

function differenceSummary(verdict, { expected_shape, actual_shape, wrong, worst, pattern, is_within }, picture) {
  if (!worst)
    return facts([
      ["Expected shape", bracketed(expected_shape)],
      ["Actual shape", bracketed(actual_shape)],
    ]);
  const total = product(expected_shape);
  const [size, share] = [`Shape ${bracketed(expected_shape)}.`, `${count(wrong)} of ${count(total)} (${percent(wrong, total)})`];
  if (verdict === "inconclusive") return quiet(`${size} Elements far off, though within their limits: ${share}.`);
  if (is_within)
    return quiet(`${size} Every element is within its limits. Elements that differ from the reference's: ${share}.`);
  const state = picture?.by_bounds === false ? "flagged" : "wrong";
  return quiet(`${size} Elements ${state}: ${share}.`, pattern && [" Pattern: ", span("pattern", pattern), "."]);
}

function elementTable({ elements, expected_shape, is_within }) {
  const rows = elements.map(([index, expected, actual, error, allowed, wrong]) =>
    tableRow(
      [bracketed(index), expected, actual, error === null ? "" : signed(error), allowed, wrong && "✕ wrong"],
      wrong ? "wrong" : "",
    ),
  );
  const some = is_within ? `The ${counted(elements.length, "largest difference")}` : `The worst ${counted(elements.length, "element")}`;
  const title = elements.length === product(expected_shape) ? "Every element" : some;
  return [subheading(title), box("elements", table(title, ["Index", "Expected", "Actual", "Error", "Allowed error", ""], rows))];
}

// Draws the answers of one compiled model side by side, and the other inputs if the failure is about them.
function executionsPanel({ executions }) {
  if (!executions) return null;
  const compared = ({ title, headings, rows, caption }) =>
    element(
      "div",
      { className: "elements" },
      subheading(title),
      table(
        title,
        ["Index", ...headings],
        rows.map(([index, differs, ...values]) => tableRow([bracketed(index), ...values], differs ? "differs" : "")),
      ),
      quiet(caption),
    );
  return panel(
    "Executions",
    element("p", {}, executions.summary),
    executions.answers.map(compared),
    box("beside", executions.inputs.map(compared)),
  );
}

function strayWritesPanel({ stray_writes, differences, stage }) {
  if (!stray_writes.length) return null;
  const values = !differences.length && !stage && quiet("No value of an output is outside its limits.");
  return panel("Where it wrote", stray_writes.map(strayWriteFigure), values);
}

// Draws a tensor's bytes and those that changed. Long stretches are shortened, so that a few bytes show beside millions.
function strayWriteFigure({ tensor, size, first, last, changed }) {
  const cuts = [...new Set([0, size, first, last + 1])].sort((a, b) => a - b);
  const stretches = cuts.slice(1).map((end, position) => {
    const start = cuts[position];
    const [isInside, isHit] = [start >= 0 && end <= size, start >= first && end <= last + 1];
    return element(
      "div",
      { className: `stretch${isInside ? " inside" : ""}${isHit ? " hit" : ""}`, style: { flexGrow: Math.log2(1 + end - start) } },
      span("name", isHit ? "✕ written" : isInside ? tensor : "untouched"),
      span("bytes", end - start > 1 ? `${count(start)} to ${count(end - 1)}` : count(start)),
    );
  });
  const range = first < last ? `from byte ${count(first)} to byte ${count(last)}` : `at byte ${count(first)}`;
  const words = `${counted(changed, "byte")} changed, ${range}, counting from the start of ${tensor}, which has ${counted(size, "byte")}.`;
  return element("figure", { className: "memory" }, box("stretches", stretches), element("figcaption", {}, words));
}
