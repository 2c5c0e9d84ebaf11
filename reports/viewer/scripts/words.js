// Numbers and verdicts, as a reader sees them.
const NUMBERS = new Intl.NumberFormat("en-US");
const count = (number) => NUMBERS.format(number);
const counted = (number, noun, plural = `${noun}s`) => `${count(number)} ${number === 1 ? noun : plural}`;
const clamp = (number, low, high) => Math.max(low, Math.min(number, high));
const bracketed = (numbers) => `[${numbers.join(", ")}]`;
const product = (numbers) => numbers.reduce((a, b) => a * b, 1);

// Never 0% or 100% unless it is exactly that.
function percent(part, whole) {
  const rounded = Math.round((100 * part) / (whole || 1));
  if (part && !rounded) return "under 1%";
  return part < whole && rounded === 100 ? "over 99%" : `${rounded}%`;
}

function brief(number) {
  const rounded = Number(number.toPrecision(3));
  return rounded && (Math.abs(rounded) < 1e-3 || Math.abs(rounded) >= 1e6) ? rounded.toExponential() : String(rounded);
}

const signed = (number) => `${number > 0 ? "+" : ""}${brief(number)}`;

// Each with its tone and its meaning, in the order of the lists.
const VERDICTS = {
  crash: ["bad", "The process or the driver died on this case."],
  timeout: ["bad", "The driver hung on this case."],
  unsafe: ["bad", "It wrote outside an output, changed an input, or left output unwritten."],
  unstable: ["bad", "The same input gave different answers."],
  mismatch: ["bad", "A value or a shape that no correct implementation gives."],
  imprecise: ["bad", "Every element is in bounds, but together they show bias or lost precision."],
  error: ["bad", "It claimed support and then failed, or accepted an invalid model."],
  not_run: ["gap", "The host or the cable failed, which says nothing about the driver."],
  inconclusive: ["neutral", "In bounds, but the bounds are too wide to tell."],
  unsupported: ["neutral", "The accelerator declined the model."],
  skipped: ["neutral", "It needs a newer Android, or a skip rule matched."],
  pass: ["good", "Right, or refused as an invalid model must be."],
};

// The sign says what the colour does.
const SIGNS = { bad: "✕", gap: "!", neutral: "○", good: "✓" };
const toneOf = (verdict) => VERDICTS[verdict][0];
const fails = (verdict) => toneOf(verdict) === "bad";

function badge(verdict, text = verdict) {
  const [tone, title] = VERDICTS[verdict];
  return element("span", { className: `badge ${tone}`, title }, `${SIGNS[tone]} ${text}`);
}

const tag = (text, tone = "neutral") => span(`tag ${tone}`, text);
