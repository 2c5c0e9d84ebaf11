// Draws the statistic that made a result imprecise: how its errors are spread, beside where correct ones lie.
function spreadChart({ title, axis, first, width, counts, band, marks, caption }) {
  const [WIDTH, HEIGHT, SIDE, TOP, BOTTOM] = [440, 200, 14, 36, 38];
  const floor = HEIGHT - BOTTOM;
  const x = (value) => SIDE + ((WIDTH - 2 * SIDE) * (value / width - first)) / counts.length;
  const edge = (bin) => (first + bin) * width;
  const text = (value, y, words, className = "") =>
    shape("text", { class: className, x: clamp(x(value), 3.3 * words.length, WIDTH - 3.3 * words.length), y }, words);
  const tallest = Math.max(...counts);
  const bars = counts.map((amount, bin) => {
    const height = Math.max(1, ((floor - TOP - 4) * amount) / tallest);
    const place = { x: x(edge(bin)) + 0.5, width: x(edge(1)) - x(edge(0)) - 1, y: floor - height, height };
    const words = `${counted(amount, "element")} from ${brief(edge(bin))} to ${brief(edge(bin + 1))}`;
    return amount > 0 && shape("rect", { class: edge(bin) < 0 ? "low" : "high", ...place }, shape("title", {}, words));
  });
  const every = [1, 2, 5, 10, 20, 50].find((step) => counts.length / step <= 8) ?? counts.length;
  const ticks = [...counts.keys(), counts.length].filter((bin) => (first + bin) % every === 0);
  return element(
    "figure",
    { className: "histogram spread" },
    subheading(title),
    shape(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${title}. ${caption}` },
      band && [
        shape("rect", { class: "band", x: x(band[0]), width: x(band[1]) - x(band[0]), y: 2, height: floor - 2 }),
        text((band[0] + band[1]) / 2, 15, band[2], "right-words"),
      ],
      shape("line", { x1: 0, x2: WIDTH, y1: floor, y2: floor }),
      bars,
      marks.map(([value, words], number) => {
        const y = band || number % 2 === 0 ? TOP - 5 : 15;
        return [shape("line", { class: "mark", x1: x(value), x2: x(value), y1: y + 3, y2: floor }), text(value, y, words, "mark")];
      }),
      ticks.map((bin) => text(edge(bin), floor + 15, brief(edge(bin)))),
      text(edge(counts.length / 2), HEIGHT - 4, axis),
    ),
    element("figcaption", { className: "quiet" }, caption),
  );
}
