// Draws where an output is wrong. Each cell has its error, or 0 if it is right, as conformance/report/page/error_map.py gives them.
// Every kind of colour vision tells blue from orange. Opacity shows the error's size, in either theme.
const INKS = { low: "47 129 247", high: "240 120 20", odd: "205 110 225" };

// Returns the colour and the sign of an error. `largest` gets the strongest colour.
function inkOf(error, largest) {
  if (error === Infinity) return [`rgb(${INKS.odd})`, "!"];
  const opacity = 0.45 + 0.55 * Math.min(Math.abs(error) / largest, 1);
  return error < 0 ? [`rgb(${INKS.low} / ${opacity})`, "−"] : [`rgb(${INKS.high} / ${opacity})`, "+"];
}

function errorCharts(map, route, parameter) {
  return box("charts", heatMap(map, route, parameter), histogram(map));
}

// Draws a heat map with its controls.
// The URL's `parameter` has an entry for each axis: "y" is down, "x" across, "*" the worst of all, or an index.
function heatMap(map, route, parameter) {
  const grid = gridOf(map);
  const stated = (route[parameter] ?? "").split(",");
  let slice = isSlice(grid, stated) ? stated : usualSlice(grid);
  const [picture, sliders] = [box("plane"), box("sliders")];
  const draw = () => fill(picture, planeView(grid, slice));
  const save = () => amendRoute({ [parameter]: slice.join(",") }, { step: true });
  const pickers = [
    ["y", "Down"],
    ["x", "Across"],
  ].map(([role, label]) => {
    const select = element(
      "select",
      {},
      grid.long.map((axis) => new Option(`${grid.names[axis]} (${map.shape[axis]})`, axis)),
    );
    select.addEventListener("change", () => {
      const [from, to] = [slice.indexOf(role), Number(select.value)];
      slice = slice.with(from, "xy".includes(slice[to]) ? slice[to] : "*").with(to, role);
      save();
      layOut();
    });
    return { role, select, field: element("label", {}, label, " ", select) };
  });
  const layOut = () => {
    for (const { role, select } of pickers) select.value = slice.indexOf(role);
    const choose = (axis) => (value) => {
      slice[axis] = value;
      draw();
    };
    fill(
      sliders,
      grid.long
        .filter((axis) => !"xy".includes(slice[axis]))
        .map((axis) => axisSlider(grid, axis, slice[axis], choose(axis), save)),
    );
    draw();
  };
  layOut();
  return element(
    "figure",
    { className: "heat" },
    element("h3", {}, "Where the error is"),
    grid.long.length > 1 &&
      box(
        "pickers",
        pickers.map(({ field }) => field),
      ),
    picture,
    sliders,
    heatLegend(map),
  );
}

function gridOf(map) {
  const sizes = map.shape.map((size, axis) => Math.ceil(size / map.steps[axis]));
  const strides = sizes.map((_, axis) => product(sizes.slice(axis + 1)));
  return {
    map,
    sizes,
    errors: Float64Array.from(map.errors, (error) => error ?? Infinity), // JSON has no NaN.
    names: sizes.map((_, axis) => (map.axes.length === sizes.length ? map.axes[axis] : `axis ${axis}`)),
    long: [...sizes.keys()].filter((axis) => sizes[axis] > 1),
    along: (axis, cell) => Math.floor(cell / strides[axis]) % sizes[axis],
  };
}

// Chooses the image's axes, or else the last two. If those are wrong all along, an axis that isn't goes across.
function usualSlice({ sizes, names, long, errors, along }) {
  const image = long.filter((axis) => ["height", "width"].includes(names[axis]));
  const usual = (image.length === 2 ? image : long).toReversed().slice(0, 2);
  const marked = [...errors.keys()].filter((cell) => errors[cell]);
  const telling = long.filter((axis) => new Set(marked.map((cell) => along(axis, cell))).size < sizes[axis]);
  const isBlind = telling.length > 0 && !telling.some((axis) => usual.includes(axis));
  const [across = 0, down] = isBlind ? [telling.at(-1), usual[1]] : usual;
  return sizes.map((_, axis) => ({ [across]: "x", [down]: "y" })[axis] ?? "*");
}

function isSlice({ sizes, long }, slice) {
  const isEntry = (entry, axis) =>
    entry === "*" || (/^[xy]$/.test(entry) && sizes[axis] > 1) || (/^\d+$/.test(entry) && entry < sizes[axis]);
  const once = (role) => slice.filter((entry) => entry === role).length === 1;
  return long.length > 1 && slice.length === sizes.length && slice.every(isEntry) && once("x") && once("y");
}

// Returns the elements that an axis's cell stands for, as "5" or "8–11".
function spanOf({ map }, axis, position) {
  const first = position * map.steps[axis];
  const last = Math.min(first + map.steps[axis], map.shape[axis]) - 1;
  return first === last ? String(first) : `${first}–${last}`;
}

// Draws an axis's slider. Above it, a strip shows how much is wrong at each index.
function axisSlider(grid, axis, chosen, choose, save) {
  const [size, name] = [grid.sizes[axis], grid.names[axis]];
  const bars = new Array(Math.min(size, 128)).fill(0);
  grid.errors.forEach((error, cell) => (bars[Math.floor((grid.along(axis, cell) * bars.length) / size)] += error !== 0));
  const tallest = Math.max(...bars);
  const bar = (amount, x) =>
    amount > 0 && shape("rect", { x: x + 0.08, width: 0.84, y: 0.9 - (0.9 * amount) / tallest, height: 1 });
  const strip = shape(
    "svg",
    { viewBox: `0 0 ${bars.length} 1`, preserveAspectRatio: "none", "aria-hidden": true },
    bars.map(bar),
  );
  const all = element("input", { type: "checkbox", checked: chosen === "*", ariaLabel: `Worst of every ${name}` });
  const range = element("input", { type: "range", max: size - 1, value: all.checked ? 0 : chosen, ariaLabel: name });
  const label = span("index");
  const relabel = () => {
    label.textContent = `${name}: ${all.checked ? `worst of ${grid.map.shape[axis]}` : spanOf(grid, axis, range.valueAsNumber)}`;
    range.classList.toggle("idle", all.checked);
  };
  const row = box("slider", label, box("track", strip, range), element("label", { className: "check" }, all, "all"));
  row.addEventListener("input", ({ target }) => {
    if (target === range) all.checked = false;
    relabel();
    choose(all.checked ? "*" : range.value);
  });
  row.addEventListener("change", save);
  relabel();
  return row;
}

function heatLegend({ largest, not_finite, by_bounds, steps }) {
  const swatch = (share) => element("span", { className: "swatch", style: { background: share ? inkOf(share, 1)[0] : "" } });
  const ramp = (shares) => span("ramp", shares.map(swatch));
  return element(
    "figcaption",
    { className: "quiet" },
    box(
      "legend",
      span("", ramp([0]), by_bounds ? "in bounds" : "equal"),
      largest > 0 && [
        span("", ramp([-0.1, -0.5, -1]), "too low"),
        span("", ramp([0.1, 0.5, 1]), "too high"),
        span("", `strongest: off by ${brief(largest)}`),
      ],
      not_finite > 0 && span("", ramp([Infinity]), "NaN or infinite"),
    ),
    !by_bounds && element("p", {}, "Bounds alone didn't decide this verdict, so every difference is marked."),
    product(steps) > 1 &&
      element("p", {}, `The map is shrunk to keep this file small, so a cell is the worst of ${steps.join(" × ")} elements.`),
  );
}
