// Draws one slice of a heat map. The pointer or the arrow keys read a cell out.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const INDEX = { digit: 7, height: 16 }; // The sizes of an index beside the plane, in pixels.

const isWorse = ({ errors }, cell, other) => Math.abs(errors[cell]) > Math.abs(errors[other]);

// Finds, for each place in the plane, the worst cell that falls there. A lone axis is wrapped into rows.
function planeOf(grid, slice) {
  const [across, down] = [slice.indexOf("x"), slice.indexOf("y")];
  const length = grid.sizes[across];
  const columns = down < 0 ? Math.min(length, Math.max(16, 2 ** Math.ceil(Math.log2(length) / 2))) : length;
  const rows = down < 0 ? Math.ceil(length / columns) : grid.sizes[down];
  const fixed = [...slice.keys()].filter((axis) => /\d/.test(slice[axis]));
  const cells = new Int32Array(rows * columns).fill(-1);
  grid.errors.forEach((_, cell) => {
    if (fixed.some((axis) => grid.along(axis, cell) !== Number(slice[axis]))) return;
    const place = grid.along(across, cell) + (down < 0 ? 0 : grid.along(down, cell) * columns);
    if (cells[place] < 0 || isWorse(grid, cell, cells[place])) cells[place] = cell;
  });
  return { rows, columns, cells, across, down, errorAt: (place) => grid.errors[cells[place]] ?? 0 };
}

function planeView(grid, slice) {
  const plane = planeOf(grid, slice);
  const { rows, columns, cells, errorAt } = plane;
  const left = 8 + INDEX.digit * String(grid.map.shape[plane.down] ?? product(grid.map.shape)).length;
  const [widest, tallest] = [(Math.min(540, document.documentElement.clientWidth - 60) - left) / columns, 300 / rows];
  const square = Math.floor(Math.min(widest, tallest, 44));
  const [width, height] = square >= 6 ? [square, square] : [Math.min(widest, 24), Math.min(tallest, 24)];
  const marked = cells.reduce((sum, _, place) => sum + (errorAt(place) !== 0), 0);
  const canvas = paint(plane, width, height, grid.map.largest);
  Object.assign(canvas, {
    tabIndex: 0,
    role: "img",
    ariaLabel: `Heat map of ${rows} by ${columns} cells, ${count(marked)} marked`,
  });
  const cursor = element("span", { className: "cursor", style: { width: `${width}px`, height: `${height}px` } });
  const readout = element("p", { className: "readout", ariaLive: "polite" });
  let here;
  const point = (x, y) => {
    const [column, row] = [clamp(Math.floor(x), 0, columns - 1), clamp(Math.floor(y), 0, rows - 1)];
    if (cells[row * columns + column] < 0) return;
    here = [column, row];
    Object.assign(cursor.style, { left: `${column * width}px`, top: `${row * height}px` });
    readout.textContent = cellWords(grid, cells[row * columns + column]);
  };
  canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => point(offsetX / width, offsetY / height));
  canvas.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    point(...here.map((value, axis) => value + ARROWS[event.key][axis]));
  });
  const worst = cells.reduce((best, cell, place) => (isWorse(grid, cell, cells[best]) ? place : best), 0);
  point(worst % columns, worst / columns);
  const frame = box("canvas", canvas, cursor, sideIndexes(grid, plane, width, height));
  frame.style.marginLeft = `${left}px`;
  return [frame, readout];
}

// Numbers as many columns and rows as have room. A wrapped axis's rows have the index at which they start.
function sideIndexes({ map }, { rows, columns, across, down }, width, height) {
  const side = (name, cells, size, room, scale) => {
    const every = 2 ** Math.max(0, Math.ceil(Math.log2(room / size)));
    return Array.from({ length: Math.ceil(cells / every) }, (_, number) => {
      const style = { [name === "across" ? "left" : "top"]: `${(number * every + 0.5) * size}px` };
      return element("span", { className: `index ${name}`, ariaHidden: "true", style }, String(number * every * scale));
    });
  };
  const step = map.steps[across];
  return [
    side("across", columns, width, 4 + INDEX.digit * String(columns * step).length, step),
    rows > 1 && side("down", rows, height, INDEX.height - 2, down < 0 ? columns * step : map.steps[down]),
  ];
}

function paint({ rows, columns, cells, errorAt }, width, height, largest) {
  const [across, down] = [columns * width, rows * height];
  const size = { width: Math.ceil(across * devicePixelRatio), height: Math.ceil(down * devicePixelRatio) };
  const canvas = element("canvas", { ...size, style: { width: `${across}px`, height: `${down}px` } });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: "bold 13px sans-serif", textAlign: "center", textBaseline: "middle" });
  const [gapX, gapY] = [width, height].map((side) => (side >= 6 ? 1 : 0));
  // Marks go last, and never thinner than can be seen.
  for (const isMark of [false, true]) {
    cells.forEach((cell, place) => {
      if (cell < 0 || Boolean(errorAt(place)) !== isMark) return;
      const [x, y] = [(place % columns) * width, Math.floor(place / columns) * height];
      const [ink, sign] = isMark ? inkOf(errorAt(place), largest) : ["rgb(128 136 148 / 0.16)"];
      const least = isMark ? 1.5 : 0;
      pen.fillStyle = ink;
      pen.fillRect(x, y, Math.max(width - gapX, least), Math.max(height - gapY, least));
      if (!sign || Math.min(width, height) < 14) return;
      pen.fillStyle = "#000";
      pen.fillText(sign, x + (width - 1) / 2, y + height / 2);
    });
  }
  return canvas;
}

function cellWords(grid, cell) {
  const { values, by_bounds } = grid.map;
  const error = grid.errors[cell];
  const index = bracketed(grid.sizes.map((_, axis) => spanOf(grid, axis, grid.along(axis, cell))));
  const state = error ? (by_bounds ? "wrong" : "differs") : by_bounds ? "in bounds" : "equal";
  if (values) {
    const [expected, actual, allowed] = values.map((each) => each[cell]);
    return `${index} ${state}: expected ${expected}, got ${actual}; allowed error ${allowed}`;
  }
  if (!error || error === Infinity) return `${index} ${state}${error ? ": NaN or infinite" : ""}`;
  return `${index} ${state}: too ${error < 0 ? "low" : "high"} by ${brief(Math.abs(error))}`;
}
