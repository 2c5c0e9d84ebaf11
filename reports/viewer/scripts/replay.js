// The command that runs one failure again.
function replayCommands({ target, mode }, { folder }) {
  if (!folder) return null;
  const home = isAbsolute(folder) ? "" : pageFolder();
  const options = [...target.replay, ...(target.kind === "reference" ? [] : [["--mode", mode]])];
  const command = (quote) =>
    [
      `conformance run ${quote(`${home ?? ""}${folder}/case.yaml`)}`,
      ...options.map(([flag, value]) => `${flag} ${quote(value)}`),
    ].join(" ");
  const [posix, powerShell] = [posixWord, powerShellWord].map((quote) =>
    command((word) => portableWord(word) ?? quote(word)),
  );
  const where = home === null ? ", from the run's folder" : "";
  const shown = (title, text) => [element("h3", {}, title + where), copyable("the command", text)];
  return box(
    "replay",
    posix === powerShell
      ? shown("Replay", posix)
      : [shown("Replay in bash or zsh", posix), shown("Replay in PowerShell", powerShell)],
  );
}

const isAbsolute = (path) => /^([A-Za-z]:)?\//.test(path);

// Where this page is now, since a run's folder may be moved. Null where it was renamed or is served.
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

// One spelling for all three shells, where there is one. PowerShell takes curly quotes for straight ones.
function portableWord(word) {
  if (/^[\w/][\w./:+-]*$/.test(word)) return word;
  if (!/['‘-‛]/.test(word)) return `'${word}'`;
  return /["“-„$`\\!]/.test(word) ? null : `"${word}"`;
}

const posixWord = (word) => `'${word.replaceAll("'", "'\\''")}'`;
const powerShellWord = (word) => `'${word.replace(/['‘-‛]/g, "$&$&")}'`;
