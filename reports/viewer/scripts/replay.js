// Writes the commands that replay or export a case, for the reader to copy. A `path` is below the run's folder.
const savedCase = ({ folder }) => folder && `${folder}/case.yaml`;
const deviceOptions = ({ target, mode }) => [...target.replay, ...(target.kind === "reference" ? [] : [["--mode", mode]])];

function replayCommands(result, path) {
  return path && box("replay", savedFileCommands("Replay", "run", result.target, path, deviceOptions(result)));
}

// Returns the command for a case that the run didn't save. It names the case in its own file, or makes it again.
function rerunCommands(result, { file }) {
  const run = report.runs[result.target.run];
  const given = (flag, ...values) => values.filter(Boolean).map((value) => [flag, value]);
  const number = /case_(\d+)/.exec(result.id)?.[1];
  if (run.command === "fuzz" && number) {
    const same = [...given("--op", ...(run.selection.ops ?? [])), ...given("--mode", ...run.modes)];
    const options = [["--cases", String(Number(number) + 1)], ...result.target.replay, ...same];
    return box("replay", commands("Generate and run the cases up to this one", "fuzz", [], options));
  }
  const paths = file ? [file] : run.paths;
  const options = [...deviceOptions(result), ...given("--tolerance", run.tolerance), ...given("--time", run.time && String(run.time))];
  return !run.command && paths && box("replay", commands("Run this case", "run", [...paths, result.id], options));
}

// Each failure gets a folder of its own, so that one export never meets another's file.
function exportCommands({ target, mode }, details) {
  const isDriver = !["reference", "litert", "litert_on_device"].includes(target.kind);
  if (!details.folder || !isDriver) return null;
  const pinned = target.replay.filter(([flag]) => flag === "--accelerator");
  const options = [["--format", "c"], ...pinned, ["--mode", mode], ["--out", `repro-${details.digest}`]];
  return box("export", savedFileCommands("Write it as a C program", "export", target, savedCase(details), options));
}

function savedFileCommands(title, verb, target, path, options) {
  const { folder } = report.runs[target.run];
  const home = isAbsolute(folder) ? "" : pageFolder();
  const where = home === null ? ", from the run's folder" : "";
  return commands(title, verb, [`${home ?? ""}${folder}${path}`], options, where);
}

function commands(title, verb, words, options, where = "") {
  const command = (quote) =>
    ["conformance", verb, ...words.map(quote), ...options.map(([flag, value]) => `${flag} ${quote(value)}`)].join(" ");
  const [posix, powerShell] = [posixWord, powerShellWord].map((quote) =>
    command((word) => portableWord(word) ?? quote(word)),
  );
  const shown = (shell, text) => [subheading(title + shell + where), copyable(`the ${verb} command`, text)];
  return posix === powerShell
    ? shown("", posix)
    : [shown(" in bash or zsh", posix), shown(" in PowerShell", powerShell)];
}

const isAbsolute = (path) => /^([A-Za-z]:)?\//.test(path);

// Returns the folder that holds this page now, or null if the page was renamed or comes from a server.
function pageFolder() {
  if (location.protocol !== "file:") return null;
  try {
    const path = decodeURIComponent(location.pathname).replace(/^\/(?=[A-Za-z]:)/, "");
    if (!path.endsWith(`/${report.page}`)) return null;
    return (location.host && `//${location.host}`) + path.slice(0, -report.page.length);
  } catch {
    return null; // A path that isn't UTF-8 can't be pasted.
  }
}

// Quotes a word for bash, zsh and PowerShell at once, or returns null. PowerShell takes curly quotes for straight ones.
function portableWord(word) {
  if (/^[\w/][\w./:+-]*$/.test(word)) return word;
  if (!/['‘-‛]/.test(word)) return `'${word}'`;
  return /["“-„$`\\!]/.test(word) ? null : `"${word}"`;
}

const posixWord = (word) => `'${word.replaceAll("'", "'\\''")}'`;
const powerShellWord = (word) => `'${word.replace(/['‘-‛]/g, "$&$&")}'`;
