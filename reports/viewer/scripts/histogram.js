// Draws how one output's errors are spread. The scale is logarithmic, so that a few wrong ones show among many.
function histogram({ histogram: { first, width, marked, unmarked }, not_finite, by_bounds }) {
  const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [440, 190, 52, 10, 24];
  const [right, wrong] = by_bounds ? ["in bounds", "wrong"] : ["equal", "different"];
  const decades = Math.max(1, Math.ceil(Math.log10(Math.max(1, ...marked, ...unmarked))));
  const floor = HEIGHT - BOTTOM;
  const y = (amount) => floor - ((floor - TOP) * (Math.log10(amount) + 0.3)) / (decades + 0.3);
  const step = Math.min((WIDTH - LEFT - 24) / marked.length, 56);
  const x = (bin) => LEFT + 6 + bin * step;
  const bars = marked.map((_, bin) => {
    const parts = [
      [unmarked[bin], "right", right],
      [marked[bin], first + bin < 0 ? "low" : "high", wrong],
    ].filter(([amount]) => amount);
    const thickness = (step - 1) / parts.length;
    return parts.map(([amount, kind, words], position) =>
      shape(
        "rect",
        { class: kind, x: x(bin) + position * thickness, width: thickness, y: y(amount), height: floor - y(amount) },
        shape("title", {}, `${count(amount)} ${words}, with an error near ${signed((first + bin) * width)}`),
      ),
    );
  });
  const levels = Array.from({ length: decades + 1 }, (_, power) => 10 ** power).map((amount) => [
    shape("line", { x1: LEFT, x2: WIDTH, y1: y(amount), y2: y(amount) }),
    shape(
      "text",
      { x: LEFT - 6, y: y(amount) + 4, "text-anchor": "end" },
      amount < 1e6 ? count(amount) : `${amount / 1e6}M`,
    ),
  ]);
  const ends = [0, marked.length - 1].filter((bin) => Math.abs(bin + first) * step > 44);
  const ticks = [-first, ...ends].map((bin) =>
    shape("text", { x: x(bin + 0.5), y: HEIGHT - 6, "text-anchor": "middle" }, signed((first + bin) * width)),
  );
  const sum = (amounts) => count(amounts.reduce((a, b) => a + b));
  const words = `${sum(unmarked)} ${right} (grey) and ${sum(marked)} ${wrong}`;
  return element(
    "figure",
    { className: "histogram" },
    element("h3", {}, "How large it is"),
    shape(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `Histogram of the error: ${words}` },
      levels,
      shape("line", { x1: LEFT, x2: WIDTH, y1: floor, y2: floor }),
      bars,
      ticks,
    ),
    element(
      "figcaption",
      { className: "quiet" },
      `Elements by actual minus expected: ${words}.`,
      not_finite > 0 && ` Another ${count(not_finite)} are NaN or infinite.`,
    ),
  );
}
