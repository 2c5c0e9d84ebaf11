// Draws one target's card on the first screen.
const KINDS = {
  reference: "host only",
  simulated: "simulated",
  litert: "LiteRT on the host",
  litert_on_device: "LiteRT",
  android_cpu: "Android's CPU, not an accelerator",
  unpinned: "unpinned: the CPU may have answered",
};

const ENDING_SIGNS = { bad: "✕", gap: "!", good: "✓" };

const kindTag = (target) => KINDS[target.kind] && tag(KINDS[target.kind], "gap");

const DECLINED_FLOW = { models: "valid", verdict: "unsupported", flow: 1 };

function controlFlowNote() {
  const declines = (row) => report.targets[valueAt("target", row)].kind === "accelerator";
  return (
    matchingRows(DECLINED_FLOW).some(declines) &&
    quiet(
      "Where an accelerator declines IF or WHILE, apps get them from Android's CPU. Test that with ",
      span("id unbroken", "--accelerator nnapi-reference"),
      ".",
    )
  );
}

function targetCard(target) {
  const rows = matchingRows({ target: target.key });
  const tally = (filters) => matchingRows(filters, rows).length;
  const [tone, reason] = standing(target, tally);
  const verdicts = Object.keys(VERDICTS).filter((verdict) => target.verdicts[verdict]);
  const route = (filters) => ({ view: "results", target: target.key, ...filters });
  const share = (verdict) =>
    element("span", { className: toneOf(verdict), style: { flexGrow: target.verdicts[verdict] } });
  // Returns a count as a link to its results, or nothing if it is zero.
  const linked = (filters, words) => {
    const number = tally(filters);
    return number > 0 && link(route(filters), {}, words(number));
  };
  return element(
    "article",
    { className: `target ${tone}`, ariaLabel: target.title },
    box(
      "who",
      element("h2", {}, breakable(target.title), " ", kindTag(target)),
      box(
        "verdict",
        element("p", { className: "standing" }, span("sign", ENDING_SIGNS[tone]), target.headline),
        element("p", {}, reason),
        nextStep(target, rows),
      ),
    ),
    box(
      "numbers",
      quiet(resultsAndCases(rows, target.cases)),
      box("bar", verdicts.map(share)),
      box(
        "counts",
        verdicts.map((verdict) =>
          link(route({ verdict }), {}, badge(verdict, `${count(target.verdicts[verdict])} ${verdict}`)),
        ),
      ),
    ),
    facts([...tallyFacts(target, tally, linked), target.kind !== "reference" && modeFact(rows, route)]),
    box("identity quiet", joined(identity(target))),
  );
}

function resultsAndCases(rows, cases) {
  const results = counted(rows.length, "result");
  return cases < rows.length ? `${results} of ${counted(cases, "case")}, as each mode gives one` : results;
}

const UNDECIDED = { incomplete: "not_run", inconclusive: "inconclusive", nothing_executed: "skipped" };

// If undecided cases kept a target from a verdict, this shows the first of them and what the reader can do.
function nextStep(target, rows) {
  const verdict = UNDECIDED[target.ending];
  const [row] = verdict ? matchingRows({ verdict }, rows) : [];
  if (row === undefined) return null;
  const example = link(caseRoute(resultAt(row)), {}, breakable(valueAt("id", row)));
  return quiet("For example, ", example, ` is ${verdict}. ${explanation(verdict)}`);
}

// Returns the tone of the target's ending, and the reason for it. The ending itself comes with the data.
function standing(target, tally) {
  if (target.checked) return [MODEL_TONES[target.checked.verdict], target.checked.message];
  const right = counted(target.right, "right answer");
  const fresh = tally({ baseline: "new" });
  const found = report.findings.filter((finding) => finding.target === target && !finding.known).length;
  const failures = `${counted(fresh, "failure")} in ${counted(found, "finding")}`;
  const where = tally({ baseline: "new", models: "valid" }) ? "" : ", all on invalid models";
  return {
    incomplete: ["gap", `It has no ${target.known ? "new " : ""}failure so far, and ${right}.`],
    inconclusive: ["gap", target.doubt ?? "Nothing failed, but no answer could be shown to be right."],
    nothing_executed: ["gap", "It ran no valid model, so this run says nothing about its answers."],
    does_not_conform: ["bad", `It has ${failures}${where}.`],
    cases_fail: ["bad", `The cases have ${failures}. No driver was tested.`],
    lost_acceleration: ["bad", `The baseline demands acceleration for ${counted(target.not_accelerated, "result")} that it left to the CPU.`],
    lost_acceleration: ["bad", `Against its baseline, it has ${counted(target.not_accelerated, "result")} without acceleration.`],
    known_failures: ["gap", `It does not conform, but the baseline expects its ${counted(target.known, "failure")}.`],
    conforms: ["good", `It has no failure, and ${right}${scopeOf(report.runs[target.run])}.`],
    cases_pass: ["good", "No driver was tested."],
    empty_shard: ["gap", "There are more shards than cases."],
  }[target.ending];
}

