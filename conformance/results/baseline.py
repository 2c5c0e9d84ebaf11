"""Reads a baseline, which expects failures and skips cases. docs/ci.md has the format."""

import fnmatch
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from conformance import limits
from conformance.choices import Mode
from conformance.errors import UsageError
from conformance.judge import Verdict
from conformance.phrases import one_of
from conformance.results.records import Result
from conformance.targets.protocol import Identity

SKIP, ANY_FAILURE = "skip", "fail"
WORDS = (SKIP, ANY_FAILURE, *(verdict.value for verdict in Verdict if verdict.fails))

_PATTERN = r"""(?P<pattern>"(?:[^"\\]|\\.)*"|[^"#\s].*?)"""
_SECTION = re.compile(rf"\[\s*{_PATTERN}\s*\](?:\s+#.*)?")
_RULE = re.compile(rf"(?P<word>\w+)(?:@(?P<mode>\w+))?\s+{_PATTERN}(?:\s+#.*)?")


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

    def names(self, target: Identity) -> bool:
        names = target.name, target.device, target.accelerator, target.model
        return any(map(self.matches, map(str.lower, names)))


class Rule(NamedTuple):
    """A Rule is one line of a baseline. `line` is as it was written, and `source` adds where."""

    word: str
    mode: str
    pattern: Pattern
    section: Section | None
    line: str
    source: str

    def is_for(self, target: Identity) -> bool:
        return not self.section or self.section.names(target)


class Baseline:
    """A Baseline holds the rules of one file, which expect failures of cases or skip them."""

    def __init__(self, rules: Sequence[Rule], sections: Sequence[Section]) -> None:
        self.has_skips = any(rule.word == SKIP for rule in rules)
        self._rules, self._sections = rules, sections
        self._wild = [(r.pattern.matcher(), r) for r in rules if not r.pattern.is_literal]
        self._literal: dict[str, list[Rule]] = defaultdict(list)
        for rule in (each for each in rules if each.pattern.is_literal):
            self._literal[rule.pattern.text].append(rule)
        self._whole_id_of: dict[str, str] = {}

    def anchor(self, ids: Iterable[str], root: str = "", files: Iterable[str] = ()) -> None:
        """Makes each line that is a whole id of the run match only that, and no id that ends so.

        Ids are whole below the folder `root`. Where a selection hides some of the run's cases,
        `files` has the files' parts of all ids, and any line that starts with one is a whole id.
        """
        root, whole = root.lower(), set(map(str.lower, ids))
        starts = tuple(f"{prefix.lower()}/" for prefix in files)
        for text in self._literal:
            if root + text in whole or text.startswith(starts):
                self._whole_id_of.setdefault(text, root + text)

    def unmatched(self, ids: Iterable[str], targets: Sequence[Identity]) -> list[str]:
        """Returns the sections that name none of these targets, and the lines that fit no id."""
        idle = [each.source for each in self._sections if not any(map(each.names, targets))]
        rules = [rule for rule in self._rules if any(map(rule.is_for, targets))]
        used = {rule.source for case_id in ids for rule in self._for_id(case_id)} if rules else ()
        return idle + [rule.source for rule in rules if rule.source not in used]

    def skip(self, case_id: str, target: Identity, mode: str) -> str:
        """Returns the line that skips this case, or an empty string."""
        return next((r.line for r in self._matching(case_id, target, mode) if r.word == SKIP), "")

    def marked(self, result: Result, target: Identity) -> Result:
        """Returns the result with the line that expects it to fail, even if it now passes."""
        if result.verdict.fails or result.verdict is Verdict.PASS:
            for rule in self._matching(result.id, target, result.mode):
                expects_it = rule.word in (ANY_FAILURE, result.verdict)
                if expects_it or (rule.word != SKIP and result.verdict is Verdict.PASS):
                    return replace(result, known=rule.line)
        return result

    def _matching(self, case_id: str, target: Identity, mode: str) -> Iterator[Rule]:
        return (r for r in self._for_id(case_id) if r.mode in ("", mode) and r.is_for(target))

    def _for_id(self, case_id: str) -> list[Rule]:
        whole = case_id.lower()
        parts = whole.split("/")
        endings = ["/".join(parts[start:]) for start in range(len(parts))]
        literal = (each for each in endings if self._whole_id_of.get(each, whole) == whole)
        rules = [rule for ending in literal for rule in self._literal.get(ending, ())]
        return rules + [rule for matches, rule in self._wild if any(map(matches, endings))]


def load_baseline(path: str | Path | None) -> Baseline:
    """Reads a baseline, or with no path makes an empty one. Every mistake is reported at once."""
    sections: list[Section] = []
    rules, mistakes = [], []
    for number, line in enumerate(map(str.strip, _lines(Path(path)) if path else ()), 1):
        source = f"{' '.join(line.split())} (line {number})"
        try:
            if heading := _SECTION.fullmatch(line):
                sections.append(Section(_pattern(heading).matcher(), source))
            elif line and not line.startswith("#"):
                rules.append(_rule(line, sections[-1] if sections else None, source))
        except ValueError as error:
            mistakes.append(f"{path}:{number}: {error}")
    if mistakes:
        raise UsageError("\n".join(mistakes))
    return Baseline(rules, sections)


def _lines(path: Path) -> list[str]:
    try:
        limits.FILE_BYTES.check(path.stat().st_size, str(path))
        return path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise UsageError(f"can't read the baseline {path}: {error.strerror}") from None
    except UnicodeError:
        raise UsageError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def _rule(line: str, section: Section | None, source: str) -> Rule:
    match = _RULE.fullmatch(line)
    if not match:
        raise ValueError("write [TARGET], or a verdict and an id, as in: mismatch add/broadcast*")
    word, mode = match["word"].lower(), (match["mode"] or "").lower()
    if word not in WORDS:
        raise ValueError(f"a line starts with {one_of(WORDS)}, not {match['word']}")
    if mode and mode not in tuple(Mode):
        raise ValueError(f"a mode is {one_of(Mode)}, not {match['mode']}")
    return Rule(word, mode, _pattern(match), section, " ".join(line.split()), source)


def _pattern(match: re.Match[str]) -> Pattern:
    text = match["pattern"]
    if text.startswith('"'):
        return Pattern(json.loads(text).lower(), is_literal=True)
    return Pattern(text.lower(), is_literal="*" not in text)
