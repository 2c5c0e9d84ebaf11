// Writes the commands that replay or export a case, for the reader to copy. A `path` is below the run's folder.
const savedCase = ({ folder }) => folder && `${folder}/case.yaml`;

function replayCommands({ target, mode }, path) {
  const options = [...target.replay, ...(target.kind === "reference" ? [] : [["--mode", mode]])];
  return path && box("replay", commands("Replay", "run", target, path, options));
}

function exportCommands({ target, mode }, path) {
  const pinned = target.replay.filter(([flag]) => flag === "--accelerator");
  const options = [["--format", "c"], ...pinned, ["--mode", mode], ["--out", "repro"]];
  const isDriver = !["reference", "litert", "litert_on_device"].includes(target.kind);
  return (
    path && isDriver && box("export", commands("Write a C program for its vendor", "export", target, path, options))
  );
}

function commands(title, verb, target, path, options) {
  const { folder } = report.runs[target.run];
  const home = isAbsolute(folder) ? "" : pageFolder();
  const command = (quote) =>
    [
      `conformance ${verb} ${quote(`${home ?? ""}${folder}${path}`)}`,
      ...options.map(([flag, value]) => `${flag} ${quote(value)}`),
    ].join(" ");
  const [posix, powerShell] = [posixWord, powerShellWord].map((quote) =>
    command((word) => portableWord(word) ?? quote(word)),
  );
  const where = home === null ? ", from the run's folder" : "";
  const shown = (shell, text) => [element("h3", {}, title + shell + where), copyable(`the ${verb} command`, text)];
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
