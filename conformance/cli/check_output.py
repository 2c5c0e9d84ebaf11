"""What `check` prints: for each accelerator, the layers by what became of them."""

from collections import Counter
from collections.abc import Collection, Sequence

from conformance.check import Check, LayerSearch
from conformance.check.search import ON_CPU
from conformance.check.segments import Segment
from conformance.cli.summary import print_conclusion
from conformance.cli.terminal import say
from conformance.judge import Verdict
from conformance.phrases import counted
from conformance.results import Run

MOST_LISTED = 10
MOST_COMPANIONS = 3
DECLINED = "the accelerator declines it"
IN_BOUNDS = "every value is within its bounds"
FAR = ", which rounding alone rarely gives"
INPUT_ADVICE = "Give one of the size that your app uses, with --input."
SHAPES_ADVICE = "Declare the shapes of a custom node's results in the model's value_info."


def print_layers(check: Check, given: Collection[str]) -> None:
    run = check.run
    for notice in run.notices:
        say(notice, "yellow")
    inputs = f"{', '.join(given)} as given, and any other" if given else "all"
    say(f"Inputs: {inputs} random, from --seed {run.header.seed}.")
    for target in run.header.targets:
        if examination := check.examinations.get(target.name):
            say(f"\n{target.name}, at feature level {target.feature_level}")
            _Account(examination).print()
    say()


def print_ending(run: Run) -> None:
    print_conclusion(run)
    say(f"Report: {run.report.absolute()}")


class _Account:
    def __init__(self, examination: LayerSearch) -> None:
        self._examination = examination
        self._layers = examination.wiring.network.layers
        self._alone = examination.alone()
        self._faults = examination.faults

    def print(self) -> None:
        examination = self._examination
        assumed = examination.wiring.network.assumed
        for name, shape in assumed.items():
            say(f"  {name} has open dimensions, taken as {list(shape)}. {INPUT_ADVICE}", "yellow")
        self._print_taken()
        _section("Stay on the CPU", self._with_verdict(*ON_CPU), None)
        _section("Not checked", self._with_verdict(Verdict.NOT_RUN), "yellow")
        if not (assumed or all(layer.is_reached for layer in self._layers)):
            say(f"    {SHAPES_ADVICE}", "yellow")
        _section("Undecided", self._with_verdict(Verdict.INCONCLUSIVE), "yellow")
        _section("Wrong", [self._fault(self._faults[at]) for at in sorted(self._faults)], "red")
        _section("Run together", list(map(self._together, examination.parts)), None)
        _section("Suspect", list(map(self._together, examination.suspects)), "yellow")
        self._print_conclusion()

    def _print_taken(self) -> None:
        taken = [at for at, each in self._alone.items() if each.executed or each.verdict.fails]
        kinds = Counter(self._layers[position].kind for position in taken)
        listed = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
        total = counted(len(self._layers), "layer")
        say(f"  Takes {len(taken):,} of {total}{listed and ': '}{listed}")

    def _print_conclusion(self) -> None:
        right = sum(result.verdict is Verdict.PASS for result in self._alone.values())
        if first := self._examination.first:
            say(f"  First wrong layer: {self._title(first.last)}", "red")
        elif self._examination.is_right:
            say("  Every layer that it takes is right, alone and together.", "green")
        elif right:
            say(f"  Right when run alone: {counted(right, 'layer')}. The rest is undecided.")

    def _title(self, position: int) -> str:
        return f"{self._examination.wiring.names[position]} ({self._layers[position].kind})"

    def _with_verdict(self, *verdicts: Verdict) -> list[list[str]]:
        return [
            [self._title(position), result.message or DECLINED]
            for position, result in self._alone.items()
            if result.verdict in verdicts and position not in self._faults
        ]

    def _fault(self, stretch: Segment) -> list[str]:
        result, others = self._examination.result(stretch), stretch.layers[:-1]
        lines = [self._title(stretch.last)]
        if len(others) > MOST_COMPANIONS:
            start = self._title(others[0])
            lines.append(f"only as the last of {len(stretch.layers)} layers, from {start}")
        elif others:
            lines.append(f"only together with {' and '.join(map(self._title, others))}")
        condition = f", with {stretch.view}" if stretch.view else ""
        return [*lines, f"{result.verdict}{condition}: {result.message}"]

    def _together(self, stretch: Segment) -> list[str]:
        result, distance = self._examination.trials.done[stretch]
        names, count = self._examination.wiring.names, len(stretch.layers)
        title = (
            f"{counted(count, 'layer')}, from {names[stretch.layers[0]]} to {names[stretch.last]}"
        )
        if count == len(self._layers):
            title = "the whole model"
        if result.verdict is Verdict.PASS and not distance.is_far:
            return [f"{title}: right"]
        if result.verdict not in (Verdict.PASS, Verdict.INCONCLUSIVE):
            return [f"{title}: {result.verdict}", result.message or DECLINED]
        off = f"its result is {distance.share:.2%} off the reference's"
        return [f"{title}: undecided", result.message or IN_BOUNDS, off + FAR * distance.is_far]


def _section(heading: str, entries: Sequence[Sequence[str]], color: str | None) -> None:
    if entries:
        say(f"  {heading}:", color)
    for title, *details in entries[:MOST_LISTED]:
        say(f"    {title}", color)
        for detail in details:
            say(f"      {detail}")
    if len(entries) > MOST_LISTED:
        say(f"    ... and {len(entries) - MOST_LISTED:,} more, in the report.")