function scopeOf(run) {
  if (run.command === "check") return " on this one model";
  if (run.command === "fuzz") return " on random cases";
  return run.is_shard ? " in this shard" : selectionOf(run) && " in the selected cases";
}

function identity(target) {
  if (target.kind === "reference") return ["The reference checks each case, and its expected values."];
  const isOnPhone = target.model || target.android_version;
  return [
    target.model && element("strong", {}, target.model),
    target.android_version && `Android ${target.android_version}`,
    target.abi,
    target.accelerator_version && `${isOnPhone ? "driver" : "version"} ${target.accelerator_version}`,
    target.accelerator_level && `feature level ${target.accelerator_level}`,
    target.fingerprint,
  ];
}

// Says how many valid cases the driver ran in each mode, so that a mode with few or none doesn't seem well tested.
function modeFact(rows, route) {
  const isAnswer = (verdict) => fails(verdict) || ["pass", "inconclusive"].includes(verdict);
  const ran = new Map();
  for (const row of matchingRows({ models: "valid" }, rows)) {
    const mode = valueAt("mode", row);
    ran.set(mode, (ran.get(mode) ?? 0) + isAnswer(valueAt("verdict", row)));
  }
  const alike = (cases) => {
    const modes = [...ran.keys()].filter((mode) => ran.get(mode) === cases);
    const links = modes.map((mode) => link(route({ mode }), {}, mode));
    if (!cases) return ["nothing ran in ", joined(links, ", ")];
    const amount = counted(cases, "case");
    if (modes.length === 1) return [`${amount} in `, links];
    const others = `${modes.length}${modes.length < ran.size ? " other" : ""} modes`;
    const named = modes.length > 2 ? element("abbr", { title: modes.join(", ") }, others) : joined(links, " and ");
    return [`${amount} in each of `, named];
  };
  const sizes = [...new Set(ran.values())].sort((a, b) => b - a);
  return ["Modes", sizes[0] > 0 && joined(sizes.map(alike))];
}

function tallyFacts(target, tally, linked) {
  const isHost = target.kind === "reference";
  const valid = tally({ models: "valid" });
  const some = (...parts) => parts.some(Boolean) && joined(parts);
  const early = isHost ? 0 : target.refused_by_runtime;
  const refused = (number) =>
    `${count(number)} refused${early ? `, ${early === number ? "all" : count(early)} before the driver` : ""}`;
  const declined = (number) => `${count(number)} of ${count(valid)} (${percent(number, valid)})`;
  return [
    [
      "Valid models",
      some(
        linked({ models: "valid", verdict: "failed" }, (number) => `${count(number)} failed`),
        linked({ models: "valid", verdict: "pass" }, (number) => `${count(number)} right`),
      ),
    ],
    [
      "Declined",
      !isHost &&
        some(
          linked({ models: "valid", verdict: "unsupported" }, declined) || "none",
          linked(DECLINED_FLOW, (number) => `${count(number)} with IF or WHILE`),
        ),
    ],
    [
      "Invalid models",
      some(
        linked({ models: "invalid", verdict: "error" }, (number) => `${count(number)} accepted`),
        linked({ models: "invalid", verdict: "pass" }, refused),
      ),
    ],
    [
      "By CTS's rules",
      !isHost &&
        some(
          linked({ cts: "fails" }, (number) => `${count(number)} would fail`) || "none would fail",
          linked({ cts: "misses" }, (number) => `${counted(number, "failure")} missed`),
          linked({ cts: "blames" }, (number) => counted(number, "false alarm")),
        ),
    ],
    [
      "Baseline",
      some(
        linked({ baseline: "known" }, (number) => counted(number, "known failure")),
        linked({ baseline: "passing" }, (number) => counted(number, "now passes", "now pass")),
        linked({ baseline: "lost" }, (number) => `${count(number)} no longer accelerated`),
      ),
    ],
    ["Speed", target.latencies.length > 0 && link({ view: "speed" }, {}, speedSummary(target))],
    [`Since run ${target.run}`, some(...target.changes.map((words) => link({ view: "changes" }, {}, words)))],
  ];
}
