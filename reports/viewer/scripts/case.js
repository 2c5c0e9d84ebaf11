// Draws the page of one result, with everything that the report holds about it.
async function caseView(route) {
  const everywhere = route.id ? matchingRows({ id: route.id }) : [];
  const [row] = matchingRows({ target: route.target, mode: route.mode }, everywhere);
  if (row === undefined) return notFound("case");
  const result = resultAt(row);
  const details = await detailsAt(row);
  const { finding, verdict } = result;
  const content = [
    caseTrail(result, route),
    box("headline", badge(verdict), heading(span("id", breakable(result.id, "/,"))), resultTags(result)),
    box(
      "panel",
      result.message && element("p", { className: "message" }, result.message),
      facts([
        ["Meaning", meaningOf(result, details)],
        ["What next", whatNext(result)],
        ["Finding", finding && link(findingRoute(finding), {}, finding.title)],
        ["About", details.description || result.description],
        ["Target", targetWords(result.target)],
        ["Case", joined([result.ops.join(", "), result.type, `${result.mode} mode`, details.tags?.length > 0 && `tagged ${details.tags.join(", ")}`])],
        ["By CTS's rules", result.cts in VERDICTS ? [badge(result.cts), ctsRemark(result)] : result.cts],
        ["Baseline", result.known || result.demanded],
        gtestFact(details),
        ["Times", timeWords(details.times)],
      ]),
      details.folder ? replayCommands(result, savedCase(details)) : rerunCommands(result, details),
    ),
    omissions(result, details),
    strayWritesPanel(details),
    executionsPanel(details),
    outputPanels(result, details, route),
    details.log && panel("Driver's log", preformatted("Log", details.log)),
    details.graphs && [
      panel("Graph", graphFigures(details.graphs, graphMarks(result, details))),
      panel("Parameters and tensors", details.graphs.map(graphTables)),
    ],
    details.saved_yaml && yamlPanel(result, details),
    details.reduced && reducedPanel(result, { reduced: details.reduced }),
    everywhere.length > 1 &&
      panel(
        "This case elsewhere",
        pagedList("elsewhere", worstFirst(everywhere.filter((other) => other !== row)), resultRow),
      ),
  ];
  return { title: result.id, content };
}

// Shows where the result stands in the list that the reader came from. By default that is its finding, or its file.
function caseTrail({ row, id, finding }, route) {
  const usual = finding ? findingRoute(finding) : { view: "results", file: suitePlace(id).file };
  const rowsOf = (list) => {
    const its = list.view === "finding" && report.findings[list.finding - 1];
    return matchingRows(list, its ? membersOf(its) : orderedResults(list));
  };
  const stated = route.list && parsedRoute(route.list);
  const list = stated && rowsOf(stated).includes(row) ? stated : usual;
  const rows = rowsOf(list);
  const position = rows.indexOf(row);
  const isOfFinding = list.view === "finding" && finding;
  const filters = Object.keys(FILTERS).filter((name) => list[name] && !(isOfFinding && name === "finding"));
  const name = isOfFinding ? `Finding ${finding.number + 1}` : "Results";
  return trail(
    homeLink(),
    link(list, {}, list === usual && !finding ? list.file : name + (filters.length ? ", filtered" : "")),
    span("", `${isOfFinding ? "Failure" : "Result"} ${count(position + 1)} of ${count(rows.length)}`),
    stepLinks(rows, position, (other) => caseRoute(resultAt(other), list)),
  );
}

// Where a verdict has several meanings, the symptom tells which.
const SYMPTOMS = {
  "unsafe memory": "The driver wrote to memory that wasn't its to change.",
  "unsafe unwritten": "The driver reported success, but left part of an output unwritten.",
  "unstable died": "The case crashed or hung after other cases, but not alone.",
  "unstable repeat": "The same inputs gave different results.",
  "mismatch wrong_output": "A value is outside the error that it is allowed, or a shape is wrong.",
  "mismatch repeat": "The first execution was right, and a later one of the same compilation was wrong.",
  "error accepted": "The model is invalid, and it was run where it had to be refused.",
  "error failed": "The model is valid, and running it gave an error.",
};

