// Draws the page of a checked model. A target's `checked` is its entry in the run's model.json.
const MODEL_TONES = { right: "good", driver_fault: "bad", precision: "bad", not_checked: "gap" };
const MOST_NAMED = 6;

const checkedTargets = () => report.targets.filter(({ checked }) => checked);
const fileOf = (target) => report.runs[target.run].model;
const hasSignatures = (items) => new Set(items.map(({ signature }) => signature)).size > 1;

function modelView(route) {
  const files = [...new Set(checkedTargets().map(fileOf))];
  const file = route.file ?? files.at(-1);
  const targets = checkedTargets().filter((target) => fileOf(target) === file);
  if (!targets.length) return notFound("model");
  // Filters alone in a URL would mean the list of results.
  if (!route.view) history.replaceState(history.state, "", hrefOf({ view: "model" }));
  const runs = [...new Set(targets.map(({ run }) => run))];
  const rows = layerRows(targets);
  const [layers, showLayer] = layerTable(targets, rows, route);
  const fileChip = (each) =>
    link({ view: "model", file: each }, { className: "chip", ariaCurrent: each === file ? "true" : null }, each);
  const content = [
    files.length > 1 && box("chips", files.map(fileChip)),
    box(
      "titled",
      heading(breakable(file, "_/")),
      runs.map((run) => runLine(report.runs[run], counted(rows.length, "layer"))),
    ),
    runNotices(),
    [...new Set(targets.flatMap(({ checked }) => checked.inputs))].map((sentence) => quiet(sentence)),
    element("section", { className: "targets", ariaLabel: "Verdicts" }, targets.map(verdictCard)),
    errorPlots(targets, rows, showLayer),
    outputTable(targets),
    runs.map((run) =>
      findingSections(
        report.runs[run],
        report.findings.filter(({ target }) => target.run === run),
      ),
    ),
    float16Panels(targets),
    targets.map((target) => fallbackPanel(target, targets.length > 1)),
    layers,
  ];
  return { title: file, content };
}

// Finds a layer by its name. Where signatures share the name, one that fails is preferred.
function layerNamed({ checked }, name) {
  checked.byName ??= Map.groupBy(checked.layers, (layer) => layer.name);
  const named = checked.byName.get(name) ?? [];
  return named.find(({ verdict }) => fails(verdict)) ?? named[0];
}

const layerTitle = ({ number, operation, short_name }) => `#${number} ${operation} ${short_name}`.trim();
const layerRoute = (target, layer) => ({ view: "case", id: layer.result, target: target.key });

function layerLink(target, layer) {
  const title = span("id", layerTitle(layer));
  return layer.result ? link(layerRoute(target, layer), { title: layer.name }, title) : title;
}

function layerLinks(target, names) {
  const links = (some) =>
    joined(
      some.map((name) => layerLink(target, layerNamed(target, name))),
      ", ",
    );
  const rest = names.slice(MOST_NAMED);
  return [links(names.slice(0, MOST_NAMED)), rest.length > 0 && folded(`${count(rest.length)} more`, links(rest))];
}

// Formats a relative error as the terminal does. In model.json, one without end is the text "Infinity".
function errorShare(error) {
  if (!Number.isFinite(Number(error))) return "not finite";
  return error < 1e4 ? `${SHARES.format(100 * error)}%` : `${error.toExponential(0)} times`;
}
const SHARES = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 2 });
const errorSize = (error) => (Number.isFinite(Number(error)) ? brief(error) : "not finite");

function verdictCard(target) {
  const { verdict, message, first_wrong_layer, notes, layers } = target.checked;
  const tone = MODEL_TONES[verdict];
  const first = layerNamed(target, first_wrong_layer);
  const [row] = first?.result ? matchingRows({ id: first.result, target: target.key }) : [];
  const finding = row !== undefined && resultAt(row).finding;
  const taken = layers.filter(({ is_on_target }) => is_on_target).length;
  const wrong = layers.filter((layer) => fails(layer.verdict)).length;
  return element(
    "article",
    { className: `target checked ${tone}`, ariaLabel: target.title },
    box(
      "who",
      element("h2", {}, breakable(target.title), " ", kindTag(target)),
      element("p", { className: "standing" }, span("sign", ENDING_SIGNS[tone]), target.headline),
      element("p", {}, message),
      notes.map((note) => notice("", note)),
    ),
    facts([
      ["Verdict", code(verdict)],
      [verdict === "precision" ? "Breaks at" : "First wrong layer", first && layerLink(target, first)],
      ["Finding", finding && link(findingRoute(finding), {}, finding.title)],
      [
        "Layers",
        joined([`${count(taken)} of ${count(layers.length)} on the target`, wrong > 0 && `${count(wrong)} wrong`]),
      ],
    ]),
    box("identity quiet", joined(identity(target))),
  );
}

