// Draws the list of results, with its filters.

// Only a link sets these filters, so each is shown as a chip that removes it.
const CHIPS = {
  subject: (name) => `Matrix row: ${name}`,
  flow: () => "Only IF and WHILE",
  models: (kind) => `Only ${kind} models`,
  id: (id) => `Case: ${id}`,
  finding: (number) => `Finding ${number}`,
  without: (numbers) => `Compared without column ${numbers}`,
};

function resultsView(route) {
  const verdicts = Object.keys(VERDICTS).filter((verdict) => report.columns.verdict.values.includes(verdict));
  const [chips, list] = [box("chips"), resultList(worstFirst(report.rows))];
  const refresh = (filters) => {
    const chip = (name) =>
      link(
        { ...filters, view: "results", [name]: "" },
        { className: "chip", title: "Remove this filter" },
        CHIPS[name](filters[name]),
        " ×",
      );
    fill(
      chips,
      Object.keys(CHIPS)
        .filter((name) => filters[name])
        .map(chip),
    );
    list.refresh(filters);
  };
  const form = filterForm(
    refresh,
    searchField(route, "Search ids, operations and messages"),
    selectField(route, "verdict", "Verdict", "All verdicts", [["failed", "any failure"], ...verdicts]),
    selectField(route, "op", "Operation", "All operations", distinct("ops")),
    selectField(route, "type", "Type", "All types", distinct("type")),
    modeField(route),
    (hasSeveral("target") || route.target) &&
      selectField(
        route,
        "target",
        "Target",
        "All targets",
        report.targets.map(({ key, title }) => [key, title]),
      ),
    selectField(route, "cts", "CTS", "Any CTS verdict", [
      ["fails", "CTS would fail"],
      ["misses", "CTS misses the failure"],
      ["blames", "only CTS would fail"],
    ]),
    (hasSeveral("known") || route.baseline) &&
      selectField(route, "baseline", "Baseline", "Known or not", [
        ["new", "new failures"],
        ["known", "known failures"],
        ["passing", "now passes"],
      ]),
    changeField(route),
    differField(route),
  );
  refresh(route);
  const title = route.change ? "Changes" : "Results";
  const about = route.change && quiet("A regression fails now and didn't in the run before. A fix is the reverse.");
  return { title, content: [box("titled", heading(title), about), form, chips, list.content] };
}

function modeField(route) {
  return (hasSeveral("mode") || route.mode) && selectField(route, "mode", "Mode", "All modes", distinct("mode"));
}

function changeField(route) {
  const options = [
    ["any", "any change"],
    ["regression", "regressions"],
    ["fix", "fixes"],
  ];
  return report.runs.length > 1 && selectField(route, "change", "Change", "Changed or not", options);
}

function differField(route) {
  return report.targets.length > 1 && checkField(route, "differ", "Only where they differ");
}

function resultList(rows) {
  const [status, list] = [element("p", { className: "quiet", role: "status" }), box("")];
  const refresh = (filters) => {
    const matches = matchingRows(filters, rows);
    status.textContent = `${count(matches.length)} of ${counted(rows.length, "result")}`;
    fill(list, matches.length ? pagedList("results", matches, resultRow) : box("empty", "No result matches."));
  };
  return { refresh, content: [status, list] };
}

function resultRow(row) {
  const result = resultAt(row);
  return link(
    caseRoute(result),
    { className: "row result" },
    badge(result.verdict),
    span("what", span("id", result.id), result.message && span("quiet", result.message)),
    span(
      "tags",
      resultTags(result),
      hasSeveral("mode") && tag(result.mode),
      hasSeveral("target") && tag(result.target.title),
    ),
  );
}

function resultTags({ verdict, known, change }) {
  return [
    change && tag(`${change[0]}: was ${change[1]}`, change[0] === "fix" ? "good" : "bad"),
    known && fails(verdict) && tag("known", "gap"),
    known && verdict === "pass" && tag("now passes", "good"),
  ];
}
