// The scripts of this folder are joined into one module. This one starts it, and shows the view that the URL names.
let report;
let renders = 0;

const VIEWS = {
  overview: overviewView,
  matrix: matrixView,
  results: resultsView,
  finding: findingView,
  case: caseView,
};

addEventListener("DOMContentLoaded", async () => {
  setUpTheme();
  try {
    report = await loadReport();
  } catch (error) {
    return show(unreadable(error).content);
  }
  showCaveats();
  history.scrollRestoration = "manual";
  addEventListener("hashchange", () => render({ navigated: true }));
  addEventListener("click", rememberPlace, true);
  addEventListener("keydown", onShortcut);
  render({ navigated: false });
});

async function render({ navigated }) {
  const route = currentRoute();
  const name = Object.hasOwn(VIEWS, route.view) ? route.view : Object.keys(route).length ? "results" : "overview";
  const turn = ++renders;
  byId("view").ariaBusy = "true";
  const { title, content } = await Promise.resolve(route).then(VIEWS[name]).catch(unreadable);
  if (turn !== renders) return;
  document.title = `${title} · NNAPI conformance`;
  showTabs(name, route);
  show(content);
  if (navigated) restorePlace();
}

function show(content) {
  fill(byId("view"), content);
  byId("view").ariaBusy = "false";
}

function showTabs(name, route) {
  const tab = (text, target, isCurrent) => link(target, { ariaCurrent: isCurrent ? "page" : null }, text);
  const isChanges = name === "results" && Boolean(route.change);
  fill(
    byId("tabs"),
    tab("Overview", {}, name === "overview"),
    tab("Matrix", { view: "matrix" }, name === "matrix"),
    report.runs.length > 1 && tab("Changes", { view: "results", change: "any" }, isChanges),
    tab("Results", { view: "results" }, name === "results" && !isChanges),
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
    element("p", {}, `This report has no such ${what}. `, link({}, {}, "See the overview.")),
  ];
  return { title: `No such ${what}`, content };
}

function setUpTheme() {
  const root = document.documentElement;
  byId("theme").addEventListener("click", () => {
    const isDark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = isDark ? "light" : "dark";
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
    history.pushState(null, "", hrefOf({ view: "results" }));
    await render({ navigated: true });
  }
  document.querySelector("input[type=search]").focus();
}

function focusRow(step) {
  const rows = [...document.querySelectorAll("a.row, a.cell")];
  rows[clamp(rows.indexOf(document.activeElement) + step, 0, rows.length - 1)]?.focus();
}
