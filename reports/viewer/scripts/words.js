// Turns numbers and verdicts into the words that a reader sees.
const NUMBERS = new Intl.NumberFormat("en-US");
const count = (number) => NUMBERS.format(number);
const counted = (number, noun, plural = `${noun}s`) => `${count(number)} ${number === 1 ? noun : plural}`;
const clamp = (number, low, high) => Math.max(low, Math.min(number, high));
const bracketed = (numbers) => `[${numbers.join(", ")}]`;
const product = (numbers) => numbers.reduce((a, b) => a * b, 1);

// Formats a share. It is 0% or 100% only if it is exactly that.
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

// Each verdict has a tone and a meaning, as docs/running.md gives it. Lists show them in this order.
const VERDICTS = {
  crash: ["bad", "The process or the driver died on this case."],
  timeout: ["bad", "The process or the driver hung on this case."],
  unsafe: ["bad", "The driver wrote outside an output, changed an input or a constant, or left part of an output unwritten."],
  unstable: ["bad", "The same inputs gave different answers, or the case crashed after other cases but not alone."],
  mismatch: ["bad", "A value or a shape is wrong, or the answer belongs to earlier inputs."],
  imprecise: ["bad", "Every element is within its bounds, but together they show a bias or lost precision."],
  error: ["bad", "The driver claimed to support the model and then failed, or it accepted an invalid model."],
  not_run: ["gap", "The case couldn't be tested, through no fault of the driver."],
  inconclusive: ["neutral", "The answer is within its bounds, but they are so wide that a wrong answer could be too."],
  unsupported: ["neutral", "The accelerator declined the model, or failed on results of unknown shape, as NNAPI allows."],
  skipped: ["neutral", "The runtime can't express the case, or lacks the feature level or the mode, or a baseline skips the case."],
  pass: ["good", "The answer is right, or an invalid model was refused."],
};

// Returns a verdict's meaning and, if it leaves the case undecided, what the reader can do.
const explanation = (verdict) => [VERDICTS[verdict][1], report.advice[verdict]].filter(Boolean).join(" ");

// Each tone has a sign, so that no reader depends on its colour.
const SIGNS = { bad: "✕", gap: "!", neutral: "○", good: "✓" };
const toneOf = (verdict) => VERDICTS[verdict][0];
const fails = (verdict) => verdict in VERDICTS && toneOf(verdict) === "bad";

function badge(verdict, text = verdict) {
  const [tone, title] = [toneOf(verdict), explanation(verdict)];
  return element("span", { className: `badge ${tone}`, title }, `${SIGNS[tone]} ${text}`);
}

const tag = (text, tone = "neutral") => span(`tag ${tone}`, text);
