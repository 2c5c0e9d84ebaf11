// A finding's smallest case, reduced.
function reducedPanel(result, reduced) {
  if (!reduced) return null;
  const file = (path) => span("id", path);
  return panel(
    "Reduced case",
    reduced.is_cut ? preformatted("Reduced YAML", reduced.text) : copyable("the reduced YAML", reduced.text),
    reduced.is_cut && quiet("Only its start is shown here."),
    box(
      "files",
      facts([
        ["In the run's folder", file(reduced.yaml)],
        ["As a C program", reduced.program && file(reduced.program)],
      ]),
    ),
    replayCommands(result, reduced.yaml),
  );
}
