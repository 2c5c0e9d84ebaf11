// Draws the list of results, with its filters.
function resultsView(route) {
  const verdicts = Object.keys(VERDICTS).filter((verdict) => report.columns.verdict.values.includes(verdict));
  const list = resultList(orderedResults);
  const form = filterForm(
    route,
    list.refresh,
    searchField(route, "Search ids, parameters, verdicts and messages"),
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
    (hasSeveral("known") || distinct("demanded").length > 0 || route.baseline) &&
      selectField(route, "baseline", "Baseline", "Known or not", [
        ["new", "new failures"],
        ["known", "known failures"],
        ["passing", "now passes"],
        ["lost", "no longer accelerated"],
      ]),
    changeField(route),
    differField(route),
    (hasSeveral("median") || route.slowest) && checkField(route, "slowest", "Slowest first"),
  );
  return { title: "Results", content: [box("titled", heading("Results")), form, list.content] };
}

// Returns every row, with the worst first or, if the route says so, the slowest.
function orderedResults(route) {
  report.worstFirst ??= worstFirst(report.rows);
  if (!route.slowest) return report.worstFirst;
  const time = (row) => valueAt("median", row) ?? -1;
  return (report.slowestFirst ??= report.worstFirst.toSorted((a, b) => time(b) - time(a)));
}

function modeField(route) {
  return (hasSeveral("mode") || route.mode) && selectField(route, "mode", "Mode", "All modes", distinct("mode"));
}

function changeField(route) {
  const kinds = [...new Set(report.groups.map(({ kind }) => kind))].map((kind) => [kind, kindWords(kind)]);
  const options = [["any", "any change"], ["regression", "any regression"], ["fix", "any fix"], ...kinds];
  return report.diffs.length > 0 && selectField(route, "change", "Change", "Changed or not", options);
}

function differField(route) {
  return report.targets.length > 1 && checkField(route, "differ", "Only where they differ");
}

// Draws the rows that `rowsOf` gives for a route, as far as they match its filters.
function resultList(rowsOf) {
  const [status, list] = [element("p", { className: "quiet", role: "status" }), box("")];
  const refresh = (filters) => {
    const rows = rowsOf(filters);
    const matches = matchingRows(filters, rows);
    const caveat = filters.q && !report.columns.parameters ? ". This report is too large to search by parameters." : "";
    status.textContent = `${count(matches.length)} of ${counted(rows.length, "result")}${caveat}`;
    const draw = (row) => resultRow(row, filters);
    fill(list, matches.length ? pagedList("results", matches, draw) : box("empty", "No result matches."));
  };
  return { refresh, content: [status, list] };
}

// Draws a link to a result. `list` is the route of the list that it stands in.
function resultRow(row, list) {
  const result = resultAt(row);
  const words = result.message || result.description;
  return link(
    caseRoute(result, list),
    { className: "row result" },
    badge(result.verdict),
    span("what", span("id", result.id), words && span("quiet", words)),
    span(
      "tags",
      resultTags(result),
      result.median !== null && tag(milliseconds(result.median)),
      hasSeveral("mode") && tag(result.mode),
      hasSeveral("target") && tag(result.target.title),
    ),
  );
}

function resultTags({ verdict, known, demanded, change, vanished, target }) {
  return [
    change && tag(changeWords(change), toneOfChange(report.groups[change[0]])),
    vanished !== null && tag(`not in run ${target.run + 2}`),
    known && fails(verdict) && tag("known", "gap"),
    known && verdict === "pass" && tag("now passes", "good"),
    demanded && tag("no longer accelerated", "bad"),
  ];
}
