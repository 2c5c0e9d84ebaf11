"""Reads a baseline, which expects failures, skips cases and demands acceleration.

docs/ci.md has the format.
"""

import fnmatch
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from conformance import limits
from conformance.cases import CaseFile
from conformance.choices import Mode
from conformance.errors import UsageError
from conformance.judge import Verdict
from conformance.phrases import one_of
from conformance.results.records import Header, Result
from conformance.runtimes.nnapi import NNAPI
from conformance.targets.protocol import Identity, Kind

SKIP, ANY_FAILURE, ACCELERATED = "skip", "fail", "accelerated"
FAILURE_WORDS = (ANY_FAILURE, *(verdict.value for verdict in Verdict if verdict.fails))
WORDS = (SKIP, *FAILURE_WORDS, ACCELERATED, Verdict.UNSUPPORTED.value)
OLD_HEADING = (
    "# Known failures, for `conformance run --baseline`. Each line is a verdict, `fail` or `skip`,",
    "# optionally with @MODE, and the end of a case's id, in which * stands for anything.",
)
"""Release 0.1.0 wrote these lines. Its sample for the other modes had other cases than today's."""
BOM = "\ufeff"
MAY_BE_DECLINED = (Mode.FENCED, Mode.DYNAMIC)

_PATTERN = r"""(?P<pattern>"(?:[^"\\]|\\.)*"|[^"#\s].*?)"""
_SECTION = re.compile(rf"\[\s*{_PATTERN}\s*\](?:\s+#.*)?")
_RULE = re.compile(rf"(?P<word>\w+)(?:@(?P<mode>\w+))?\s+{_PATTERN}(?:\s+(?P<comment>#.*))?")


class Pattern(NamedTuple):
    """A Pattern matches ids or targets, in lower case. Quotes in the file make it literal."""

    text: str
    is_literal: bool

    def matcher(self) -> Callable[[str], object]:
        if self.is_literal:
            return self.text.__eq__
        return re.compile(fnmatch.translate(re.sub(r"[\[?]", r"[\g<0>]", self.text))).match


class Section(NamedTuple):
    """A Section is a heading in a baseline. The rules below it are for the targets it names."""

    matches: Callable[[str], object]
    source: str
    number: int

    def names(self, target: Identity) -> bool:
        names = target.name, target.device, target.accelerator, target.model
        return any(map(self.matches, map(str.lower, names)))


class Rule(NamedTuple):
    """A Rule is one line of a baseline. `line` is as it was written, and `number` says where."""

    word: str
    mode: str
    pattern: Pattern
    section: Section | None
    line: str
    number: int

    @property
    def source(self) -> str:
        return f"{self.line} (line {self.number})"

    def expects(self, verdict: Verdict) -> bool:
        return self.word == verdict or (self.word == ANY_FAILURE and verdict.fails)

    def is_for(self, target: Identity) -> bool:
        return not self.section or self.section.names(target)


class Baseline:
    """A Baseline holds the rules of one file, and says which of them apply to a result.

    `is_of_old_sample` says that its lines for the other modes name a sample other than the run's.
    """

    def __init__(
        self, rules: Sequence[Rule], sections: Sequence[Section], *, is_of_old_sample: bool = False
    ) -> None:
        self.has_skips = any(rule.word == SKIP for rule in rules)
        self.rules, self.sections = rules, sections
        self._wild = [(r.pattern.matcher(), r) for r in rules if not r.pattern.is_literal]
        self._literal: dict[str, list[Rule]] = defaultdict(list)
        for rule in (each for each in rules if each.pattern.is_literal):
            self._literal[rule.pattern.text].append(rule)
        self._whole_id_of: dict[str, str] = {}
        self._folders: dict[str, Sequence[str]] = {}
        self._faults_of_modes = [
            rule
            for alike in (self._literal.values() if is_of_old_sample else ())
            if all(each.mode not in ("", Mode.SYNC) for each in alike)
            for rule in alike
        ]

    def anchor(self, ids: Iterable[str], root: str = "", files: Iterable[CaseFile] = ()) -> None:
        """Makes each line that is a whole id of the run match only that, and no id that ends so.

        Ids are whole below the folder `root`. Where a selection hides some of the run's cases,
        `files` has them all, and any line that starts with one's prefix is a whole id.
        """
        root, whole = root.lower(), set(map(str.lower, ids))
        starts = tuple(f"{file.prefix.lower()}/" for file in files)
        for text in self._literal:
            if root + text in whole or text.startswith(starts):
                self._whole_id_of.setdefault(text, root + text)

    def locate(self, files: Iterable[CaseFile]) -> None:
        """Lets a line name the cases of these files by the ids that a higher folder gives them."""
        self._folders |= {f.prefix.lower(): [*map(str.lower, f.folders)] for f in files}

    def unmatched(self, ids: Iterable[str], targets: Sequence[Identity]) -> list[str]:
        """Returns the sections that name none of these targets, and the lines that fit no id."""
        idle = [each.source for each in self.sections if not any(map(each.names, targets))]
        rules = [rule for rule in self.rules if any(map(rule.is_for, targets))]
        used = {rule.number for case_id in ids for rule in self._for_id(case_id)} if rules else ()
        return idle + [rule.source for rule in rules if rule.number not in used]

    def skip(self, case_id: str, target: Identity, mode: str) -> str:
        """Returns the line that skips this case, or an empty string."""
        return next((r.line for r in self.matching(case_id, target, mode) if r.word == SKIP), "")

    def marked(self, result: Result, target: Identity, header: Header) -> Result:
        """Returns the result with the line that expects it to fail, or whose demand it misses."""
        rules = self.matching(result.id, target, result.mode)
        if result.verdict is Verdict.PASS:
            known = [each for each in rules if each.word in FAILURE_WORDS]
        elif result.verdict.fails:
            alike = (r for r in self._faults_of_modes if r.mode == result.mode and r.is_for(target))
            known = [each for each in (*rules, *alike) if each.expects(result.verdict)]
        else:
            known = []
        demand = self._missed_demand(result, target, header)
        return replace(result, known=known[0].line if known else "", demanded=demand)

    def matching(self, case_id: str, target: Identity, mode: str) -> list[Rule]:
        return [r for r in self._for_id(case_id) if r.mode in ("", mode) and r.is_for(target)]

    def _missed_demand(self, result: Result, target: Identity, header: Header) -> str:
        if result.expect_error or not is_left_to_the_cpu(result, target, header):
            return ""
        rules = self.matching(result.id, target, result.mode)
        if any(each.word == Verdict.UNSUPPORTED for each in rules):
            return ""
        if target.kind is Kind.ANDROID_CPU:  # The sections name the accelerator that is gone.
            rules = [each for each in self._for_id(result.id) if each.mode in ("", result.mode)]
        demands = (each for each in rules if each.word == ACCELERATED)
        return next((r.line for r in demands if r.mode or result.mode not in MAY_BE_DECLINED), "")

    def _for_id(self, case_id: str) -> list[Rule]:
        if not self.rules:
            return []
        whole = case_id.lower()
        parts = whole.split("/")
        endings = ["/".join(parts[start:]) for start in range(len(parts))]
        prefixes = ("/".join(parts[:stop]) for stop in reversed(range(len(parts))))
        folders = next((self._folders[each] for each in prefixes if each in self._folders), ())
        literal = [each for each in endings if self._whole_id_of.get(each, whole) == whole]
        longer = [each + whole for each in folders if each + whole not in self._whole_id_of]
        rules = [rule for text in literal + longer for rule in self._literal.get(text, ())]
        return rules + [
            rule
            for matches, rule in self._wild
            if any(map(matches, endings))
            or any(rule.pattern.text.startswith(each) and matches(each + whole) for each in folders)
        ]


