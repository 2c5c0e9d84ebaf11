// Builds the page's elements. Strings only ever become text nodes here, so no name or log can turn into markup.
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function element(tag, { style, ...properties }, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  Object.assign(node.style, style);
  return fill(node, children);
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

const byId = (id) => document.getElementById(id);
const inView = (selector) => [...byId("view").querySelectorAll(selector)];
const box = (className, ...children) => element("div", { className }, children);
const span = (className, ...children) => element("span", { className }, children);
const quiet = (...children) => element("p", { className: "quiet" }, children);
const code = (text) => element("code", {}, text);
const subheading = (...children) => element("h3", {}, children);
const heading = (...children) => element("h1", { tabIndex: -1 }, children);
const scroller = (label, ...children) =>
  element("div", { className: "scroll", tabIndex: 0, role: "group", ariaLabel: label }, children);
const preformatted = (label, text) => scroller(label, element("pre", {}, text));
const joined = (parts, mark = " · ") => parts.filter(Boolean).flatMap((part, at) => (at ? [mark, part] : [part]));
// Lets a long name break after each of these marks.
const breakable = (name, marks = "+/:") =>
  name.split(new RegExp(`(?<=[${marks}])`)).map((part) => [part, element("wbr", {})]);

function notice(lead, text) {
  return element("p", { className: "notice" }, lead && element("strong", {}, `${lead} `), text);
}

function panel(title, ...children) {
  return element("section", { className: "panel", ariaLabel: title }, element("h2", {}, title), children);
}

// Draws a list of [name, value] pairs, and leaves out those that have no value.
function facts(pairs) {
  const stated = pairs.filter((pair) => pair?.[1]);
  return element(
    "dl",
    {},
    stated.map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]),
  );
}

function table(label, headings, rows) {
  const head = element(
    "tr",
    {},
    headings.map((text) => element("th", { scope: "col" }, text)),
  );
  return scroller(label, element("table", {}, element("thead", {}, head), element("tbody", {}, rows)));
}

function tableRow(cells, className = "") {
  return element(
    "tr",
    { className },
    cells.map((cell) => element("td", {}, cell)),
  );
}

// Draws a page of `items` at a time. Back returns to as many as were shown.
function pagedList(name, items, draw) {
  const PAGE = 100;
  const list = box("rows");
  const more = element("button", { type: "button", className: "more" });
  const extend = (size) => {
    list.append(...items.slice(list.childElementCount, size).map((item) => draw(item)));
    more.hidden = size >= items.length;
    more.textContent = `Show more (${count(items.length - size)} left)`;
  };
  more.addEventListener("click", () => {
    const shown = list.childElementCount;
    extend(shown + 2 * PAGE);
    remember({ [name]: list.childElementCount });
    list.children[shown].focus();
  });
  extend(history.state?.[name] ?? PAGE);
  return [list, more];
}

// A line would otherwise break at a flag's hyphens.
const withWholeFlags = (text) =>
  text.split(/(--[a-z-]+)/).map((part, position) => (position % 2 ? span("unbroken", part) : part));

function copyable(label, text, content = withWholeFlags(text)) {
  const shown = element("pre", {}, content);
  const button = element("button", { type: "button", ariaLabel: `Copy ${label}` }, "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // A page that is served by plain HTTP has no clipboard.
      getSelection().selectAllChildren(shown);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
  return box("copyable", scroller(label, shown), button);
}

function folded(title, ...children) {
  return element("details", {}, element("summary", {}, title), children);
}

// Draws a section that isn't boxed, such as a list. `about` stands beside its title.
function titledSection(title, total, about, ...children) {
  const name = element("h2", {}, title, total > 0 && [" ", span("total", count(total))]);
  return element("section", { ariaLabel: title }, box("titled", name, about && quiet(about)), children);
}

function trail(...steps) {
  return element("nav", { className: "trail quiet", ariaLabel: "Where you are" }, steps);
}

// Draws the links to the items beside `position`, which the keys n and p follow.
function stepLinks(items, position, routeOf) {
  const step = (rel, text, item) => item !== undefined && link(routeOf(item), { rel }, text);
  return span("steps", step("prev", "← Previous", items[position - 1]), step("next", "Next →", items[position + 1]));
}
