// Draws a graph from left to right, and its tables. An invalid one may have cycles and tensors that nothing writes.
const NODE = { letter: 7.25, line: 17, padding: 10, gapX: 48, gapY: 16, longest: 46 };
const LABEL = { letter: 6.65, height: 18, longest: 28 };

const shortened = (text, longest) => (text.length > longest ? `${text.slice(0, longest - 1)}…` : text);

const typeWords = ({ role, type, shape: sizes }) =>
  ["subgraph", "omitted"].includes(role) ? role : `${type} ${sizes}`.trim();
const isDrawnInside = ({ role }) => ["constant", "omitted", "subgraph"].includes(role);

function graphTitle(graph, position, graphs) {
  return graphs.length > 1 && element("h3", {}, position ? `Subgraph ${graph.name}` : "Main graph");
}

// Draws a case's graphs. `marks` has a remark for each tensor of the main graph that the failure is about.
function graphFigures(graphs, marks) {
  return graphs.map((graph, position) => [
    graphTitle(graph, position, graphs),
    graphFigure(graph, position ? new Map() : marks),
  ]);
}

// Scrolls each graph to its first marked tensor.
function showWrongOutputs() {
  for (const frame of inView(".scroll:has(> .graph)")) {
    const node = frame.querySelector(".marked")?.getBBox();
    if (node) frame.scrollTo(node.x + node.width + 4 - frame.clientWidth, node.y + (node.height - frame.clientHeight) / 2);
  }
}

function graphFigure(graph, marks) {
  const nodes = graphNodes(graph, marks);
  const { width, height, paths } = arrange(nodes);
  const words = `${graph.name}: ${graph.operations.map(({ op }) => op).join(", ")}`;
  const picture = shape(
    "svg",
    { class: "graph", width, height, role: "img", "aria-label": words },
    paths.map(edgeShape),
    nodes.map(nodeShape),
  );
  return [
    scroller(`Graph ${graph.name}`, picture),
    graph.left_out > 0 && quiet(`Left out: ${counted(graph.left_out, "operation")} further from the output.`),
  ];
}

// Returns the nodes to draw. Constants and parameters stand inside their operation, and a temporary is an edge.
function graphNodes({ operations, tensors }, marks) {
  const node = (kind, lines, reads, writes, mark) => ({ kind, lines: mark ? [...lines, mark] : lines, reads, writes, mark });
  const written = new Set(operations.flatMap(({ outputs }) => outputs));
  const ends = Object.entries(tensors).flatMap(([key, tensor]) => {
    const [index, lines, mark] = [Number(key), [tensor.name, typeWords(tensor)], marks.get(tensor.name)];
    if (tensor.role === "output") return [node("output", lines, [["", index]], [], mark)];
    return isDrawnInside(tensor) || written.has(index) ? [] : [node("input", lines, [], [index], mark)];
  });
  const labelled = ([role, index]) => [written.has(index) ? `${role}: ${tensors[index].name}` : role, index];
  const steps = operations.map(({ op, inputs, params, outputs }) => {
    const inside = inputs.filter(([, index]) => isDrawnInside(tensors[index]) && tensors[index].role !== "omitted");
    const words = (tensor) =>
      tensor.role === "subgraph" ? tensor.name : /^.{1,20}$/.test(tensor.value ?? "") ? tensor.value : typeWords(tensor);
    const lines = [
      op,
      ...inside.map(([role, index]) => `${role}: ${words(tensors[index])}`),
      ...params.map(([name, value]) => `${name}: ${value}`),
      ...outputs
        .filter((index) => tensors[index].role !== "output")
        .map((index) => `→ ${tensors[index].name} ${tensors[index].shape}`),
    ];
    return node("operation", lines, inputs.map(labelled), outputs);
  });
  return [...ends, ...steps];
}

