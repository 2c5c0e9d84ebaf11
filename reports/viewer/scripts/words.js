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

// Formats a number in three digits, or exactly if it is a whole one below a million.
function brief(number) {
  if (Number.isInteger(number) && Math.abs(number) < 1e6) return String(number);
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

const toneOf = (verdict) => VERDICTS[verdict][0];
const fails = (verdict) => verdict in VERDICTS && toneOf(verdict) === "bad";

// An outcome is a verdict, with all failures as one. Each has a sign of its own, so that no reader depends on colour.
const OUTCOMES = {
  failed: { tone: "bad", sign: "✕", words: "failed" },
  pass: { tone: "good", sign: "✓", words: "passed" },
  unsupported: { tone: "neutral", sign: "○", words: "declined" },
  inconclusive: { tone: "neutral", sign: "?", words: "inconclusive" },
  skipped: { tone: "neutral", sign: "–", words: "skipped" },
  not_run: { tone: "gap", sign: "!", words: "not run" },
};
const outcomeOf = (verdict) => (fails(verdict) ? "failed" : verdict);

function badge(verdict, text = verdict) {
  const { tone, sign } = OUTCOMES[outcomeOf(verdict)];
  return element("span", { className: `badge ${tone}`, title: explanation(verdict) }, `${sign} ${text}`);
}

// Draws the counts of some outcomes, as in "✕ 3 ✓ 120".
function amounts(counts) {
  return Object.entries(OUTCOMES)
    .filter(([outcome]) => counts[outcome])
    .map(([outcome, { tone, sign }]) => span(`amount ${tone}`, `${sign} ${count(counts[outcome])}`));
}

// Says what the signs of this report's outcomes mean.
function outcomeLegend() {
  const present = report.columns.verdict.values.map(outcomeOf);
  const shown = Object.entries(OUTCOMES).filter(([outcome]) => present.includes(outcome));
  return joined(shown.map(([, { tone, sign, words }]) => span("unbroken", span(`amount ${tone}`, sign), ` ${words}`)));
}

const tag = (text, tone = "neutral") => span(`tag ${tone}`, text);
