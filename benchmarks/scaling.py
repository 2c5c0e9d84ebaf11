"""Measures the time and memory of ten times the cases: in more files, one file, or a matrix.

docs/benchmarks.md has the results.
"""

import tempfile
from pathlib import Path

from measuring import conformance_run, median_costs

FEW = 3_000
PER_FILE = 100
CASE = """\
  - name: {name}
    op: CONV_2D
    inputs: {{image: {{shape: [1, 12, 12, 8]}}}}
    constants: {{filter: {{shape: [8, 3, 3, 8]}}, bias: {{data: [1, 2, 3, 4, 5, 6, 7, 8]}}}}
"""


def listed(count: int) -> str:
    return "cases:\n" + "".join(CASE.format(name=f"case_{n}") for n in range(count))


LAYOUTS = {
    "many files": lambda count: [listed(PER_FILE)] * (count // PER_FILE),
    "one file": lambda count: [listed(count)],
    "one matrix": lambda count: [f"{listed(1)}    matrix: {{n: {list(range(count))}}}\n"],
}


def main() -> None:
    print(f"{FEW:,} and {10 * FEW:,} cases")
    for name, texts in LAYOUTS.items():
        with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
            for folder, count in ((small, FEW), (large, 10 * FEW)):
                for number, text in enumerate(texts(count)):
                    Path(folder, f"{number}.yaml").write_text(text, encoding="utf-8")
            few, many = median_costs(conformance_run(small), conformance_run(large), repeats=1)
        print(
            f"{name:10}  {few.seconds:.1f} s, {many.seconds:.1f} s: "
            f"{many.seconds / few.seconds:.1f} times the time;  "
            f"{few.peak_bytes / 2**20:.0f} MiB, {many.peak_bytes / 2**20:.0f} MiB: "
            f"{many.peak_bytes / few.peak_bytes:.2f} times the memory"
        )


if __name__ == "__main__":
    main()
