// The top of the page: who answered, and the counts.
function showOverview({ header, notices, gaps, tallies }) {
  const started = header.started.replace("T", " ");
  byId("about").textContent =
    `${count(header.cases)} cases · ${started} · seed ${header.seed} · version ${header.tool_version}`;
  byId("notices").append(
    ...gaps.map((gap) => element("p", { className: "notice" }, element("strong", {}, "Incomplete. "), gap)),
    ...notices.map((notice) => element("p", { className: "notice" }, notice)),
  );
  byId("targets").append(...header.targets.map((target) => targetCard(target, tallies[target.name])));
}

function targetCard(target, tally) {
  const verdicts = Object.keys(VERDICTS).filter((verdict) => tally.verdicts[verdict]);
  const link = (verdict) =>
    element(
      "a",
      { href: `#${new URLSearchParams({ target: target.name, verdict })}` },
      badge(verdict, `${count(tally.verdicts[verdict])} ${verdict}`),
    );
  const share = (verdict) => {
    const part = element("span", { className: VERDICTS[verdict] });
    part.style.flexGrow = tally.verdicts[verdict];
    return part;
  };
  return element(
    "article",
    { className: "target" },
    element("h2", {}, target.name),
    element("p", { className: "quiet" }, identityFacts(target).join(" · ")),
    element("div", { className: "bar" }, verdicts.map(share)),
    element("p", { className: "counts" }, verdicts.map(link)),
    element("p", { className: "quiet" }, tallyFacts(target, tally).join(" · ")),
  );
}

function identityFacts(target) {
  if (target.kind === "reference") return ["A host-only run: the numpy reference against each case's expect"];
  if (target.kind === "simulated") return [`Simulated driver, form ${target.accelerator}`];
  return [
    target.model,
    `Android ${target.android_version}`,
    target.abi,
    target.accelerator_version && `driver ${target.accelerator_version}`,
    target.accelerator_level && `feature level ${target.accelerator_level}`,
    target.fingerprint,
  ].filter(Boolean);
}

function tallyFacts(target, tally) {
  const refuser = target.kind === "reference" ? "validation" : "the runtime, not the driver";
  return [
    `${count(tally.executed)} executed`,
    tally.refused_by_runtime && `${count(tally.refused_by_runtime)} invalid models refused by ${refuser}`,
    tally.accepted_invalid && `${count(tally.accepted_invalid)} invalid models accepted`,
  ].filter(Boolean);
}
