// Draws a reduced case beside its twin, and the button that saves a finding's files for its vendor.
function reducedPanel(result, { reduced, twin, difference, message }) {
  const side = (tone, title, remark, name, file) =>
    element(
      "div",
      { className: `side ${tone}` },
      subheading(title),
      element("p", { className: "remark" }, remark),
      caseText(name, file),
    );
  return panel(
    "Reduced case",
    box(
      "twins",
      side("bad", "✕ This fails", message, "reduced", reduced),
      twin && side("good", "✓ This passes", ["The one change: ", element("strong", {}, difference)], "twin", twin),
    ),
    folded(
      "Replay it, or find its files",
      box(
        "files",
        facts([
          ["In the run's folder", reduced.files.map((path) => span("id line", path))],
          ["Its twin", twin?.files.map((path) => span("id line", path))],
        ]),
      ),
      replayCommands(result, reduced.files[0]),
    ),
  );
}

// Draws a case file, with what its twin has otherwise marked. Only one that needs no other file can be copied.
function caseText(name, { parts, text, is_cut, needs_files }) {
  const label = `the ${name} YAML`;
  const lines = (part) => part.split(/(\S(?:.*\S)?)/).map((each, at) => (at % 2 ? element("mark", {}, each) : each));
  const content = parts.map((part, position) => (position % 2 ? lines(part) : part));
  if (!is_cut && !needs_files) return copyable(label, text, content);
  const remark = is_cut ? "Only its start is shown here." : "Its long tensors are in .npy files beside it.";
  return [scroller(label, element("pre", {}, content)), quiet(remark)];
}

function saveButton(finding, repro) {
  const { name, size, files } = repro?.bundle ?? {};
  if (!name) return null;
  if (!byId(`data-bundle-${finding.number}`))
    return box("save", quiet("The files for the vendor are too large for this page. Send ", code(repro.bundle.source), " from the run's folder."));
  const button = element("button", { type: "button", className: "primary", title: files.join("\n") }, "Save for the vendor");
  button.addEventListener("click", () => {
    const href = URL.createObjectURL(new Blob([bytesOf(`bundle-${finding.number}`)], { type: "application/zip" }));
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  const kinds = [".c", ".py"].filter((suffix) => files.some((file) => file.endsWith(suffix)));
  const parts = [repro.twin ? "case, twin" : "case", ...kinds.map((suffix) => ({ ".c": "C program", ".py": "model, script" })[suffix])];
  return box("save", button, quiet(`${parts.join(", ")} · zip, ${count(Math.ceil(size / 1000))} kB`));
}
