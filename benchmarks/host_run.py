"""Times a run of a folder on the reference, beside PyYAML's C loader only loading its files.

usage: python benchmarks/host_run.py FOLDER

docs/benchmarks.md has the results.
"""

import sys
from pathlib import Path

from measuring import conformance_run, median_costs

LOAD = """
import pathlib, sys, yaml
for path in pathlib.Path(sys.argv[1]).rglob("*.yaml"):
    yaml.load(path.read_bytes(), yaml.CSafeLoader)
"""


def main(folder: Path) -> None:
    peer, ours, one_job = median_costs(
        [sys.executable, "-c", LOAD, str(folder)],
        conformance_run(folder),
        conformance_run(folder, "--jobs", 1),
        repeats=3,
    )
    print(f"CSafeLoader, loading only  {peer.seconds:6.2f} s")
    for name, cost in (("conformance run", ours), ("conformance run --jobs 1", one_job)):
        print(f"{name:26} {cost.seconds:6.2f} s  {cost.seconds / peer.seconds:.2f} times as long")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
