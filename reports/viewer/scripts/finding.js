// Draws the page of one finding: its reduced case and twin, the experiments, and the failures that it explains.
async function findingView(route) {
  const finding = report.findings[route.finding - 1];
  if (!finding) return notFound("finding");
  const members = membersOf(finding);
  const smallest = resultAt(members[0]);
  const [details, repro] = await Promise.all([detailsAt(smallest.row), unpack(`finding-${finding.number}`)]);
  const list = resultList(() => members);
  const share = `${count(finding.count)} of the ${counted(finding.total, "result")} under this condition`;
  const panels = [smallestPanel(smallest, details, route), experimentsPanel(finding)];
  const content = [
    trail(
      homeLink(),
      `Finding ${finding.number + 1} of ${report.findings.length}`,
      stepLinks(report.findings, finding.number, findingRoute),
    ),
    box(
      "lead",
      box(
        "what",
        box("headline", badge(finding.verdict), heading(findingWords(finding)), finding.known && tag("known", "gap")),
        element("p", { className: "quiet" }, joined([standingOf(finding), targetWords(finding.target)])),
      ),
      saveButton(finding, repro),
    ),
    repro?.reduced ? [reducedPanel({ target: finding.target, mode: repro.mode }, repro), panels.reverse()] : panels,
    titledSection(
      "Failures",
      0,
      "",
      box(
        "panel",
        facts([
          ["Failed", `${share} (${percent(finding.count, finding.total)})`],
          ["Pattern", finding.pattern],
          ["Operations", finding.ops.length > 1 && finding.ops.join(", ")],
          ["Verdicts", breakdown("verdict", members)],
          ["By CTS's rules", breakdown("cts", members)],
          gtestFact(details),
          ["Types", breakdown("type", members)],
          ["Modes", hasSeveral("mode") && breakdown("mode", members)],
        ]),
      ),
      filterForm(route, list.refresh, searchField(route, "Search these failures")),
      list.content,
    ),
  ];
  return { title: finding.title, content };
}

// Says in a few words how well a finding is established.
function standingOf({ confirmed, is_guess, rate, count: failures }) {
  const proof = confirmed ? "Confirmed by experiments" : is_guess ? "Not confirmed" : rate !== null && "It fails only now and then";
  return joined([proof && element("strong", {}, proof), `${counted(failures, "failure")} in this run`]);
}

function smallestPanel(smallest, details, route) {
  const picture = details.pictures?.find(Boolean);
  return panel(
    "Smallest case",
    box("rows", resultRow(smallest.row)),
    details.stray_writes.map(strayWriteFigure),
    picture && outputPicture(picture, route, "slice"),
    details.graphs && [subheading("Its graph"), graphFigure(details.graphs[0], graphMarks(smallest, details))],
    replayCommands(smallest, savedCase(details)),
  );
}

// Draws what was tried on the target: first the cases that test the condition, and then each single change.
function experimentsPanel({ explanation, is_guess }) {
  const advice = [code("conformance reduce RUN"), explanation ? " goes on with the experiments." : " tests it on the device, and reduces a case."];
  if (!explanation) return is_guess && panel("Experiments", quiet("None was made, so this condition only describes the cases that ran. ", advice));
  const { reruns, inside, outside, decisive, irrelevant, experiments, is_finished } = explanation;
  const outcome = (failed, words) => span(`amount ${failed ? "bad" : "good"}`, `${failed ? "✕" : "✓"} ${words}`);
  const [failed, tried] = inside;
  const tests = [
    reruns[1] > 0 && ["The same case again", outcome(reruns[0], `${count(reruns[0])} of ${count(reruns[1])} failed`)],
    tried > 0 && ["Cases under the condition", outcome(failed, `${count(failed)} of ${count(tried)} failed`)],
    outside > 0 && ["Cases outside it", outcome(false, `${count(outside)} passed`)],
  ];
  const changes = (pairs, words) => pairs.map(([subject, values]) => [[span("quiet", `${subject}: `), values], words()]);
  const shown = (title, rows) => rows.length > 0 && table(title, [title, "Result"], rows.map((row) => tableRow(row)));
  return panel(
    "Experiments",
    box(
      "beside experiments",
      box(
        "",
        shown("Testing the condition", tests.filter(Boolean)),
        shown("One change that ends the failure", changes(decisive, () => outcome(false, "passes"))),
      ),
      shown("One change that doesn't matter", changes(irrelevant, () => outcome(true, "still fails"))),
    ),
    quiet(`They took ${counted(experiments, "compilation")}.`, !is_finished && [" They were cut off. ", advice]),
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
