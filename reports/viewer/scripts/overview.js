// Draws the first screen, which shows each target with its ending, and then the findings.
function overviewView() {
  const { runs, targets, findings } = report;
  const content = [
    element("h1", { tabIndex: -1, className: "unseen" }, "Overview"),
    runs.map((run) => runLine(run)),
    runNotices(),
    report.diffs.map(diffBanner).reverse(),
    element("section", { className: "targets", ariaLabel: "Targets" }, targets.map(targetCard)),
    controlFlowNote(),
    runs
      .map((run, number) =>
        findingSections(
          run,
          findings.filter((finding) => finding.run === number),
        ),
      )
      .reverse(),
    hasSuites() && targets.every(({ kind }) => kind === "reference") && catalogueSection(),
  ];
  return { title: runs.at(-1).label || "Overview", content };
}

// Only a run with gaps shows an example, and only one on the host its catalogue. No other overview waits for the ids.
const overviewNamesCases = () => report.targets.some(({ kind, ending }) => kind === "reference" || ending in UNDECIDED);

function selectionOf(run) {
  const { keywords, ids = [], ops = [], tags = [] } = run.selection;
  const flags = [
    ids,
    keywords && `-k '${keywords}'`,
    ops.map((op) => `--op ${op}`),
    tags.map((name) => `--tag ${name}`),
    run.only_failed && "--only-failed",
  ];
  return flags.flat().filter(Boolean).join(" ");
}

const sizeOf = (run) => (run.command === "fuzz" ? `Fuzzing, with ${counted(run.cases, "random case")}` : counted(run.cases, "case"));

function runLine(run, size = sizeOf(run)) {
  const name = report.runs.length > 1 ? run.name : run.label;
  return quiet(
    joined([
      name && element("strong", {}, name),
      size,
      run.relaxed && "float16 allowed",
      selectionOf(run) && `selected by ${selectionOf(run)}`,
      run.time && `timed by ${counted(run.time, "execution")}`,
      run.tolerance && `tolerance ${run.tolerance}`,
      run.started
        .replace("T", " ")
        .replace(/[+-]\d\d:\d\d$/, " UTC$&")
        .replace("+00:00", ""),
      `seed ${run.seed}`,
      `version ${run.version}`,
    ]),
  );
}

function runNotices() {
  // A model's verdict says itself what wasn't checked.
  const verdicts = checkedTargets().map(({ name, checked }) => `${name}: ${checked.message}`);
  const gaps = report.runs.filter((run) => run.gaps.some((gap) => !verdicts.includes(gap)));
  const notices = new Set(report.runs.flatMap((run) => run.notices));
  return [
    gaps.map((run) =>
      notice(`${report.runs.length > 1 ? `${run.name}: ` : ""}${run.ending === "incomplete" ? "Incomplete" : run.headline}.`, [
        run.gaps.map((gap) => span("line", breakable(gap))),
        run.is_resumable && ["To run the missing cases, use ", span("id", "conformance run --resume RUN"), "."],
        run.ending === "incomplete" && run.command && `A ${run.command} run can't be resumed, so start it again.`,
      ]),
    ),
    notices.size > 0 &&
      notice(
        "",
        [...notices].map((text) => span("line", breakable(text))),
      ),
  ];
}

function findingSections(run, findings) {
  const suffix = report.runs.length > 1 ? ` of ${run.name}` : "";
  const fresh = findings.filter((finding) => !finding.known);
  const sections = [
    [
      "Findings",
      "Each groups failures by what sets them apart from the cases that passed. Crashes and hangs come first.",
      fresh.filter((each) => !each.expect_error),
    ],
    [
      "Invalid models",
      "A driver must refuse these. No valid model's answer is affected.",
      fresh.filter((each) => each.expect_error),
    ],
    [
      "Known findings",
      "The baseline expects these, so they don't fail the run.",
      findings.filter((each) => each.known),
    ],
  ];
  return sections
    .filter(([, , members]) => members.length)
    .map(([name, about, members]) =>
      box("findings", titledSection(name + suffix, members.length, about, pagedList(name + suffix, members, findingRow))),
    );
}

function findingRow(finding) {
  const isAlone = report.targets.filter(({ run }) => run === finding.run).length === 1;
  return link(
    findingRoute(finding),
    { className: "row finding" },
    badge(finding.verdict),
    span(
      "what",
      span("title", findingWords(finding)),
      span(
        "quiet",
        joined([!isAlone && finding.target.name, finding.pattern && span("pattern", finding.pattern), finding.message]),
      ),
    ),
    span(
      "share",
      span("", element("strong", {}, count(finding.count)), ` of ${count(finding.total)} fail`),
      meter(finding),
    ),
  );
}

function findingWords({ subject, sentence, is_guess }) {
  return [element("strong", {}, subject), sentence.slice(subject.length), is_guess && " (unconfirmed)"];
}

function meter(finding) {
  return span("meter", element("span", { style: { width: `${(100 * finding.count) / finding.total}%` } }));
}
