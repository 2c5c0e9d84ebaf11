// Keeps the view and its filters in the URL, and the reader's place in the history's state.
const parsedRoute = (text) => Object.fromEntries(new URLSearchParams(text));
const currentRoute = () => parsedRoute(location.hash.slice(1));

function hrefOf(route) {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value || value === 0))}`;
}

function link(route, properties, ...children) {
  return element("a", { href: hrefOf(route), ...properties }, children);
}

const CONTROLS = "a, button, input, select, summary, canvas";
let shownHash; // The URL changes a moment before the view does.

// Changes the URL without rendering. Back undoes a `step`.
function amendRoute(changes, { step }) {
  rememberPlace();
  const href = hrefOf({ ...currentRoute(), ...changes });
  history[step ? "pushState" : "replaceState"]({ place: history.state?.place }, "", href);
  shownHash = location.hash;
}

function remember(state) {
  history.replaceState({ ...history.state, ...state }, "");
}

function keepPlaces() {
  let timer;
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(rememberPlace, 300);
  };
  history.scrollRestoration = "manual";
  addEventListener("click", ({ target }) => target.closest("a") && rememberPlace(target.closest("a")), true);
  addEventListener("scroll", soon, true);
}

function rememberPlace(focused = document.activeElement) {
  if (location.hash !== shownHash) return;
  const place = {
    scroll: scrollY,
    frames: inView(".scroll").map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]),
    open: inView("details").map(({ open }) => open),
    focus: inView(CONTROLS).indexOf(focused),
  };
  remember({ place });
}

function restorePlace() {
  const { scroll = 0, frames = [], open = [], focus } = history.state?.place ?? {};
  shownHash = location.hash;
  inView("details").forEach((each, position) => (each.open = open[position] ?? each.open));
  (inView(CONTROLS)[focus] ?? document.querySelector("h1"))?.focus({ preventScroll: true });
  inView(".scroll").forEach((each, position) => frames[position] && each.scrollTo(...frames[position]));
  scrollTo(0, scroll);
}

// Draws a form whose fields mirror the URL, and calls `refresh` now and at each change.
// A filter that applies but has no field gets a chip that removes it. Typing a word is one step of the history.
function filterForm(route, refresh, ...fields) {
  const form = element("form", { className: "filters", role: "search" }, fields);
  const chips = box("chips");
  const update = (filters) => {
    fill(chips, filterChips(filters, form));
    refresh(filters);
  };
  let typing = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.target.type !== "search") return;
    event.preventDefault();
    inView(ROWS)
      .find((row) => form.compareDocumentPosition(row) & Node.DOCUMENT_POSITION_FOLLOWING)
      ?.focus();
  });
  form.addEventListener("input", ({ target }) => {
    const isText = target.type === "search";
    amendRoute({ [target.name]: fieldValue(target) }, { step: !(isText && typing) });
    typing = isText;
    update(currentRoute());
  });
  update(route);
  return [form, chips];
}

// A checkbox sets its value. Those of `without` share one name, and list the ones that aren't checked.
function fieldValue({ form, name, type, checked, value }) {
  if (name !== "without") return type === "checkbox" && !checked ? "" : value;
  return [...form.querySelectorAll("[name=without]:not(:checked)")].map((each) => each.value).join(",");
}

function searchField(route, placeholder) {
  const value = route.q ?? "";
  return element("input", {
    type: "search",
    name: "q",
    ariaLabel: "Search",
    placeholder,
    value,
    autocomplete: "off",
    spellcheck: false,
  });
}

// Draws a drop-down list. `options` are values, or [value, text] pairs. One that only the URL has is shown too.
function selectField(route, name, label, anyText, options) {
  const pairs = [["", anyText], ...options.map((option) => (Array.isArray(option) ? option : [option, option]))];
  const chosen = route[name] ?? "";
  if (!pairs.some(([value]) => value === chosen)) pairs.push([chosen, chosen]);
  const choices = pairs.map(([value, text]) => new Option(text, value, false, value === chosen));
  return element("select", { name, ariaLabel: label }, choices);
}

function checkField(route, name, label) {
  const box = element("input", { type: "checkbox", name, value: "1", checked: Boolean(route[name]) });
  return element("label", { className: "check" }, box, label);
}
