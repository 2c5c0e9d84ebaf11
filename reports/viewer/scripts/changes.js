// Draws what changed between runs. Every sentence comes from conformance/diff/, as those of `conformance diff` do.
const kindWords = (kind) => kind.replaceAll("_", " ");
const toneOfChange = ({ outcome }) => ({ regression: "bad", fix: "good" })[outcome] ?? "neutral";

// Puts a result's change into words, as in "regression: lost support, was pass".
function changeWords([number, old]) {
  const { kind, outcome } = report.groups[number];
  const name = { regression: `regression: ${kindWords(kind)}` }[outcome] ?? (kind === "other" ? "changed" : kindWords(kind));
  return old ? `${name}, was ${old}` : name;
}

function changesView() {
  if (!report.diffs.length) return notFound("comparison");
  const sections = report.diffs.map((diff) => [
    diffBanner(diff, { isWhole: true }),
    diff.sections.map(({ heading: title, groups, slowdowns }) =>
      titledSection(title, 0, "", pagedList(`${diff.run} ${title}`, groups ?? slowdowns, groups ? changeRow : slowdownRow(diff.run))),
    ),
  ]);
  return { title: "Changes", content: [box("titled", heading("Changes")), sections.reverse()] };
}

function diffBanner({ run, headline, exit_code, gaps, notes, compared }, { isWhole }) {
  const tone = { 0: "good", 1: "bad" }[exit_code] ?? "gap";
  return element(
    "article",
    { className: `panel comparison ${tone}`, ariaLabel: `${report.runs[run].name} compared` },
    quiet(`From ${report.runs[run - 1].name} to ${report.runs[run].name} · ${counted(compared, "result")} compared`),
    element("p", { className: "outcome" }, isWhole ? headline : link({ view: "changes" }, {}, headline)),
    [...gaps, ...(isWhole ? notes : [])].map((text) => element("p", {}, breakable(text))),
  );
}

function changeRow(number) {
  const group = report.groups[number];
  const { title, target, id, mode, old, message } = group;
  const verdictOf = (verdict) => (verdict ? badge(verdict) : span("badge neutral", "absent"));
  return link(
    { view: "results", group: number + 1 },
    { className: "row change" },
    span("verdicts", verdictOf(old), " → ", verdictOf(group.new)),
    span(
      "what",
      span("title", title),
      span("quiet", joined([span("id", id), mode !== "sync" && `${mode} mode`, message])),
    ),
    report.targets.length > report.runs.length && span("tags", tag(target)),
  );
}

// A slowdown leads to its example, whose page also has the older run's result.
const slowdownRow = (run) => ({ sentence, factor, example, target }) =>
  link(
    caseRoute({ id: example, target: targetNamed(run, target) }),
    { className: "row change" },
    span("badge gap", timesWords(factor, "slower")),
    span("what", span("title", sentence)),
    report.targets.length > report.runs.length && span("tags", tag(target)),
  );
