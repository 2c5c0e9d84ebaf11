// One target's card on the first screen.
const KINDS = {
  reference: "host only",
  simulated: "simulated",
  litert: "LiteRT on the host",
  android_cpu: "Android's CPU, not an accelerator",
  unpinned: "unpinned: the CPU may have answered",
};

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
  const [tone, headline, reason] = standing(target, tally);
  const verdicts = Object.keys(VERDICTS).filter((verdict) => target.verdicts[verdict]);
  const route = (filters) => ({ view: "results", target: target.key, ...filters });
  const share = (verdict) =>
    element("span", { className: toneOf(verdict), style: { flexGrow: target.verdicts[verdict] } });
  // A count as a link to its results, or nothing where it is zero.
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
        element("p", { className: "standing" }, span("sign", SIGNS[tone]), headline),
        element("p", {}, reason),
      ),
    ),
    box(
      "numbers",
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

// Its tone, its headline and the reason. Only a complete run in which something was right can conform.
function standing(target, tally) {
  const isHost = target.kind === "reference";
  const right = tally({ verdict: "pass", models: "valid" });
  const wrong = tally({ baseline: "new", models: "valid" });
  const lax = tally({ baseline: "new", models: "invalid" });
  const { known } = target;
  const found = report.findings.filter((finding) => finding.target === target && !finding.known).length;
  if (wrong || lax) {
    const failures = `${counted(wrong + lax, "failure")} in ${counted(found, "finding")}`;
    if (isHost) return ["bad", "Cases fail on the reference", `${failures}. No driver was tested.`];
    return ["bad", "Does not conform", wrong ? `${failures}.` : `${failures}, all on invalid models.`];
  }
  if (known)
    return [
      "gap",
      "Only known failures",
      `It does not conform, but the baseline expects its ${counted(known, "failure")}.`,
    ];
  if (!isHost && !target.executed)
    return ["gap", "Nothing was executed", "It ran no valid model, so this run says nothing about its answers."];
  if (!target.is_complete)
    return ["gap", "No verdict: the run is incomplete", `No failure so far, and ${counted(right, "right answer")}.`];
  if (isHost) return ["good", "Every case passes on the reference", "No driver was tested."];
  if (!right) return ["gap", "Inconclusive", "Nothing failed, but no answer could be shown to be right."];
  return ["good", "Conforms", `No failure, and ${counted(right, "right answer")}${scopeOf(report.runs[target.run])}.`];
}

function scopeOf(run) {
  if (run.command === "check") return " on this one model";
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

// A mode in which the driver took on no valid model is named, so that it isn't taken for right.
function modeFact(rows, route) {
  const modesOf = (some) => new Set(some.map((row) => valueAt("mode", row)));
  const valid = matchingRows({ models: "valid" }, rows);
  const isAnswer = (verdict) => fails(verdict) || ["pass", "inconclusive"].includes(verdict);
  const [asked, ran] = [modesOf(valid), modesOf(valid.filter(where("verdict", isAnswer)))];
  const idle = [...asked].filter((mode) => !ran.has(mode)).map((mode) => link(route({ mode }), {}, mode));
  const names = [...ran].join(", ");
  const words = joined([
    element("span", { title: names }, ran.size > 3 ? `${ran.size} ran` : names),
    idle.length > 0 && ["nothing ran in ", joined(idle, ", ")],
  ]);
  return ["Modes", ran.size > 0 && words];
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
      ),
    ],
    [
      `Since run ${target.run}`,
      target.run > 0 &&
        (some(
          linked({ change: "regression" }, (number) => counted(number, "regression")),
          linked({ change: "fix" }, (number) => counted(number, "fix", "fixes")),
        ) ||
          "no regression and no fix"),
    ],
  ];
}
