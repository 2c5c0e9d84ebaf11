// Draws a graph from left to right, and its tables. An invalid one may have cycles and tensors that nothing writes.
const NODE = { letter: 7.25, line: 17, padding: 10, gapX: 64, gapY: 16, longest: 46 };

const typeWords = ({ role, type, shape: sizes }) =>
  ["subgraph", "omitted"].includes(role) ? role : `${type} ${sizes}`.trim();
const isDrawnInside = ({ role }) => ["constant", "omitted", "subgraph"].includes(role);

function graphTitle(graph, position, graphs) {
  return graphs.length > 1 && element("h3", {}, position ? `Subgraph ${graph.name}` : "Main graph");
}

function graphFigure(graph, position, graphs) {
  const nodes = graphNodes(graph);
  const { width, height, paths } = arrange(nodes);
  const words = `${graph.name}: ${graph.operations.map(({ op }) => op).join(", ")}`;
  const picture = shape(
    "svg",
    { class: "graph", width, height, role: "img", "aria-label": words },
    paths.map(edgeShape),
    nodes.map(nodeShape),
  );
  return [
    graphTitle(graph, position, graphs),
    scroller(`Graph ${graph.name}`, picture),
    graph.left_out > 0 && quiet(`The last ${counted(graph.left_out, "operation")} are left out.`),
  ];
}

// Returns the nodes to draw. Constants and parameters stand inside their operation, and a temporary is an edge.
function graphNodes({ operations, tensors }) {
  const node = (kind, lines, reads, writes) => ({ kind, lines, reads, writes });
  const written = new Set(operations.flatMap(({ outputs }) => outputs));
  const ends = Object.entries(tensors).flatMap(([key, tensor]) => {
    const [index, lines] = [Number(key), [tensor.name, typeWords(tensor)]];
    if (tensor.role === "output") return [node("output", lines, [index], [])];
    return isDrawnInside(tensor) || written.has(index) ? [] : [node("input", lines, [], [index])];
  });
  const steps = operations.map(({ op, inputs, params, outputs }) => {
    const inside = inputs.filter(([, index]) => isDrawnInside(tensors[index]) && tensors[index].role !== "omitted");
    const words = (tensor) =>
      tensor.role === "subgraph" ? tensor.name : /^.{1,20}$/.test(tensor.value) ? tensor.value : typeWords(tensor);
    const lines = [
      op,
      ...inside.map(([role, index]) => `${role}: ${words(tensors[index])}`),
      ...params.map(([name, value]) => `${name}: ${value}`),
      ...outputs
        .filter((index) => tensors[index].role !== "output")
        .map((index) => `→ ${tensors[index].name} ${tensors[index].shape}`),
    ];
    return node(
      "operation",
      lines,
      inputs.map(([, index]) => index),
      outputs,
    );
  });
  return [...ends, ...steps];
}

// Places the nodes in columns. An edge that skips a column gets a gap in it, so that it crosses no node.
function arrange(nodes) {
  const writers = new Map(nodes.flatMap((node) => node.writes.map((index) => [index, node])));
  for (const node of nodes) {
    node.lines = node.lines.map((line) => (line.length > NODE.longest ? `${line.slice(0, NODE.longest - 1)}…` : line));
    node.width = Math.max(...node.lines.map((line) => line.length)) * NODE.letter + 2 * NODE.padding;
    node.height = node.lines.length * NODE.line + 1.4 * NODE.padding;
    node.sources = node.reads.map((index) => writers.get(index)).filter(Boolean);
  }
  const columnOf = (node) => {
    if (node.column === undefined) {
      node.column = 0; // This ends a cycle.
      node.column = Math.max(-1, ...node.sources.map(columnOf)) + 1;
    }
    return node.column;
  };
  nodes.forEach(columnOf);
  for (const node of nodes.filter(({ kind }) => kind === "input")) {
    const readers = nodes.filter(({ sources }) => sources.includes(node));
    if (readers.length) node.column = Math.min(...readers.map(({ column }) => column)) - 1;
  }
  const columns = [];
  const place = (node) => (columns[node.column] ??= []).push(node);
  nodes.forEach(place);
  const gapAfter = (node) => {
    if (!node.gap) place((node.gap = { column: node.column + 1, width: 0, height: 0, before: [node] }));
    return node.gap;
  };
  const paths = nodes.flatMap((node) =>
    node.sources.map((source) => {
      const path = [source];
      while (path.at(-1).column < node.column - 1) path.push(gapAfter(path.at(-1)));
      (node.before ??= []).push(path.at(-1));
      return [...path, node];
    }),
  );
  return { ...position(columns.filter(Boolean)), paths };
}

