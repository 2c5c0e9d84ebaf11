"""Compares two runs, and says in findings what got worse and what got better.

pairing.py finds each result's counterpart, changes.py says what became of it, and groups.py joins
the changes that have one cause. `diff` and the report both show the resulting `Diff`.
"""

from conformance.diff.changes import Change, ChangeKind
from conformance.diff.groups import ChangeGroup
from conformance.diff.runs import Diff, diff_runs

__all__ = ["Change", "ChangeGroup", "ChangeKind", "Diff", "diff_runs"]
