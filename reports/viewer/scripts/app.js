// The scripts of this folder are joined into one module. This one starts it, and shows the view that the URL names.
let report;
let renders = 0;
const THEME_KEY = "nnapi-conformance theme";

const VIEWS = {
  model: modelView,
  overview: overviewView,
  matrix: matrixView,
  results: resultsView,
  finding: findingView,
  case: caseView,
  changes: changesView,
  suites: suitesView,
  speed: speedView,
};

addEventListener("DOMContentLoaded", async () => {
  setUpTheme();
  try {
    report = await loadReport();
  } catch (error) {
    return show(unreadable(error).content);
  }
  showCaveats();
  keepPlaces();
  addEventListener("hashchange", render);
  addEventListener("keydown", onShortcut);
  addEventListener("focusin", ({ target }) => target.matches("td :focus-visible") && showBelowHeadings(target));
  await render();
  setTimeout(loadLaterColumns, 1000); // The first screen is drawn by then.
});

// The report of one `check` opens on its model.
const homeView = () => (report.runs.length === 1 && checkedTargets().length ? "model" : "overview");
const homeLink = () => link({}, {}, homeView() === "model" ? "Model" : "Overview");

async function render() {
  const route = currentRoute();
  const name = Object.hasOwn(VIEWS, route.view) ? route.view : Object.keys(route).length ? "results" : homeView();
  const turn = ++renders;
  byId("view").ariaBusy = "true";
  const drawn = Promise.resolve((name !== "overview" || overviewNamesCases()) && loadLaterColumns()).then(() => VIEWS[name](route));
  const { title, content } = await drawn.catch(unreadable);
  if (turn !== renders) return;
  document.title = `${title} · NNAPI conformance`;
  showTabs(name);
  show(content);
  showWrongOutputs();
  restorePlace();
}

function show(content) {
  fill(byId("view"), content);
  byId("view").ariaBusy = "false";
}

function showTabs(current) {
  const tab = (text, view) =>
    link(view === homeView() ? {} : { view }, { ariaCurrent: view === current ? "page" : null }, text);
  fill(
    byId("tabs"),
    homeView() === "overview" && tab("Overview", "overview"),
    checkedTargets().length > 0 && tab("Model", "model"),
    report.diffs.length > 0 && tab("Changes", "changes"),
    tab("Matrix", "matrix"),
    isTimed() && tab("Speed", "speed"),
    hasSuites() && tab("Suites", "suites"),
    tab("Results", "results"),
  );
}

// Shows the caveats above every view, because a link may lead past the overview.
function showCaveats() {
  const endings = report.runs.filter(({ gaps }) => gaps.length).map(({ ending }) => ending);
  fill(
    byId("caveats"),
    report.targets.some(({ kind }) => kind === "simulated") && tag("simulated", "gap"),
    [...new Set(endings)].map((ending) => tag(ending.replace("_", " "), "gap")),
  );
}

function unreadable(error) {
  const advice = "Rebuild it with `conformance report RUN`, and open it in a current browser.";
  return { title: "Unreadable", content: notice("This report can't be read.", `${advice} (${error.message})`) };
}

function notFound(what) {
  const content = [
    heading(`No such ${what}`),
    element("p", {}, `This report has no such ${what}. `, link({}, {}, `See the ${homeView()}.`)),
  ];
  return { title: `No such ${what}`, content };
}

// A browser may deny storage to a page on disk. The theme then lasts until the page is left.
function setUpTheme() {
  const { dataset } = document.documentElement;
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };
  dataset.theme = withStorage((storage) => storage.getItem(THEME_KEY)) ?? "";
  byId("theme").addEventListener("click", () => {
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    withStorage((storage) => storage.setItem(THEME_KEY, dataset.theme));
  });
}

const SHORTCUTS = {
  "/": focusSearch,
  j: () => focusRow(1),
  k: () => focusRow(-1),
  n: () => document.querySelector("a[rel=next]")?.click(),
  p: () => document.querySelector("a[rel=prev]")?.click(),
};

function onShortcut(event) {
  const isTyping = event.target.matches("input[type=search], select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !SHORTCUTS[event.key]) return;
  event.preventDefault();
  SHORTCUTS[event.key]();
}

async function focusSearch() {
  if (!document.querySelector("input[type=search]")) {
    rememberPlace();
    history.pushState(null, "", hrefOf({ view: "results" }));
    await render();
  }
  document.querySelector("input[type=search]").focus();
}

const ROWS = "a.row, a.cell, a.layer, .latency td a";

function focusRow(step) {
  const rows = inView(ROWS);
  rows[clamp(rows.indexOf(document.activeElement) + step, 0, rows.length - 1)]?.focus();
}

// Scrolls a table so that its sticky headings don't cover the cell that has the focus.
function showBelowHeadings(cell) {
  const frame = cell.closest(".scroll");
  const corner = frame?.querySelector("thead th");
  if (!corner) return;
  const left = getComputedStyle(corner).left === "0px" ? corner.offsetWidth : 0;
  frame.style.scrollPadding = `${corner.offsetHeight + 4}px 4px 4px ${left + 4}px`;
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}
