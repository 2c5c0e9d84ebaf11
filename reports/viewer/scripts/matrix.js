// Draws the matrix, which has operations by types for one target, or several targets side by side.
const TYPE_ORDER = ["float32", "float32, relaxed", "float16", "quant8_asymm", "quant8_asymm_signed"];

function matrixView(route) {
  const { targets } = report;
  const chosen = targets.length === 1 ? targets[0] : targets.find(({ key }) => key === route.target);
  const [choices, grid] = [element("nav", { className: "chips", ariaLabel: "Targets" }), box("")];
  const refresh = (filters) => {
    const choice = (text, target) =>
      link(
        { ...filters, target: target?.key, without: "" },
        { className: "chip", ariaCurrent: target === chosen ? "true" : null },
        text,
      );
    if (targets.length > 1)
      fill(
        choices,
        choice("Side by side"),
        targets.map((target) => choice(breakable(target.title), target)),
      );
    fill(grid, chosen ? typeMatrix(filters, chosen) : sideBySide(filters));
  };
  const form = filterForm(
    route,
    refresh,
    searchField(route, "Search operations, parameters and messages"),
    modeField(route),
    changeField(route),
    checkField(route, "failing", "Only rows with failures"),
    differField(route),
    !chosen &&
      targets.length > 2 &&
      box("columns", "Columns:", targets.map(columnField(route))),
  );
  return {
    title: "Matrix",
    content: [
      box("titled", heading("Matrix"), quiet(outcomeLegend())),
      targets.length === 1 && quiet(targetWords(chosen)),
      choices,
      form,
      grid,
    ],
  };
}

const columnField = (route) => (target) => {
  const checked = comparedTargets(route).includes(target);
  const toggle = element("input", { type: "checkbox", name: "without", value: target.number + 1, checked });
  return element("label", { className: "check" }, toggle, span("", breakable(target.title)));
};

// Counts the outcomes by the matrix's row, then by type, and then by the target's number.
function tallyCells(rows) {
  const subjects = new Map();
  const outcomes = report.columns.verdict.values.map(outcomeOf);
  const entry = (map, key, make) => map.get(key) ?? map.set(key, make()).get(key);
  for (const row of rows) {
    const types = entry(subjects, valueAt("subject", row), () => new Map());
    const cells = entry(types, valueAt("type", row), () => new Map());
    const cell = entry(cells, valueAt("target", row), () => ({}));
    const change = valueAt("change", row);
    for (const key of [outcomes[report.columns.verdict.codes[row]], change && report.groups[change[0]].outcome])
      if (key) cell[key] = (cell[key] ?? 0) + 1;
  }
  return [...subjects].sort(([a], [b]) => (a === GRAPHS) - (b === GRAPHS) || (a < b ? -1 : 1));
}

function inTypeOrder(types) {
  const rank = (type) =>
    TYPE_ORDER.includes(type) ? TYPE_ORDER.indexOf(type) : TYPE_ORDER.length + (type === INVALID);
  return [...new Set(types)].sort((a, b) => rank(a) - rank(b) || (a < b ? -1 : 1));
}

const hasFailure = (cells) => [...cells.values()].some((cell) => cell.failed);

function typeMatrix(filters, target) {
  const subjects = tallyCells(matchingRows({ ...filters, target: target.key })).filter(
    ([, types]) => !filters.failing || [...types.values()].some(hasFailure),
  );
  const columns = inTypeOrder(subjects.flatMap(([, types]) => [...types.keys()]));
  const lines = subjects.map(([subject, types]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, breakable(subject, "_")),
      columns.map((type) => matrixCell(types.get(type)?.get(target.number), filters, subject, type, target)),
    ),
  );
  return matrixTable(["Operation", ...columns.map((type) => breakable(type, "_"))], lines);
}

function sideBySide(filters) {
  const targets = comparedTargets(filters);
  const rows = matchingRows(filters).filter(where("target", (number) => targets.includes(report.targets[number])));
  const lines = tallyCells(rows).flatMap(([subject, types]) =>
    inTypeOrder(types.keys())
      .filter((type) => !filters.failing || hasFailure(types.get(type)))
      .map((type, position, shown) =>
        element(
          "tr",
          { className: position ? "continued" : "" },
          !position && element("th", { scope: "row", rowSpan: shown.length }, breakable(subject, "_")),
          element("th", { scope: "row", className: "type" }, breakable(type, "_")),
          targets.map((target) => matrixCell(types.get(type).get(target.number), filters, subject, type, target)),
        ),
      ),
  );
  const caption = (target) => [
    breakable(target.title, "+/:_"),
    span("quiet", joined([KINDS[target.kind], target.model, target.model && target.accelerator_version])),
  ];
  return matrixTable(["Operation", "Type", ...targets.map(caption)], lines, "sides");
}

function matrixTable(headings, lines, className = "") {
  return lines.length
    ? box(`matrix ${className}`, table("Matrix", headings, lines))
    : box("empty", "No result matches.");
}

function matrixCell(cell, filters, subject, type, target) {
  if (!cell) return element("td", {});
  const present = Object.keys(OUTCOMES).filter((outcome) => cell[outcome]);
  const changes = [
    cell.regression && counted(cell.regression, "regression"),
    cell.fix && counted(cell.fix, "fix", "fixes"),
  ];
  const words = [...present.map((outcome) => `${count(cell[outcome])} ${OUTCOMES[outcome].words}`), ...changes]
    .filter(Boolean)
    .join(", ");
  return element(
    "td",
    {},
    link(
      {
        ...filters,
        view: "results",
        failing: "",
        without: filters.differ && filters.without,
        subject,
        type,
        target: target.key,
      },
      {
        className: `cell ${OUTCOMES[present[0]].tone}`,
        title: words,
        ariaLabel: `${subject}, ${type}, ${target.title}: ${words}`,
      },
      amounts(cell),
      changes[0] && tag(changes[0], "bad"),
      changes[1] && tag(changes[1], "good"),
    ),
  );
}
