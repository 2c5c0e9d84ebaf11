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
  lost: () => where("demanded", Boolean),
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
  file: (file) => where("id", (id) => suitePlace(id).file === file),
  entry: (entry) => where("id", (id) => suitePlace(id).entry === entry),
  change: (kind) => changed((group) => ["any", group.kind, group.outcome].includes(kind)),
  group: (number) => changed((group) => group.number === number - 1),
  cts: among(CTS_FILTERS),
  baseline: among(BASELINE_FILTERS),
  differ: (_, route) => differing(comparedTargets(route)),
  q: searching,
};

function matchingRows(route, rows = report.rows) {
  const stated = Object.keys(FILTERS).filter((name) => route[name]);
  return stated.reduce((kept, name) => kept.filter(FILTERS[name](route[name], route)), rows);
}

// These say what a filter does, where it has no field.
const CHIPS = {
  subject: (name) => `Matrix row: ${name}`,
  flow: () => "Only IF and WHILE",
  models: (kind) => `Only ${kind} models`,
  id: (id) => `Case: ${id}`,
  finding: (number) => `Finding ${number}`,
  entry: (entry) => `Entry: ${entry}`,
  group: (number) => report.groups[number - 1]?.title ?? `Change ${number}`,
  differ: () => "Only where they differ",
  without: (numbers) => `Compared without column ${numbers}`,
};

// A view shows these filters in its own way, as its heading or its tabs.
const OWN_FILTERS = { finding: "finding", matrix: "target", suites: "file" };

function filterChips(route, form) {
  const isSideBySide = route.view === "matrix" && !route.target;
  const names = [...Object.keys(FILTERS), ...(route.differ || isSideBySide ? ["without"] : [])];
  const chip = (name) =>
    link(
      { view: "results", ...route, [name]: "" },
      { className: "chip", title: "Remove this filter" },
      CHIPS[name]?.(route[name]) ?? `${name}: ${route[name]}`,
      " ×",
    );
  return names.filter((name) => route[name] && !form.elements[name] && OWN_FILTERS[route.view] !== name).map(chip);
}

// Each column that is searched has the words by which a value is found. They include those that the page shows for it.
const SEARCHED = {
  id: String,
  ops: String,
  type: String,
  mode: String,
  message: String,
  description: String,
  parameters: String,
  verdict: (verdict) => `${verdict} ${OUTCOMES[outcomeOf(verdict)].words}`,
  known: (rule) => (rule ? "known" : ""),
  demanded: (rule) => (rule ? "no longer accelerated" : ""),
  change: (change) => (change ? changeWords(change) : ""),
};

// Returns a test that each word of the text is in some searched column. "stride: 2" counts as one word.
function searching(text) {
  const plain = (words) => words.toLowerCase().replace(/ *: *| += *|= +/g, "=");
  const containing = (word) => {
    const tests = Object.keys(SEARCHED)
      .filter((name) => report.columns[name])
      .map((name) => {
        const column = report.columns[name];
        column.words ??= column.values.map((value) => plain(SEARCHED[name](value)));
        return where(name, (_, code) => column.words[code].includes(word));
      });
    return (row) => tests.some((test) => test(row));
  };
  return plain(text).trim().split(/\s+/).map(containing).reduce(both);
}

// Returns a test for the results that are in an accepted group of changes. One that vanished is the older run's.
function changed(accepts) {
  const isAccepted = (number) => number !== null && accepts(report.groups[number]);
  const [now, gone] = [where("change", (change) => change && isAccepted(change[0])), where("vanished", isAccepted)];
  return (row) => now(row) || gone(row);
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
