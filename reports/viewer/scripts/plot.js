// Plots each target's error along a model's layers, against the band of the correct drivers.
const MOST_DECADES = 10;
const MOST_DOTS = 160;

function errorPlots(targets, rows, showLayer) {
  const columns = [...targets.keys()].filter((column) => rows.some(({ cells }) => hasError(cells[column])));
  if (!columns.length) return null;
  const scale = plotScale(rows, columns.length);
  const key = (className, words) => span("unbroken", span(`key ${className}`), words);
  const plots = panel(
    "Error along the layers",
    box(
      "legend",
      key("error", "the target's error"),
      key("band", "correct drivers"),
      key("wrong-layer", "a wrong layer"),
      key("on-cpu", "on the CPU"),
    ),
    columns.map((column) => [
      targets.length > 1 && subheading(breakable(targets[column].title)),
      errorPlot(
        targets[column],
        rows.map(({ cells }) => cells[column]),
        scale,
        showLayer,
      ),
    ]),
  );
  plots.classList.add("plots");
  return plots;
}

const hasError = (layer) => layer !== undefined && layer.error !== null;

// Returns the axes that all plots share. The scale is logarithmic, with a level of its own for 0 and one for no end.
function plotScale(rows, plots) {
  const errors = rows.flatMap(({ cells }) =>
    cells.filter(hasError).flatMap(({ error, band }) => [Number(error), Number(band)]),
  );
  const powers = errors.filter((error) => error > 0 && Number.isFinite(error)).map(Math.log10);
  const isEndless = errors.some((error) => !Number.isFinite(error));
  if (isEndless) powers.push(0);
  const high = powers.length ? Math.ceil(powers.reduce((a, b) => Math.max(a, b))) : -2;
  const low = clamp(Math.floor(powers.reduce((a, b) => Math.min(a, b), high)), high - MOST_DECADES, high - 2);
  const isCut = powers.some((power) => power < low);
  const [width, height] = [Math.max(byId("view").clientWidth - 76, 320), plots > 1 ? 170 : 250];
  const [left, top, floor] = [Math.max(66, 10 - 7.5 * low), 22, height - 34];
  const [highest, lowest] = [top + (isEndless ? 22 : 0), floor - 18];
  const y = (error) => {
    if (!Number.isFinite(Number(error))) return top;
    const share = (Math.log10(error) - low) / (high - low);
    return share < 0 ? floor : lowest - share * (lowest - highest);
  };
  const stride = Math.ceil(((high - low) * 20) / (lowest - highest));
  const decades = Array.from({ length: Math.floor((high - low) / stride) + 1 }, (_, step) =>
    Number(`1e${high - step * stride}`),
  );
  const levels = [
    isEndless && [top, "not finite"],
    ...decades.map((error) => [y(error), errorShare(error)]),
    [floor, isCut ? "less" : "0"],
  ];
  const slot = (width - left) / rows.length;
  return {
    rows,
    width,
    height,
    left,
    top,
    floor,
    slot,
    y,
    x: (position) => left + position * slot,
    levels: levels.filter(Boolean),
  };
}

