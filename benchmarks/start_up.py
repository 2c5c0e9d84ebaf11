"""Times a run of one small case, beside importing the three libraries that any such tool needs.

docs/benchmarks.md has the results.
"""

import sys
import tempfile
from pathlib import Path

from measuring import conformance_run, median_costs

CASE = "cases: [{name: one, op: ADD, inputs: {a: {data: [1]}, b: {data: [2]}}, expect: [3]}]"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "one.yaml")
        path.write_text(CASE, encoding="utf-8")
        imports = [sys.executable, "-c", "import numpy, pydantic, yaml"]
        peer, ours = median_costs(imports, conformance_run(path), repeats=21)
    print(f"import numpy, pydantic, yaml  {peer.seconds:.3f} s")
    ratio = ours.seconds / peer.seconds
    print(f"conformance run, one case     {ours.seconds:.3f} s  {ratio:.2f} times as long")


if __name__ == "__main__":
    main()
