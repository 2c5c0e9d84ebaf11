// Strings only ever become text nodes here, so no name or log can turn into markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en-US");

// In the order that the list shows them. The sign says what the colour does.
const VERDICTS = {
  crash: "bad",
  timeout: "bad",
  error: "bad",
  mismatch: "bad",
  imprecise: "bad",
  not_run: "gap",
  inconclusive: "neutral",
  unsupported: "neutral",
  skipped: "neutral",
  pass: "good",
};
const SIGNS = { bad: "✕", gap: "!", neutral: "–", good: "✓" };
const fails = (verdict) => VERDICTS[verdict] === "bad";

function badge(verdict, text = verdict) {
  const tone = VERDICTS[verdict];
  return element("span", { className: `badge ${tone}` }, `${SIGNS[tone]} ${text}`);
}
