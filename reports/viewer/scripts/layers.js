// Draws a model's layers in order, with several targets side by side.

// Returns a row for each layer, with each target's result in `cells`. Runtimes may split a node into different layers.
function layerRows(targets) {
  const keyOf = ({ signature, number, operation }) => JSON.stringify([signature, number, operation]);
  let rows = [];
  targets.forEach(({ checked }, column) => {
    const known = new Map(rows.map((row) => [keyOf(row.layer), row]));
    const followers = new Map([null, ...rows].map((row) => [row, []]));
    let previous = null;
    for (const layer of checked.layers) {
      const row = known.get(keyOf(layer)) ?? { layer, cells: [] };
      row.cells[column] = layer;
      if (followers.has(row)) previous = row;
      else followers.get(previous).push(row);
    }
    rows = [...followers].flatMap(([row, added]) => (row ? [row, ...added] : added));
  });
  return rows.map((row, position) => ({ ...row, position }));
}

const LAYER_FILTERS = {
  wrong: ["Wrong layers", ({ verdict }) => fails(verdict)],
  cpu: ["Layers on the CPU", ({ is_on_target }) => !is_on_target],
  undecided: ["Undecided layers", ({ verdict }) => ["inconclusive", "not_run"].includes(verdict)],
};

const ROWS_AT_ONCE = 60;

// Returns the table's section, and a function that moves to a layer's row. Rows are drawn as the reader scrolls to them.
function layerTable(targets, rows, route) {
  const withSignature = hasSignatures(rows.map(({ layer }) => layer));
  const body = element("tbody", {});
  const frame = scroller("Layers", element("table", {}, layerHeadings(targets), body));
  const none = box("empty", "No layer matches.");
  let matching;
  const extend = (size) => {
    body.append(...matching.slice(body.childElementCount, size).map((row) => layerRow(targets, row, withSignature)));
    remember({ layerRows: body.childElementCount });
  };
  const refresh = (filters) => {
    const size = matching ? 0 : (history.state?.layerRows ?? 0);
    matching = matchingLayers(rows, filters);
    none.hidden = matching.length > 0;
    fill(body);
    extend(Math.max(size, ROWS_AT_ONCE));
  };
  frame.addEventListener("scroll", () => {
    const isNearEnd = frame.scrollTop + 2 * frame.clientHeight > frame.scrollHeight;
    if (isNearEnd && body.childElementCount < matching.length) extend(body.childElementCount + 2 * ROWS_AT_ONCE);
  });
  const choices = Object.entries(LAYER_FILTERS).map(([name, [text]]) => [name, text]);
  const fields = [searchField(route, "Search layers"), selectField(route, "layers", "Layers", "All layers", choices)];
  const showLayer = (position) => {
    for (const field of matching.includes(rows[position]) ? [] : fields) {
      field.value = "";
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    const place = matching.indexOf(rows[position]);
    extend(place + ROWS_AT_ONCE);
    body.children[place].scrollIntoView({ block: "center" });
    body.children[place].focus({ preventScroll: true });
  };
  const about =
    "The error includes what earlier layers added, with the yardstick in brackets. The verdict is of the layer's own error.";
  return [
    titledSection("Layers", rows.length, about, filterForm(route, refresh, fields), box("layers", frame, none)),
    showLayer,
  ];
}

function matchingLayers(rows, filters) {
  const words = (filters.q ?? "").toLowerCase().split(/\s+/);
  const accepts = Object.hasOwn(LAYER_FILTERS, filters.layers) ? LAYER_FILTERS[filters.layers][1] : () => true;
  return rows.filter(({ layer, cells }) => {
    const text = `${layerTitle(layer)} ${layer.name} ${layer.signature}`.toLowerCase();
    return cells.some(accepts) && words.every((word) => text.includes(word));
  });
}

function layerHeadings(targets) {
  const cell = (text, properties) => element("th", { scope: "col", ...properties }, text);
  const names = targets.map(({ title }) => cell(breakable(title), { colSpan: 4, scope: "colgroup" }));
  const columns = ["#", "Layer", "Range", ...targets.flatMap(() => ["Runs on", "Verdict", "Error", "Own error"])];
  return element(
    "thead",
    {},
    targets.length > 1 && element("tr", {}, cell("", { colSpan: 3 }), names),
    element(
      "tr",
      {},
      columns.map((text) => cell(text)),
    ),
  );
}

function layerRow(targets, { layer, cells }, withSignature) {
  const { number, operation, short_name, name, signature, value_range } = layer;
  const what = [withSignature && [tag(signature), " "], element("strong", {}, operation), " ", span("id", short_name)];
  const row = tableRow([
    number,
    element("div", { className: "named", title: name }, what),
    value_range?.map(brief).join(" to "),
    ...targets.flatMap((target, column) => layerCells(target, cells[column])),
  ]);
  return Object.assign(row, { tabIndex: -1 });
}

function layerCells(target, layer) {
  if (!layer) return ["", "", "", ""];
  const { is_on_target, verdict, message, result, error, band, own_error } = layer;
  const sign = Object.assign(badge(verdict), message && { title: message });
  return [
    is_on_target ? "target" : element("strong", {}, "CPU"),
    result ? link(layerRoute(target, layer), { className: "layer" }, sign) : sign,
    error !== null && errorBeside(errorShare(error), errorShare(band ?? 0), false),
    own_error !== null && span(fails(verdict) ? "amount bad" : "", errorShare(own_error)),
  ];
}
