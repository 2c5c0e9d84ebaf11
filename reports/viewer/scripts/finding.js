// Draws the page of one finding, with its condition, its smallest case and its failures.
async function findingView(route) {
  const finding = report.findings[route.finding - 1];
  if (!finding) return notFound("finding");
  const members = membersOf(finding);
  const smallest = resultAt(members[0]);
  const details = await detailsAt(smallest.row);
  // If the smallest case didn't fail again, another one was reduced.
  const reducedRow = members.find(where("reduced", Boolean)) ?? smallest.row;
  const { reduced } = await detailsAt(reducedRow);
  const { explanation } = finding;
  const list = resultList(members);
  list.refresh(route);
  const content = [
    trail(link({}, {}, "Overview"), `Finding ${finding.number + 1} of ${report.findings.length}`),
    box("headline", badge(finding.verdict), heading(findingWords(finding)), finding.known && tag("known", "gap")),
    box(
      "panel",
      facts([
        [
          "Failed",
          `${count(finding.count)} of the ${counted(finding.total, "result")} under this condition (${percent(finding.count, finding.total)})`,
        ],
        ["Pattern", finding.pattern],
        ["Target", targetWords(finding.target)],
        ["Operations", finding.ops.length > 1 && finding.ops.join(", ")],
        ["Verdicts", breakdown("verdict", members)],
        ["By CTS's rules", breakdown("cts", members)],
        ["Types", breakdown("type", members)],
        ["Modes", hasSeveral("mode") && breakdown("mode", members)],
      ]),
    ),
    experimentsPanel(finding),
    explanation?.reduced
      ? reducedPanel({ target: finding.target, mode: explanation.mode }, explanation.reduced, explanation)
      : reducedPanel(resultAt(reducedRow), reduced),
    panel(
      "Smallest case",
      box("rows", resultRow(smallest.row)),
      replayCommands(smallest, savedCase(details)),
      !reduced?.program && exportCommands(smallest, savedCase(details)),
      details.maps?.slice(0, 1).map((map) => errorCharts(map, route, "slice")),
      details.graphs && [element("h3", {}, "Its graph"), graphFigure(details.graphs[0], 0, [])],
    ),
    element(
      "section",
      { ariaLabel: "Failures" },
      box("titled", element("h2", {}, "Failures")),
      filterForm(list.refresh, searchField(route, "Search these failures")),
      list.content,
    ),
  ];
  return { title: finding.title, content };
}

// Says how far the experiments bear the condition out, and which changes made no difference.
function experimentsPanel({ explanation, confirmed, is_guess }) {
  if (!explanation?.has_condition) {
    const guess = "This condition only describes the cases that ran. `conformance reduce` tests it on the device.";
    return is_guess && panel("Experiments", quiet(guess));
  }
  const [failed, tried] = explanation.inside;
  const standing = explanation.is_finished ? "Not confirmed" : "Cut off. `conformance reduce` goes on from here.";
  return panel(
    "Experiments",
    facts([
      ["The condition", confirmed ? "Confirmed on fresh cases" : standing],
      ["Under it", `${count(failed)} of ${counted(tried, "case")} failed`],
      ["Outside it", explanation.outside > 0 && `${counted(explanation.outside, "case")} passed`],
      ["Cost", counted(explanation.experiments, "compilation")],
    ]),
    explanation.irrelevant.length > 0 && [
      element("h3", {}, "Changes that didn't matter"),
      box("irrelevant", facts(explanation.irrelevant)),
    ],
  );
}

// Draws a failure's reduced case, if it has one, beside the twin that passes.
function reducedPanel(result, reduced, { twin, difference, message } = {}) {
  if (!reduced) return null;
  const file = (path) => span("id", path);
  const yaml = (name, { text, is_cut }) =>
    is_cut ? [preformatted(`${name} YAML`, text), quiet("Only its start is shown here.")] : copyable(`the ${name.toLowerCase()} YAML`, text);
  const side = (title, ...content) => element("div", {}, element("h3", {}, title), content);
  return panel(
    "Reduced case",
    twin
      ? [
          facts([
            ["It gives", message],
            ["The one difference", element("strong", {}, difference)],
          ]),
          box("twins", side("This fails", yaml("Reduced", reduced)), side("This passes", yaml("Twin", twin))),
        ]
      : yaml("Reduced", reduced),
    box(
      "files",
      facts([
        ["In the run's folder", file(reduced.yaml)],
        [reduced.program?.endsWith(".py") ? "As a Python script" : "As a C program", reduced.program && file(reduced.program)],
        ["Its twin", twin && file(twin.yaml)],
      ]),
    ),
    replayCommands(result, reduced.yaml),
  );
}

// Returns the rows of a finding's failures, with the smallest case first.
function membersOf(finding) {
  const rows = matchingRows({ finding: finding.number + 1 });
  const [smallest = rows[0]] = matchingRows({ id: finding.case, mode: finding.mode }, rows);
  return [smallest, ...worstFirst(rows.filter((row) => row !== smallest))];
}

function breakdown(name, rows) {
  const counts = new Map();
  for (const row of rows) counts.set(valueAt(name, row), (counts.get(valueAt(name, row)) ?? 0) + 1);
  return joined([...counts].sort(([, a], [, b]) => b - a).map(([value, number]) => `${count(number)} ${value}`));
}

function targetWords(target) {
  return [
    joined([
      span("", breakable(target.title)),
      target.model,
      target.model && target.accelerator_version && `driver ${target.accelerator_version}`,
    ]),
    " ",
    kindTag(target),
  ];
}

function trail(...steps) {
  return element("nav", { className: "trail quiet", ariaLabel: "Where you are" }, steps);
}
