// Draws the catalogue of a run's cases: the folders with their files, and a file's entries.
const hasSuites = () => report.runs.some((run) => !run.command);
const FILE_COUNTS = "The numbers are of cases.";

// Splits an id, such as "pooling/max_pool_2d/sweep[nchw]", into the names of what holds its case.
function suitePlace(id) {
  const entry = id.split("[")[0];
  const parent = (path) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
  return { id, entry, file: parent(entry) || entry, folder: parent(parent(entry)) };
}

// Groups rows by their "folder", "file", "entry" or "id", in the order in which they first come.
function suiteGroups(rows, level) {
  const { id } = report.columns;
  id.places ??= id.values.map(suitePlace);
  const groups = new Map();
  for (const row of rows) {
    const key = id.places[id.codes[row]][level];
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return [...groups];
}

const casesIn = (rows) => new Set(rows.map((row) => report.columns.id.codes[row])).size;
const byName = ([a], [b]) => (a < b ? -1 : 1);
const lastPart = (path) => path.slice(path.lastIndexOf("/") + 1);

function suitesView(route) {
  const list = box("");
  const refresh = (filters) => {
    const rows = matchingRows(filters);
    fill(list, rows.length ? (route.file ? entryList : folderGrid)(rows, filters) : box("empty", "No case matches."));
  };
  const title = route.file ?? "Suites";
  const content = [
    route.file && trail(link({ view: "suites", q: route.q }, {}, "Suites"), "File"),
    box("titled", heading(breakable(title)), quiet(route.file ? outcomeLegend() : FILE_COUNTS)),
    filterForm(route, refresh, searchField(route, "Search ids, descriptions and parameters")),
    list,
  ];
  return { title, content };
}

function catalogueSection() {
  return titledSection("Suites", 0, FILE_COUNTS, folderGrid(report.rows, {}));
}

function folderGrid(rows, filters) {
  const fileLink = ([file, members]) => {
    const failed = casesIn(members.filter(failing("verdict")));
    return link(
      { ...filters, view: "suites", file },
      { className: "row file" },
      span("what", span("", breakable(lastPart(file), "_"))),
      amounts({ failed }),
      span("quiet", failed > 0 && "of ", count(casesIn(members))),
    );
  };
  const folder = ([name, members]) =>
    element(
      "div",
      { className: "folder" },
      name && subheading(breakable(name)),
      pagedList(`folder ${name}`, suiteGroups(members, "file").sort(byName), fileLink),
    );
  return box("folders", suiteGroups(rows, "folder").sort(byName).map(folder));
}

// Counts cases by outcome. A case failed if it did in any mode or on any target, and otherwise passed if it did in any.
function caseOutcomes(rows) {
  const counts = {};
  for (const [, results] of suiteGroups(rows, "id")) {
    const own = results.map((row) => outcomeOf(valueAt("verdict", row)));
    const outcome = Object.keys(OUTCOMES).find((each) => own.includes(each));
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  }
  return counts;
}

function entryList(rows, filters) {
  const entryLink = ([entry, members]) => {
    const list = { ...filters, view: "results" };
    return link(
      members.length > 1 ? { ...list, file: "", entry } : caseRoute(resultAt(members[0]), list),
      { className: "row entry" },
      span("what", span("id", lastPart(entry)), span("about", resultAt(members[0]).description)),
      span("quiet unbroken", counted(casesIn(members), "case")),
      span("outcomes", amounts(caseOutcomes(members))),
    );
  };
  return pagedList("entries", suiteGroups(rows, "entry").sort(byName), entryLink);
}