// Gives each node its coordinates. Within a column, nodes follow the order of those that feed them.
function position(columns) {
  const heightOf = (column) => column.reduce((sum, node) => sum + node.height + NODE.gapY, 0);
  const height = Math.max(0, ...columns.map(heightOf));
  let x = 2;
  for (const column of columns) {
    const pull = ({ before }) =>
      before ? before.reduce((sum, node) => sum + (node.middle ?? 0), 0) / before.length : height;
    const width = Math.max(...column.map((node) => node.width));
    let y = (height - heightOf(column) + NODE.gapY) / 2;
    for (const node of column.sort((a, b) => pull(a) - pull(b))) {
      Object.assign(node, { x, y, width, middle: y + node.height / 2 });
      y += node.height + NODE.gapY;
    }
    x += width + NODE.gapX;
  }
  return { width: Math.max(0, x - NODE.gapX + 2), height };
}

function edgeShape([source, ...rest]) {
  const reader = rest.at(-1);
  const feeders = [...new Set(reader.before)].sort((a, b) => a.middle - b.middle);
  const port = reader.y + (reader.height * (feeders.indexOf(rest.at(-2) ?? source) + 1)) / (feeders.length + 1);
  let [x, y] = [source.x + source.width, source.middle];
  let course = `M${x} ${y}`;
  for (const node of rest) {
    const [endX, endY] = node === reader ? [node.x - 7, port] : [node.x, node.middle];
    course += `C${(x + endX) / 2} ${y} ${(x + endX) / 2} ${endY} ${endX} ${endY}${node === reader ? "" : `h${node.width}`}`;
    [x, y] = [node.x + node.width, endY];
  }
  return [
    shape("path", { class: "edge", d: course }),
    shape("path", { class: "arrow", d: `M${reader.x} ${port}l-8 -4v8z` }),
  ];
}

function nodeShape({ kind, lines, x, y, width, height }) {
  const line = (text, number) =>
    shape("text", { x: x + NODE.padding, y: y + 19 + number * NODE.line, class: number ? "" : "name" }, text);
  return shape(
    "g",
    { class: kind },
    shape("rect", { x, y, width, height, rx: kind === "operation" ? 6 : 14 }),
    lines.map(line),
  );
}

function graphTables(graph, position, graphs) {
  const { operations, tensors } = graph;
  const pairs = (entries) => entries.map(([name, value]) => box("", span("quiet", `${name}: `), value));
  const steps = operations.map(({ op, inputs, params, outputs }) =>
    tableRow([
      op,
      pairs(params),
      pairs(inputs.map(([role, index]) => [role, tensors[index].name])),
      outputs.map((index) => box("", tensors[index].name)),
    ]),
  );
  const operands = Object.values(tensors)
    .filter(({ role }) => role !== "subgraph")
    .map((tensor) =>
      tableRow([tensor.name, tensor.role, tensor.type, tensor.shape, tensor.quantization, tensor.value]),
    );
  return box(
    "operands",
    graphTitle(graph, position, graphs),
    table("Parameters", ["Operation", "Parameters", "Reads", "Writes"], steps),
    table("Tensors", ["Tensor", "Role", "Type", "Shape", "Quantization", "Value"], operands),
  );
}