// Places the nodes in columns. An edge that skips a column gets a gap in it, so that it crosses no node.
function arrange(nodes) {
  const writers = new Map(nodes.flatMap((node) => node.writes.map((index) => [index, node])));
  for (const node of nodes) {
    const edges = node.reads.filter(([, index]) => writers.has(index));
    node.sources = edges.map(([, index]) => writers.get(index));
    node.labels = edges.map(([label]) => shortened(label, LABEL.longest));
    node.lines = node.lines.map((line) => shortened(line, NODE.longest));
    node.width = Math.max(...node.lines.map((line) => line.length)) * NODE.letter + 2 * NODE.padding;
    node.height = Math.max(node.lines.length * NODE.line + 1.4 * NODE.padding, (edges.length + 1) * LABEL.height);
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
    if (!node.gap) place((node.gap = { column: node.column + 1, width: 0, height: 0, labels: [], before: [node] }));
    return node.gap;
  };
  const paths = nodes.flatMap((node) =>
    node.sources.map((source, edge) => {
      const path = [source];
      while (path.at(-1).column < node.column - 1) path.push(gapAfter(path.at(-1)));
      (node.before ??= []).push(path.at(-1));
      return { nodes: [...path, node], edge };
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
    const labelled = LABEL.letter * Math.max(0, ...column.flatMap(({ labels }) => labels.map((each) => each.length)));
    x += labelled;
    let y = (height - heightOf(column) + NODE.gapY) / 2;
    for (const node of column.sort((a, b) => pull(a) - pull(b))) {
      Object.assign(node, { x, y, width, labelled, middle: y + node.height / 2 });
      y += node.height + NODE.gapY;
    }
    x += width + NODE.gapX;
  }
  return { width: Math.max(0, x - NODE.gapX + 2), height };
}

// Draws an edge. It enters its reader at a height of its own, under the operand's name.
function edgeShape({ nodes: [source, ...rest], edge }) {
  const reader = rest.at(-1);
  const edges = [...reader.before.keys()].sort((a, b) => reader.before[a].middle - reader.before[b].middle);
  const port = reader.y + (reader.height * (edges.indexOf(edge) + 1)) / (edges.length + 1);
  let [x, y] = [source.x + source.width, source.middle];
  let course = `M${x} ${y}`;
  for (const node of rest) {
    const [endX, endY] = [node.x - node.labelled - 12, node === reader ? port : node.middle];
    const exit = node === reader ? node.x - 7 : node.x + node.width;
    course += `C${(x + endX) / 2} ${y} ${(x + endX) / 2} ${endY} ${endX} ${endY}H${exit}`;
    [x, y] = [exit, endY];
  }
  return [
    shape("path", { class: "edge", d: course }),
    shape("path", { class: "arrow", d: `M${reader.x} ${port}l-8 -4v8z` }),
    reader.labels[edge] && shape("text", { class: "operand", x: reader.x - 11, y: port - 4 }, reader.labels[edge]),
  ];
}

function nodeShape({ kind, lines, mark, x, y, width, height }) {
  const style = (number) => (number ? (mark && number === lines.length - 1 ? "mark" : "") : "name");
  const line = (text, number) =>
    shape("text", { x: x + NODE.padding, y: y + 19 + number * NODE.line, class: style(number) }, text);
  return shape(
    "g",
    { class: mark ? `${kind} marked` : kind },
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
  const listed = Object.values(tensors).filter(({ role }) => role !== "subgraph");
  const stated = [
    ["quantization", "Quantization"],
    ["value", "Value"],
  ].filter(([key]) => listed.some((tensor) => tensor[key]));
  const operands = listed.map((tensor) =>
    tableRow([tensor.name, tensor.role, tensor.type, tensor.shape, ...stated.map(([key]) => span(key, tensor[key]))]),
  );
  return box(
    "operands",
    graphTitle(graph, position, graphs),
    table("Parameters", ["Operation", "Parameters", "Reads", "Writes"], steps),
    table("Tensors", ["Tensor", "Role", "Type", "Shape", ...stated.map(([, title]) => title)], operands),
  );
}
