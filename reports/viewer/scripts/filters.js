// Finds the rows that match the URL's filters. A test runs once for each distinct value, and not for each row.
function where(name, accepts) {
  const { values, codes } = report.columns[name];
  const accepted = values.map(accepts);
  return (row) => accepted[codes[row]];
}

const equals = (name) => (wanted) => where(name, (value) => value === wanted);
const failing = (name) => where(name, fails);

function both(first, second) {
  return (row) => first(row) && second(row);
}

const CTS_FILTERS = {
  fails: () => failing("cts"),
  misses: () => both(failing("verdict"), equals("cts")("pass")),
  blames: () => both(failing("cts"), equals("verdict")("pass")),
};

const BASELINE_FILTERS = {
  known: () => both(failing("verdict"), where("known", Boolean)),
  new: () => both(failing("verdict"), equals("known")("")),
  passing: () => both(equals("verdict")("pass"), where("known", Boolean)),
};

const among = (filters) => (name) => (Object.hasOwn(filters, name) ? filters[name]() : () => false);

const FILTERS = {
  target: (key) => where("target", (number) => report.targets[number].key === key),
  verdict: (wanted) => (wanted === "failed" ? failing("verdict") : equals("verdict")(wanted)),
  op: (op) => where("ops", (ops) => ops.includes(op)),
  subject: equals("subject"),
  flow: () => where("subject", (subject) => CONTROL_FLOW.includes(subject)),
  type: equals("type"),
  mode: equals("mode"),
  id: equals("id"),
  models: (kind) => where("type", (type) => (type === INVALID) === (kind === "invalid")),
  finding: (number) => equals("finding")(number - 1),
  change: (kind) => where("change", (change) => change && (kind === "any" || change[0] === kind)),
  cts: among(CTS_FILTERS),
  baseline: among(BASELINE_FILTERS),
  differ: (_, route) => differing(comparedTargets(route)),
  q: searching,
};

function matchingRows(route, rows = report.rows) {
  const stated = Object.keys(FILTERS).filter((name) => route[name]);
  return stated.reduce((kept, name) => kept.filter(FILTERS[name](route[name], route)), rows);
}

const SEARCHED = ["id", "ops", "type", "mode", "verdict", "message"];

// Returns a test that each word of the text is in some searched column.
function searching(text) {
  const containing = (word) => {
    const tests = SEARCHED.map((name) => {
      const column = report.columns[name];
      column.lowered ??= column.values.map((value) => String(value).toLowerCase());
      return where(name, (_, code) => column.lowered[code].includes(word));
    });
    return (row) => tests.some((test) => test(row));
  };
  return text.toLowerCase().trim().split(/\s+/).map(containing).reduce(both);
}

function comparedTargets(route) {
  const hidden = (route.without ?? "").split(",");
  return report.targets.filter(({ number }) => !hidden.includes(String(number + 1)));
}

// Returns a test for the cases and modes to which two of these targets gave different verdicts.
function differing(targets) {
  const { id, mode, verdict } = report.columns;
  const keyOf = (row) => id.codes[row] * mode.values.length + mode.codes[row];
  const seen = new Uint16Array(id.values.length * mode.values.length);
  const isCompared = where("target", (number) => targets.includes(report.targets[number]));
  for (const row of report.rows.filter(isCompared)) seen[keyOf(row)] |= 1 << verdict.codes[row];
  return (row) => seen[keyOf(row)] & (seen[keyOf(row)] - 1);
}

// Sorts rows with the worst verdicts first. Within a verdict, modes other than sync go last.
function worstFirst(rows) {
  const groups = Object.fromEntries(Object.keys(VERDICTS).map((verdict) => [verdict, [[], []]]));
  for (const row of rows) groups[valueAt("verdict", row)][Number(valueAt("mode", row) !== "sync")].push(row);
  return [].concat(...Object.values(groups).flat());
}
