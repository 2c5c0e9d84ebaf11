// The list of results and its filters, which live in the URL.
const PAGE = 200;

function showResults({ header }, rows) {
  const order = Object.keys(VERDICTS);
  const results = rows
    .map(([id, target, verdict, ops, message, details]) => ({
      id,
      target: header.targets[target].name,
      verdict,
      ops: ops.split(" "),
      message,
      details,
      text: `${id} ${ops} ${message}`.toLowerCase(),
    }))
    .sort((a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict));

  const form = byId("filters");
  const present = new Set(results.map((result) => result.verdict));
  fillSelect(form.elements.verdict, "All verdicts", ["failed", ...order.filter((v) => present.has(v))]);
  fillSelect(form.elements.op, "All operations", [...new Set(results.flatMap((result) => result.ops))].sort());
  fillSelect(form.elements.target, "All targets", header.targets.map((target) => target.name));
  const severalTargets = header.targets.length > 1;

  let matches = [];
  const showMore = () => {
    const shown = byId("results").childElementCount;
    byId("results").append(...matches.slice(shown, shown + PAGE).map((r) => resultRow(r, severalTargets)));
    byId("more").hidden = shown + PAGE >= matches.length;
  };
  const refresh = () => {
    matches = results.filter(matcher(Object.fromEntries(new FormData(form))));
    byId("matches").textContent = `${count(matches.length)} of ${count(results.length)} results`;
    byId("results").replaceChildren();
    showMore();
  };
  const readUrl = () => {
    const filters = new URLSearchParams(location.hash.slice(1));
    for (const field of form.elements) field.value = filters.get(field.name) ?? "";
    refresh();
  };
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const filters = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    history.replaceState(null, "", `#${filters}`);
    refresh();
  });
  byId("more").addEventListener("click", showMore);
  addEventListener("hashchange", readUrl);
  readUrl();
}

function fillSelect(select, anyLabel, values) {
  select.append(new Option(anyLabel, ""), ...values.map((value) => new Option(value, value)));
}

function matcher({ q, verdict, op, target }) {
  const words = q.toLowerCase().split(/\s+/);
  return (result) =>
    (!verdict || result.verdict === verdict || (verdict === "failed" && fails(result.verdict))) &&
    (!op || result.ops.includes(op)) &&
    (!target || result.target === target) &&
    words.every((word) => result.text.includes(word));
}

function resultRow(result, showTarget) {
  const line = [
    badge(result.verdict),
    element(
      "span",
      { className: "what" },
      element("span", { className: "id" }, result.id),
      result.message && element("span", { className: "quiet" }, result.message),
    ),
    showTarget && element("span", { className: "quiet" }, result.target),
  ];
  if (!result.details) return element("div", { className: "result" }, element("div", { className: "line" }, line));
  const row = element("details", { className: "result" }, element("summary", { className: "line" }, line));
  row.addEventListener("toggle", () => row.append(failureDetails(result)), { once: true });
  return row;
}
