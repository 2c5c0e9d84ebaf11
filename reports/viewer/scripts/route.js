// Keeps the view and its filters in the URL, and the reader's place in the history's state.
const currentRoute = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function hrefOf(route) {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value || value === 0))}`;
}

function link(route, properties, ...children) {
  return element("a", { href: hrefOf(route), ...properties }, children);
}

// Changes the URL without rendering. Back undoes a `step`.
function amendRoute(changes, { step }) {
  history[step ? "pushState" : "replaceState"](null, "", hrefOf({ ...currentRoute(), ...changes }));
}

function remember(state) {
  history.replaceState({ ...history.state, ...state }, "");
}

function rememberPlace(event) {
  const followed = event.target.closest("a");
  if (followed) remember({ scroll: scrollY, followed: followed.href });
}

function restorePlace() {
  const { scroll = 0, followed } = history.state ?? {};
  const origin = [...byId("view").querySelectorAll("a")].find((each) => each.href === followed);
  (origin ?? document.querySelector("h1"))?.focus({ preventScroll: true });
  scrollTo(0, scroll);
}

// Draws a form whose fields mirror the URL. Typing a word is one step of the history.
function filterForm(refresh, ...fields) {
  const form = element("form", { className: "filters", role: "search" }, fields);
  let typing = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener(
    "keydown",
    ({ key, target }) => key === "Enter" && target.type === "search" && setTimeout(focusRow, 0, 1),
  );
  form.addEventListener("input", ({ target }) => {
    if (!target.name) return;
    const isText = target.type === "search";
    const value = target.type === "checkbox" && !target.checked ? "" : target.value;
    amendRoute({ [target.name]: value }, { step: !(isText && typing) });
    typing = isText;
    refresh(currentRoute());
  });
  return form;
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
