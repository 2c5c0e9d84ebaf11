// Opens the blocks that conformance/report/html.py packs into the page. A result is known by its row.
const INVALID = "invalid model";
const GRAPHS = "Several operations";
const CONTROL_FLOW = ["WHILE", "IF"];

async function unpack(name) {
  const block = byId(`data-${name}`);
  if (!block) return null;
  const text = atob(block.textContent);
  const bytes = new Uint8Array(text.length);
  for (let position = 0; position < text.length; position++) bytes[position] = text.charCodeAt(position);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

async function loadReport() {
  const summary = await unpack("summary");
  if (!summary) throw new Error("the file is cut off");
  const named = await Promise.all(summary.columns.map(async (name) => [name, await unpack(`column-${name}`)]));
  const columns = Object.fromEntries(named);
  columns.subject = { codes: columns.ops.codes, values: columns.ops.values.map(subjectOf) };
  const { runs, targets, findings } = summary;
  runs.forEach((run, number) => (run.name = `Run ${number + 1}${run.label && ` (${run.label})`}`));
  targets.forEach((target, number) => {
    const key = runs.length > 1 ? `${target.run + 1}:${target.name}` : target.name;
    const title = runs.length > 1 ? `${runs[target.run].name}: ${target.name}` : target.name;
    Object.assign(target, { number, key, title });
  });
  findings.forEach((finding, number) => {
    finding.number = number;
    finding.target = targets.find(({ run, name }) => run === finding.run && name === finding.target);
  });
  return { ...summary, columns, rows: Array.from(columns.id.codes.keys()) };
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

// Returns the notes that every result has, overlaid with the evidence that some failures have.
async function detailsAt(row) {
  const size = report.rows_in_notes;
  const [notes, evidence] = await Promise.all([unpack(`notes-${Math.floor(row / size)}`), unpack(`evidence-${row}`)]);
  return { differences: [], ...notes[row % size], ...evidence, hasEvidence: Boolean(evidence) };
}

const distinct = (name) => [...new Set(report.columns[name].values.flat())].filter(Boolean).sort();
const hasSeveral = (name) => report.columns[name].values.length > 1;
const caseRoute = ({ id, target, mode }) => ({ view: "case", id, target: target.key, mode });
const findingRoute = (finding) => ({ view: "finding", finding: finding.number + 1 });
