"""Times a run of the bundled suites on the reference, beside one of another folder of cases.

usage: python benchmarks/suites.py FOLDER

docs/benchmarks.md has the results.
"""

import sys
from pathlib import Path

from measuring import conformance_run, median_costs


def main(folder: Path) -> None:
    peer, ours = median_costs(conformance_run(folder), conformance_run(), repeats=3)
    print(f"{folder.name:15} {peer.seconds:6.2f} s")
    print(
        f"bundled suites  {ours.seconds:6.2f} s  {ours.seconds / peer.seconds:.2f} times as long, "
        f"{ours.peak_bytes / 2**20:.0f} MiB in the largest process"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