def is_left_to_the_cpu(result: Result, target: Identity, header: Header) -> bool:
    """Whether the driver declined a case or is too old for it, or the phone has no accelerator."""
    if target.kind is Kind.ANDROID_CPU:
        return result.executed and not header.is_named(target)
    is_too_old = result.verdict is Verdict.SKIPPED and result.stage and target.runtime is NNAPI
    return result.verdict is Verdict.UNSUPPORTED or bool(is_too_old and result.mode == Mode.SYNC)


def load_baseline(path: str | Path | None, *, has_sample: bool = False) -> Baseline:
    """Reads a baseline, or with no path makes an empty one.

    `has_sample` says that the run names no mode, and so tries a sample in the other modes.
    """
    lines = read_lines(Path(path)) if path else []
    return parse_baseline(lines, str(path), has_sample=has_sample)


def parse_baseline(lines: Sequence[str], path: str, *, has_sample: bool = False) -> Baseline:
    """Returns the baseline of these lines. Every mistake is reported at once."""
    sections: list[Section] = []
    rules, mistakes = [], []
    stripped = [line.lstrip(BOM).strip() for line in lines]
    for number, line in enumerate(stripped, 1):
        try:
            if heading := _SECTION.fullmatch(line):
                source = f"{' '.join(line.split())} (line {number})"
                sections.append(Section(_pattern(heading).matcher(), source, number))
            elif line and not line.startswith("#"):
                rules.append(_rule(line, sections[-1] if sections else None, number))
        except ValueError as error:
            mistakes.append(f"{path}:{number}: {error}")
    if mistakes:
        raise UsageError("\n".join(mistakes))
    return Baseline(rules, sections, is_of_old_sample=has_sample and OLD_HEADING[0] in stripped)


def read_lines(path: Path) -> list[str]:
    """Returns a baseline's lines, with their line ends and any BOM."""
    try:
        limits.FILE_BYTES.check(path.stat().st_size, str(path))
        return re.findall(r"[^\r\n]*(?:\r?\n|\r)|[^\r\n]+", path.read_bytes().decode())
    except OSError as error:
        raise UsageError(f"can't read the baseline {path}: {error.strerror}") from None
    except UnicodeError:
        raise UsageError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def comment_of(rule_line: str) -> str:
    """Returns the comment that ends a rule's line, or an empty string."""
    match = _RULE.fullmatch(rule_line.lstrip(BOM).strip())
    return match["comment"] or "" if match else ""


def _rule(line: str, section: Section | None, number: int) -> Rule:
    match = _RULE.fullmatch(line)
    if not match:
        raise ValueError("write [TARGET], or a verdict and an id, as in: mismatch add/broadcast*")
    word, mode = match["word"].lower(), (match["mode"] or "").lower()
    if word not in WORDS:
        raise ValueError(f"a line starts with {one_of(WORDS)}, not {match['word']}")
    if mode and mode not in tuple(Mode):
        raise ValueError(f"a mode is {one_of(Mode)}, not {match['mode']}")
    return Rule(word, mode, _pattern(match), section, " ".join(line.split()), number)


def _pattern(match: re.Match[str]) -> Pattern:
    text = match["pattern"]
    if text.startswith('"'):
        return Pattern(json.loads(text).lower(), is_literal=True)
    return Pattern(text.lower(), is_literal="*" not in text)
