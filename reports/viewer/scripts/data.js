// Opens the blocks that conformance/report/page/ packs into the page. A result is known by its row.
const INVALID = "invalid model";
const GRAPHS = "Several operations";
const CONTROL_FLOW = ["WHILE", "IF"];

function bytesOf(name) {
  const block = byId(`data-${name}`);
  if (!block) return null;
  const text = atob(block.textContent);
  const bytes = new Uint8Array(text.length);
  for (let position = 0; position < text.length; position++) bytes[position] = text.charCodeAt(position);
  return bytes;
}

async function unpack(name) {
  const bytes = bytesOf(name);
  return bytes && new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

// Where `codes` is only the number of rows, they are all zero.
async function unpackColumn(name) {
  const column = await unpack(`column-${name}`);
  return column && { values: column.values, codes: new Uint32Array(column.codes) };
}

async function loadReport() {
  const summary = await unpack("summary");
  if (!summary) throw new Error("the file is cut off");
  const named = await Promise.all(summary.columns.map(async (name) => [name, await unpackColumn(name)]));
  const columns = Object.fromEntries(named);
  columns.subject = { codes: columns.ops.codes, values: columns.ops.values.map(subjectOf) };
  const { runs, targets, findings } = summary;
  runs.forEach((run, number) => (run.name = `Run ${number + 1}${run.label && ` (${run.label})`}`));
  targets.forEach((target, number) => {
    const key = runs.length > 1 ? `${target.run + 1}:${target.name}` : target.name;
    const title = runs.length > 1 ? `${runs[target.run].name}: ${target.name}` : target.name;
    const latencies = runs[target.run].latencies.filter((each) => each.target === target.name);
    Object.assign(target, { number, key, title, latencies });
  });
  findings.forEach((finding, number) => {
    finding.number = number;
    finding.target = targets.find(({ run, name }) => run === finding.run && name === finding.target);
  });
  return { ...summary, columns, rows: Array.from(columns.verdict.codes.keys()) };
}

// Returns a case's one row of the matrix, so that a graph's failure isn't counted against each of its operations.
function subjectOf(ops) {
  return CONTROL_FLOW.find((name) => ops.includes(name)) ?? (ops.length === 1 ? ops[0] : GRAPHS);
}

function valueAt(name, row) {
  const { values, codes } = report.columns[name];
  return values[codes[row]];
}

function resultAt(row) {
  const result = Object.fromEntries(Object.keys(report.columns).map((name) => [name, valueAt(name, row)]));
  return { ...result, row, target: report.targets[result.target], finding: report.findings[result.finding] };
}

// Adds the columns that the first screen doesn't need. A very large report has no room for `parameters`.
function loadLaterColumns() {
  const load = async (name) => {
    const column = await unpackColumn(name);
    if (column) report.columns[name] = column;
  };
  return (report.laterColumns ??= Promise.all(["id", "description", "parameters", "outline"].map(load)));
}

// Returns all that the page holds of a result: its case's outline, its notes, and the evidence that some failures have.
async function detailsAt(row) {
  const { id, outline } = resultAt(row);
  const size = report.rows_in_notes;
  const names = [`outlines-${outline}`, `notes-${Math.floor(row / size)}`, `evidence-${row}`];
  const [outlines, notes, evidence] = await Promise.all(names.map(unpack));
  const known = { ...outlines?.find((each) => each.id === id), ...notes[row % size], ...evidence };
  return { differences: [], stray_writes: [], ...known, hasEvidence: Boolean(evidence) };
}

const targetNamed = (run, name) => report.targets.find((each) => each.run === run && each.name === name);
const distinct = (name) => [...new Set(report.columns[name].values.flat())].filter(Boolean).sort();
const hasSeveral = (name) => report.columns[name].values.length > 1;
// `list` is the route of the list from which the reader comes, so that "Next" stays in it.
const caseRoute = ({ id, target, mode }, list) => ({
  view: "case",
  id,
  target: target.key,
  mode,
  list: list && hrefOf(list).slice(1),
});
const findingRoute = (finding) => ({ view: "finding", finding: finding.number + 1 });