function outputTable(targets) {
  const outputs = targets.flatMap((target) => target.checked.outputs.map((output) => ({ target, ...output })));
  const columns = [
    targets.length > 1 && ["Target", ({ target }) => breakable(target.title)],
    hasSignatures(outputs) && ["Signature", ({ signature }) => signature],
    [
      "Output",
      ({ name, shape }) => [span("id", breakable(name, "/;_")), " ", span("quiet unbroken", bracketed(shape))],
    ],
    outputs.some(({ call }) => call) && ["Worst in", ({ call }) => call],
    ["Relative error", (each) => errorBeside(errorShare(each.relative_error), errorShare(each.band), !each.is_near)],
    ["Largest error", (each) => errorBeside(errorSize(each.largest_error), errorSize(each.band_largest_error), false)],
    ["Cosine", ({ cosine }) => cosine?.toFixed(6) ?? "–"],
    outputs.some(({ top_k }) => top_k) && ["Top scores", topScores],
    outputs.some(({ non_finite }) => non_finite) && ["NaN or infinite", ({ non_finite }) => count(non_finite)],
  ].filter(Boolean);
  const rows = outputs.map((output) => tableRow(columns.map(([, cell]) => cell(output))));
  return (
    outputs.length > 0 &&
    panel(
      "Outputs",
      box(
        "outputs",
        table(
          "Outputs",
          columns.map(([name]) => name),
          rows,
        ),
      ),
      quiet(
        "The whole model ran as in an app, with its CPU parts. In brackets is the yardstick: the worst error of correct drivers.",
      ),
    )
  );
}

function errorBeside(error, band, isFar) {
  return [span(isFar ? "amount bad" : "unbroken", error), " ", span("quiet unbroken", `(${band})`)];
}

function topScores({ top_1, top_k }) {
  if (!top_k) return "";
  const [agreeing, k] = top_k;
  return joined(
    [top_1 ? "same top 1" : span("amount bad", "other top 1"), k > 1 && `${agreeing} of the top ${k}`],
    ", ",
  );
}

// The diagnosis is computed on the host, so several targets often have the same one. Each is shown once.
function float16Panels(targets) {
  const diagnosed = targets.filter(({ checked }) => checked.float16);
  const alike = Map.groupBy(diagnosed, ({ checked }) => JSON.stringify(checked.float16));
  const title = (some) => (alike.size > 1 ? `Float16, for ${some.map((each) => each.title).join(" and ")}` : "Float16");
  return [...alike.values()].map((some) => panel(title(some), float16Facts(some[0])));
}

function float16Facts(target) {
  const { problems, error, breaks_model, keep_in_float32, restored_error } = target.checked.float16;
  const firstOf = (kind) => {
    const [first, ...rest] = problems.filter((problem) => problem.kind === kind);
    const others = rest.length > 0 && folded(counted(rest.length, "more layer"), rest.map(problemLine));
    return first ? [problemLine(first), others] : "none";
  };
  const problemLine = ({ layer, message }) => span("line", layerLinks(target, [layer]), `: ${message}.`);
  const outputs = (share) => `the outputs are ${errorShare(share)}${Number.isFinite(Number(share)) ? " off" : ""}`;
  const mend =
    restored_error === null
      ? breaks_model && "No set of layers was found that restores the outputs."
      : [layerLinks(target, keep_in_float32), span("line", `Run that way on the host, ${outputs(restored_error)}.`)];
  return facts([
    ["Effect", `With every step in float16 on the host, ${outputs(error)}.`],
    ["First overflow", firstOf("overflow")],
    ["First underflow", firstOf("underflow")],
    ["Keep in float32", mend],
  ]);
}

function fallbackPanel(target, isNamed) {
  const { fallbacks } = target.checked;
  const part = ({ signature, partitions, reasons, latency }) => [
    hasSignatures(fallbacks) && subheading(`Signature ${signature}`),
    facts([
      ["Partitions", partitionWords(target, partitions)],
      ["Latency", latency && latencyWords(latency)],
      ["On the CPU", reasons.length ? reasons.map((each) => cpuReason(target, each, partitions.length)) : "no layer"],
    ]),
  ];
  return (
    fallbacks.length > 0 && panel(`Partitions and latency${isNamed ? ` on ${target.title}` : ""}`, fallbacks.map(part))
  );
}

function partitionWords(target, partitions) {
  const extent = (names) => {
    const [first, last] = [names[0], names.at(-1)].map((name) => `#${layerNamed(target, name).number}`);
    return span("unbroken", names.length > 1 ? `${first} to ${last} (${counted(names.length, "layer")})` : first);
  };
  const listed = joined(partitions.map(extent), ", ");
  const total = element("strong", {}, count(partitions.length));
  return partitions.length
    ? [total, partitions.length > MOST_NAMED ? folded("Their layers", listed) : [": ", listed]]
    : "none";
}

function latencyWords({ on_target, on_cpu, note, cpu }) {
  const median = (time, where) => time !== null && [element("strong", {}, `${brief(time)} ms`), ` on the ${where}`];
  const medians = joined([median(on_target, "target"), median(on_cpu, cpu ? `CPU (${cpu})` : "CPU")], ", and ");
  return [medians, span("line quiet", joined([medians.length > 0 && "Each is a median after warming up.", note], " "))];
}

function cpuReason(target, { reason, layers, partitions_without }, partitions) {
  const gain =
    partitions_without < partitions &&
    span("quiet", ` With these on the target, there would be ${counted(partitions_without, "partition")}.`);
  const size = element("strong", {}, counted(layers.length, "layer"));
  return box("reason", span("line", size, `: ${reason}.`, gain), layerLinks(target, layers));
}