function meaningOf({ verdict, type, target }, { symptom }) {
  if (verdict !== "pass") return SYMPTOMS[`${verdict} ${symptom}`] ?? VERDICTS[verdict][1];
  if (type === INVALID) return "The model is invalid, and it was refused, as it must be.";
  if (target.kind === "reference") return "The case is valid, and the reference gives any answer that it states. No driver was tested.";
  return "The answer is right, within the error that it is allowed.";
}

function whatNext({ verdict, target, ops, type, demanded }) {
  if (demanded) return "The baseline wants this case accelerated, so it fails the run. Tell the vendor, or remove the baseline's line.";
  if (report.advice[verdict]) return report.advice[verdict];
  if (target.kind === "reference")
    return verdict === "pass" ? ["To test a driver, add ", code("--device SERIAL"), " to the command."] : "Mend the case, and run it again.";
  if (verdict === "unsupported")
    return "Declining is allowed, and an app gets this from the CPU instead. If the accelerator should take it, ask its vendor, or try another type.";
  if (fails(verdict)) return "Open its finding, and send the vendor the files that it saves.";
  const canFuzz = ops.length === 1 && type !== INVALID;
  return ["Nothing needs doing.", canFuzz && [" For more cases like it, give ", code(`--op ${ops[0]}`), " to ", code("conformance fuzz"), "."]];
}

// Returns the options that select a failure's tests in CTS and VTS, if its case is one of AOSP's.
const gtestFact = ({ gtests }) => gtests && ["AOSP's tests", gtests.map((line) => span("id line", withWholeFlags(line)))];

const TIMES = ["Compiling", "Executing", "In the driver", "On the hardware", "Median", "Spread"];

function timeWords(times = []) {
  const words = joined(times.map((time, step) => time !== null && `${TIMES[step]} ${brief(time)} ms`));
  return words.length > 0 && words;
}

// Returns a remark for each tensor that a failure is about, by the tensor's name.
function graphMarks({ verdict }, { differences, stray_writes }) {
  const word = ({ is_within }) => (verdict === "inconclusive" ? "? far off" : is_within ? "✕ imprecise" : "✕ wrong");
  const names = (tensor) => [tensor, tensor.replace(/^\S+ /, "")]; // A role may stand before the name.
  const overrun = ({ tensor, first, size }) => (first < 0 || first >= size ? "✕ overrun" : "✕ changed");
  return new Map([
    ...stray_writes.flatMap((write) => names(write.tensor).map((name) => [name, overrun(write)])),
    ...differences.map((each) => [each.output, word(each)]),
  ]);
}

function yamlPanel(result, details) {
  const { yaml, saved_yaml } = details;
  const saved = folded("As saved: every operand, in NNAPI's order", preformatted("Saved YAML", saved_yaml));
  saved.open = !yaml;
  const isPartial = /<\d+ values>|characters left out/.test(yaml);
  return panel(
    "YAML",
    yaml && (isPartial ? preformatted("YAML", yaml) : copyable("the YAML", yaml)),
    isPartial && quiet("Long tensors are left out here. The saved case in the run's folder has them."),
    saved,
    exportCommands(result, details),
  );
}

function ctsRemark({ verdict, cts }) {
  if (fails(verdict) && cts === "pass") return " CTS would miss this failure.";
  return fails(cts) && verdict === "pass" && " Its fixed tolerance is tighter than correct arithmetic needs here.";
}

// Says what this page lacks, and why.
function omissions({ verdict, outline }, { folder, graphs, hasEvidence, trouble, wrong_outputs, differences }) {
  const shortened = (text) => notice("Shortened.", text);
  if (!fails(verdict)) {
    if (graphs) return null;
    if (outline === null) return notice("No graph.", "The run's folder doesn't describe this case.");
    return shortened("To keep this file small, the graph is left out. A run of this case alone shows it.");
  }
  if (!folder) return notice("No saved case.", "The run's folder didn't have this failure's files, so it has no heat map.");
  const parts = graphs ? "the YAML and the pictures" : "the graph, the YAML and the pictures";
  return [
    !hasEvidence && shortened(`To keep this file small, ${parts} of this failure are left out. Replaying it shows them.`),
    trouble && notice("", trouble),
    wrong_outputs > differences.length &&
      shortened(`${count(wrong_outputs)} outputs are wrong, and the first ${differences.length} are shown.`),
  ];
}