function errorPlot(target, layers, scale, showLayer) {
  const { width, height, left, top, floor, slot, x, y } = scale;
  const first = layers.indexOf(layerNamed(target, target.checked.first_wrong_layer) ?? null);
  const positions = [...layers.keys()].filter((position) => hasError(layers[position]));
  const point = (position) => [x(position + 0.5), y(layers[position].error)];
  const dot = (position, kind, r) =>
    shape("circle", { class: kind, cx: point(position)[0], cy: point(position)[1], r });
  // Each signature is a model of its own, so it has its own line.
  const stretches = [...Map.groupBy(positions, (position) => layers[position].signature).values()];
  const bandOf = (stretch) => {
    const steps = stretch.flatMap((at) => [at, at + 1].map((edge) => [x(edge), y(layers[at].band ?? 0)]));
    return shape("polygon", {
      class: "band",
      points: [[steps[0][0], floor], ...steps, [steps.at(-1)[0], floor]].join(" "),
    });
  };
  const onCpu = [...layers.keys()].filter((position) => layers[position]?.is_on_target === false);
  const plot = shape(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      tabindex: 0,
      role: "img",
      "aria-label": `The error along the layers on ${target.title}. The arrow keys read out each layer.`,
    },
    plotAxes(scale),
    stretches.map(bandOf),
    onCpu.map((position) =>
      shape("rect", { class: "on-cpu", x: x(position), width: Math.max(slot, 1), y: floor + 5, height: 7 }),
    ),
    first >= 0 && firstLayerMark(layers[first], x(first + 0.5), scale, target.checked.verdict),
    stretches.map((stretch) => shape("polyline", { class: "error", points: stretch.map(point).join(" ") })),
    positions.length <= MOST_DOTS && positions.map((position) => dot(position, "error", 2)),
    positions
      .filter((position) => fails(layers[position].verdict))
      .map((position) => dot(position, "wrong-layer", slot > 6 ? 4 : 2.5)),
  );
  const cursor = plot.appendChild(
    shape("rect", { class: "pointer", y: top, height: floor - top, width: Math.max(slot, 2) }),
  );
  const readout = element("figcaption", { className: "readout", ariaLive: "polite" });
  let chosen;
  const choose = (position) => {
    chosen = clamp(position, 0, layers.length - 1);
    cursor.setAttribute("x", x(chosen));
    fill(readout, layerReadout(target, layers[chosen], scale.rows[chosen].layer));
  };
  const under = ({ clientX }) => {
    const frame = plot.getBoundingClientRect();
    return Math.floor((((clientX - frame.left) * width) / frame.width - left) / slot);
  };
  plot.addEventListener("pointermove", (event) => choose(under(event)));
  plot.addEventListener("click", (event) => {
    choose(under(event));
    if (event.pointerType !== "touch") showLayer(chosen); // A finger can't point without tapping.
  });
  plot.addEventListener("keydown", (event) => {
    const next = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: layers.length, Enter: chosen }[
      event.key
    ];
    if (next === undefined) return;
    event.preventDefault();
    (event.key === "Enter" ? showLayer : choose)(next);
  });
  choose(first >= 0 ? first : positions.at(-1));
  return element("figure", { className: "plot" }, plot, readout);
}

function plotAxes({ rows, width, height, left, top, floor, slot, x, levels }) {
  const stride = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000].find((step) => step * slot > 56) ?? Math.ceil(56 / slot);
  const labelled = rows.filter(({ position }) => position % stride === 0 && x(position + 0.5) < width - 14);
  const starts = rows.filter(
    ({ layer, position }) => position && layer.signature !== rows[position - 1].layer.signature,
  );
  return [
    levels.map(([y, words]) => [
      shape("line", { x1: left, x2: width, y1: y, y2: y }),
      shape("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, words),
    ]),
    labelled.map(({ layer, position }) =>
      shape("text", { x: x(position + 0.5), y: height - 6, "text-anchor": "middle" }, `#${layer.number}`),
    ),
    starts.map(({ position }) =>
      shape("line", { class: "signature", x1: x(position), x2: x(position), y1: top, y2: floor }),
    ),
  ];
}

function firstLayerMark(layer, x, { width, floor }, verdict) {
  const side = x < width / 2 ? { x: x + 6 } : { x: x - 6, "text-anchor": "end" };
  const words = `${verdict === "precision" ? "breaks at" : "first wrong:"} #${layer.number} ${layer.operation}`;
  return [
    shape("line", { class: "first", x1: x, x2: x, y1: 2, y2: floor }),
    shape("text", { class: "first", y: 12, ...side }, words),
  ];
}

function layerReadout(target, layer, elsewhere) {
  if (!layer) return `${layerTitle(elsewhere)} is no layer of its own on this target.`;
  const { error, band, own_error, verdict, is_on_target } = layer;
  return joined([
    layerLink(target, layer),
    error !== null && `error ${errorShare(error)} (correct drivers ${errorShare(band ?? 0)})`,
    own_error !== null && `own error ${errorShare(own_error)}`,
    is_on_target ? verdict : "on the CPU",
  ]);
}
