// Draws how long each operation takes on each target, beside the CPU. The figures come from conformance/results/latency.py.
const isTimed = () => report.targets.some(({ latencies }) => latencies.length);
const milliseconds = (time) => `${brief(time)} ms`;
const SAME_SPEED = 1.1; // Below this factor, two times count as the same.

function speedView() {
  const targets = report.targets.filter(({ latencies }) => latencies.length).sort((a, b) => b.run - a.run);
  if (!targets.length) return notFound("timed run");
  const times = targets.flatMap(({ latencies }) => latencies.flatMap((each) => [each.milliseconds, each.cpu_milliseconds]));
  const scale = decadeScale(times.filter((time) => time > 0));
  const about = "Each time is the median of an operation's cases. The cases differ in size, so compare within a row.";
  return { title: "Speed", content: [box("titled", heading("Speed"), quiet(about)), targets.map((each) => latencyPanel(each, scale))] };
}

// Returns a logarithmic scale of whole decades. It has their `ticks`, and gives a time's place as a percentage.
function decadeScale(times) {
  const first = Math.floor(Math.log10(Math.min(...times, 1)));
  const last = Math.max(first + 1, Math.ceil(Math.log10(Math.max(...times, 0))));
  const ticks = Array.from({ length: last - first + 1 }, (_, step) => 10 ** (first + step));
  return { ticks, place: (time) => 100 * clamp((Math.log10(time) - first) / (last - first), 0, 1) };
}

function latencyPanel(target, scale) {
  const { latencies, run } = target;
  const cpus = [...new Set(latencies.map(({ cpu }) => cpu))].filter(Boolean);
  const at = (className, time, ...children) => element("span", { className, style: { left: `${scale.place(time)}%` } }, children);
  const row = ({ op, cases, milliseconds: own, cpu, cpu_milliseconds: other }) => {
    const [tone, words] = cpu ? speedWords(own, other) : [];
    const [from, to] = [own, cpu ? other : own].map(scale.place).sort((a, b) => a - b);
    const track = element(
      "div",
      { className: "times", ariaHidden: "true" },
      scale.ticks.map((tick) => at("tick", tick)),
      element("span", { className: `between ${tone}`, style: { left: `${from}%`, width: `${to - from}%` } }),
      cpu && at("dot cpu", other),
      at("dot", own),
    );
    const route = { view: "results", target: target.key, subject: op, slowest: 1 };
    const beside = [cpu && element("span", { title: cpu }, milliseconds(other)), cpu && span(`amount ${tone}`, words)];
    const name = link(route, {}, breakable(op, "_"));
    return tableRow([name, count(cases), track, milliseconds(own), ...(cpus.length ? beside : [])]);
  };
  const axis = box("times axis", scale.ticks.map((tick) => at("", tick, milliseconds(tick))));
  const headings = ["Operation", "Cases", axis, [span("dot"), " Time"], ...(cpus.length ? [[span("dot cpu"), " CPU"], "Against the CPU"] : [])];
  return element(
    "section",
    { className: "panel latency", ariaLabel: target.title },
    element("h2", {}, targetWords(target)),
    cpus.length > 0 && element("p", {}, `It is ${speedSummary(target)}.`),
    quiet(
      `Each case was executed ${counted(report.runs[run].time, "time")} after warming up. Failures don't count.`,
      cpus.length > 0 && [" The CPU is ", breakable(cpus.join(" or ")), ", on the same cases."],
    ),
    table("Latency", headings, latencies.map(row)),
  );
}

function speedSummary({ latencies }) {
  const compared = latencies.filter(({ cpu }) => cpu);
  if (!compared.length) return `${counted(latencies.length, "operation")} timed`;
  const slower = compared.filter((each) => each.milliseconds > SAME_SPEED * each.cpu_milliseconds).length;
  const all = counted(compared.length, "operation");
  return slower ? `slower than the CPU in ${count(slower)} of ${all}` : `as fast as the CPU, or faster, in ${all}`;
}

// Returns the tone and the words for a time beside the CPU's.
function speedWords(own, cpu) {
  const factor = Math.max(own, cpu) / Math.min(own, cpu);
  if (!(factor > SAME_SPEED)) return ["neutral", "about the same"];
  return own < cpu ? ["good", timesWords(factor, "faster")] : ["gap", timesWords(factor, "slower")];
}

const timesWords = (factor, word) => (Number.isFinite(factor) ? `${count(Number(factor.toPrecision(2)))}× ${word}` : word);
