// Draws the page of one result, with everything that the report holds about it.
const TIMES = ["Compiling", "Executing", "In the driver", "On the hardware", "Median", "Spread"];

async function caseView(route) {
  const everywhere = route.id ? matchingRows({ id: route.id }) : [];
  const [row] = matchingRows({ target: route.target, mode: route.mode }, everywhere);
  if (row === undefined) return notFound("case");
  const result = resultAt(row);
  const details = await detailsAt(row);
  const { finding, verdict } = result;
  const times = joined((details.times ?? []).map((time, step) => time !== null && `${TIMES[step]} ${brief(time)} ms`));
  const content = [
    trail(finding ? findingTrail(finding, row) : [link({ view: "results" }, {}, "Results"), "Case"]),
    box("headline", badge(verdict), heading(span("id", breakable(result.id, "/,"))), resultTags(result)),
    box(
      "panel",
      element("p", { className: "message" }, result.message || VERDICTS[verdict][1]),
      facts([
        ["Meaning", report.advice[verdict] && explanation(verdict)],
        ["About", details.description],
        ["Target", targetWords(result.target)],
        ["Case", joined([result.ops.join(", "), result.type, `${result.mode} mode`])],
        ["By CTS's rules", result.cts in VERDICTS ? [badge(result.cts), ctsRemark(result)] : result.cts],
        ["Baseline", result.known],
        ["Times", times.length > 0 && times],
      ]),
      replayCommands(result, savedCase(details)),
    ),
    reducedPanel(result, details.reduced),
    fails(verdict) && omissions(details),
    outputPanels(details, route),
    details.log && panel("Driver's log", preformatted("Log", details.log)),
    details.graphs && [
      panel("Graph", details.graphs.map(graphFigure)),
      panel("Parameters and tensors", details.graphs.map(graphTables)),
    ],
    details.saved_yaml && yamlPanel(details),
    everywhere.length > 1 &&
      panel(
        "This case elsewhere",
        pagedList("elsewhere", worstFirst(everywhere.filter((other) => other !== row)), resultRow),
      ),
  ];
  return { title: result.id, content };
}

function findingTrail(finding, row) {
  const members = membersOf(finding);
  const position = members.indexOf(row);
  const step = (rel, text, other) => other !== undefined && link(caseRoute(resultAt(other)), { rel }, text);
  return [
    link({}, {}, "Overview"),
    link(findingRoute(finding), {}, finding.title),
    span("", `Failure ${count(position + 1)} of ${count(members.length)}`),
    span("steps", step("prev", "← Previous", members[position - 1]), step("next", "Next →", members[position + 1])),
  ];
}

function yamlPanel({ yaml, saved_yaml }) {
  const saved = element(
    "details",
    { open: !yaml },
    element("summary", {}, "As saved: every operand, in NNAPI's order"),
    preformatted("Saved YAML", saved_yaml),
  );
  const isPartial = /<\d+ values>|characters left out/.test(yaml);
  return panel(
    "YAML",
    yaml && (isPartial ? preformatted("YAML", yaml) : copyable("the YAML", yaml)),
    isPartial && quiet("Long tensors are left out here. The saved case in the run's folder has them."),
    saved,
  );
}

function ctsRemark({ verdict, cts }) {
  if (fails(verdict) && cts === "pass") return " CTS would miss this failure.";
  return fails(cts) && verdict === "pass" && " Its fixed tolerance is tighter than correct arithmetic needs here.";
}

function omissions({ folder, hasEvidence, trouble, wrong_outputs, differences }) {
  if (!folder)
    return notice(
      "No saved case.",
      "The run's folder didn't have this failure's files, so there is no graph, heat map or command.",
    );
  if (!hasEvidence)
    return notice(
      "Shortened.",
      "To keep this file small, the graph, the YAML and the heat map of this failure are left out. Replaying it gives a report with all of them.",
    );
  return [
    trouble && notice("", trouble),
    wrong_outputs > differences.length &&
      notice("Shortened.", `${count(wrong_outputs)} outputs are wrong, and the first ${differences.length} are shown.`),
  ];
}

function outputPanels({ differences, maps, trouble }, route) {
  const names = new Set([...differences, ...(maps ?? [])].map(({ output }) => output));
  return [...names].map((name, position) => {
    const [difference, map] = [differences, maps ?? []].map((each) => each.find(({ output }) => output === name));
    const lacksMap = maps && !map && !trouble && difference.worst;
    return panel(
      `Output: ${name}`,
      difference && differenceSummary(difference, map),
      map && errorCharts(map, route, `slice${position || ""}`),
      lacksMap &&
        quiet(
          "This output has no heat map. Only the first 8 outputs that are judged element by element get one, if they have up to 4 million elements.",
        ),
      difference?.worst && elementTable(difference),
    );
  });
}

function differenceSummary({ expected_shape, actual_shape, wrong, worst, pattern }, map) {
  if (!worst)
    return facts([
      ["Expected shape", bracketed(expected_shape)],
      ["Actual shape", bracketed(actual_shape)],
    ]);
  const total = product(expected_shape);
  const state = map && !map.by_bounds ? "flagged" : "wrong";
  return quiet(
    `Shape ${bracketed(expected_shape)}. Elements ${state}: ${count(wrong)} of ${count(total)} (${percent(wrong, total)}).`,
    pattern && [" Pattern: ", span("pattern", pattern), "."],
  );
}

function elementTable({ elements, expected_shape }) {
  const rows = elements.map(([index, expected, actual, allowed, wrong]) =>
    tableRow(
      [bracketed(index), expected, actual, errorText(expected, actual), allowed, wrong && "✕ wrong"],
      wrong ? "wrong" : "",
    ),
  );
  const title =
    elements.length === product(expected_shape) ? "Every element" : `The worst ${counted(elements.length, "element")}`;
  return [
    element("h3", {}, title),
    box("elements", table(title, ["Index", "Expected", "Actual", "Error", "Allowed error", ""], rows)),
  ];
}

function errorText(expected, actual) {
  const error = Number(actual) - Number(expected);
  return Number.isFinite(error) ? signed(error) : "";
}
