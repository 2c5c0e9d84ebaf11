"""Known failures and skips, by pattern and by target. docs/ci.md has the format."""

import fnmatch
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from conformance import limits
from conformance.errors import UsageError
from conformance.judge import Verdict
from conformance.phrases import one_of
from conformance.results.records import Result
from conformance.results.run import Run
from conformance.targets.protocol import Identity, Mode

SKIP, ANY_FAILURE = "skip", "fail"
WORDS = (SKIP, ANY_FAILURE, *(verdict.value for verdict in Verdict if verdict.fails))

_PATTERN = r"""(?P<pattern>"(?:[^"\\]|\\.)*"|[^"#\s].*?)"""
_SECTION = re.compile(rf"\[\s*{_PATTERN}\s*\](?:\s+#.*)?")
_RULE = re.compile(rf"(?P<word>\w+)(?:@(?P<mode>\w+))?\s+{_PATTERN}(?:\s+#.*)?")
_NEEDS_NO_QUOTES = re.compile(r"[^\s\"#*]+")
_HEADING = """\
# Known failures, for `conformance run --baseline`. Each line is a verdict, `fail` or `skip`,
# optionally with @MODE, and the end of a case's id, in which * stands for anything.
"""


class Pattern(NamedTuple):
    """In lower case. Quotes in the file make it literal."""

    text: str
    is_literal: bool

    def matcher(self) -> Callable[[str], object]:
        if self.is_literal:
            return self.text.__eq__
        return re.compile(fnmatch.translate(re.sub(r"[\[?]", r"[\g<0>]", self.text))).match


class Rule(NamedTuple):
    """`line` is as it was written, with its comment."""

    word: str
    mode: str
    target: Callable[[str], object] | None
    line: str


class Baseline:
    def __init__(self) -> None:
        self._literal: dict[str, list[Rule]] = defaultdict(list)
        self._wild: list[tuple[Callable[[str], object], Rule]] = []
        self.has_skips = False

    def add(self, pattern: Pattern, rule: Rule) -> None:
        self.has_skips |= rule.word == SKIP
        if pattern.is_literal:
            self._literal[pattern.text].append(rule)
        else:
            self._wild.append((pattern.matcher(), rule))

    def skip(self, case_id: str, target: Identity, mode: str) -> str:
        """The line that skips it, if one does."""
        return next((r.line for r in self._rules(case_id, target, mode) if r.word == SKIP), "")

    def marked(self, result: Result, target: Identity) -> Result:
        """With the line that expects this failure, or expected one where it now passes."""
        if result.verdict.fails or result.verdict is Verdict.PASS:
            for rule in self._rules(result.id, target, result.mode):
                expects_it = rule.word in (ANY_FAILURE, result.verdict)
                if expects_it or (rule.word != SKIP and result.verdict is Verdict.PASS):
                    return replace(result, known=rule.line)
        return result

    def _rules(self, case_id: str, target: Identity, mode: str) -> Iterator[Rule]:
        parts = case_id.lower().split("/")
        endings = ["/".join(parts[start:]) for start in range(len(parts))]
        rules = [rule for ending in endings for rule in self._literal.get(ending, ())]
        rules += [rule for matches, rule in self._wild if any(map(matches, endings))]
        names = target.name, target.device, target.accelerator, target.model
        for rule in rules:
            is_for_it = not rule.target or any(map(rule.target, map(str.lower, names)))
            if is_for_it and rule.mode in ("", mode):
                yield rule


def load_baseline(path: str | Path | None) -> Baseline:
    """With no path, an empty one. Every mistake is reported at once."""
    baseline, target, mistakes = Baseline(), None, []
    for number, line in enumerate(map(str.strip, _lines(Path(path)) if path else ()), 1):
        try:
            if section := _SECTION.fullmatch(line):
                target = _pattern(section).matcher()
            elif line and not line.startswith("#"):
                baseline.add(*_rule(line, target))
        except ValueError as error:
            mistakes.append(f"{path}:{number}: {error}")
    if mistakes:
        raise UsageError("\n".join(mistakes))
    return baseline


def _lines(path: Path) -> list[str]:
    try:
        limits.FILE_BYTES.check(path.stat().st_size, str(path))
        return path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise UsageError(f"can't read the baseline {path}: {error.strerror}") from None
    except UnicodeError:
        raise UsageError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def _rule(line: str, target: Callable[[str], object] | None) -> tuple[Pattern, Rule]:
    match = _RULE.fullmatch(line)
    if not match:
        raise ValueError("write [TARGET], or a verdict and an id, as in: mismatch add/broadcast*")
    word, mode = match["word"].lower(), (match["mode"] or "").lower()
    if word not in WORDS:
        raise ValueError(f"a line starts with {one_of(WORDS)}, not {match['word']}")
    if mode and mode not in tuple(Mode):
        raise ValueError(f"a mode is {one_of(Mode)}, not {match['mode']}")
    return _pattern(match), Rule(word, mode, target, " ".join(line.split()))


def _pattern(match: re.Match[str]) -> Pattern:
    text = match["pattern"]
    if text.startswith('"'):
        return Pattern(json.loads(text).lower(), is_literal=True)
    return Pattern(text.lower(), is_literal="*" not in text)


def baseline_text(run: Run) -> str:
    """Expects each failure of the run, under the finding that it belongs to."""
    from conformance.results.findings import findings

    verdicts: dict[tuple[str, str], dict[str, Verdict]] = defaultdict(dict)
    for result in run.results():
        if result.verdict.fails or result.verdict is Verdict.PASS:
            verdicts[result.target, result.id][result.mode] = result.verdict
    lines, found = [_HEADING], findings(run)
    for target in run.header.targets:
        lines.append(f"[{_quoted(_section_name(target, run))}]")
        for finding in (each for each in found if each.target == target.name):
            rules = set()
            for case_id, mode in finding.members:
                by_mode = verdicts[target.name, case_id]
                suffix = f"@{mode}" if len({*by_mode.values()}) > 1 or "sync" not in by_mode else ""
                rules.add(f"{by_mode[mode]}{suffix} {_quoted(case_id)}")
            lines += [f"# {' '.join(finding.title.split())}", *sorted(rules), ""]
    return "\n".join(lines).rstrip() + "\n"


def _section_name(target: Identity, run: Run) -> str:
    """An accelerator's name holds for every phone of its kind, so it is used where it is clear."""
    namesakes = [each for each in run.header.targets if each.accelerator == target.accelerator]
    is_on_a_phone = target.name != target.device and bool(target.accelerator)
    return target.accelerator if is_on_a_phone and len(namesakes) == 1 else target.name


def _quoted(text: str) -> str:
    is_plain = _NEEDS_NO_QUOTES.fullmatch(text) and text.isprintable()
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())
