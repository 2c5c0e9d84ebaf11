"""Measures the memory, disk and time of large work, at a tenth of its size and at full size.

    python benchmarks/large.py [NAME...]
    python -m tests.phone -- python benchmarks/large.py phone

Each NAME is one of the functions in MEASURES. docs/benchmarks.md has the results.
"""

import json
import math
import sys
import tempfile
from collections import Counter
from pathlib import Path

from measuring import Cost, conformance_run, cost_of

MB = 10**6
TENSOR_BYTES = 300 * MB
BLOCK = 4096
INT8 = "type: quant8_asymm_signed, scale: 0.01, "
WRAPPING = "--device", "simulated:element_index_16_bits"


def run(folder: Path, entries: list[str], *options: object, exit_code: int = 0) -> Cost:
    """Runs these cases in one process, into a new `out` in the folder."""
    folder.mkdir(exist_ok=True)
    cases = ", ".join(f"{{name: c{n}, {entry}}}" for n, entry in enumerate(entries))
    (path := folder / "cases.yaml").write_text(f"cases: [{cases}]", encoding="utf-8")
    return cost_of(conformance_run(path, "--jobs", 1, "--out", folder / "out", *options), exit_code)


def tensor(*shape: float, keys: str = "") -> str:
    return f"{{{keys}shape: {[round(size) for size in shape]}}}"


def add(count: float, keys: str = "") -> str:
    return f"op: ADD, inputs: {{a: &x {tensor(count, keys=keys)}, b: *x}}"


def convolution(image: str, filter: str, channels: int) -> str:
    constants = f"constants: {{f: {filter}, b: {tensor(channels)}}}"
    return f"op: CONV_2D, inputs: {{x: {image}}}, {constants}, params: {{padding: same}}"


def verdicts(folder: Path) -> str:
    lines = (folder / "out/results.jsonl").read_bytes().splitlines()
    counts = Counter(json.loads(line)["verdict"] for line in lines)
    return ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())


def disk(folder: Path) -> str:
    paths = list((folder / "out").rglob("*"))
    sizes = [path.stat().st_size for path in paths if path.is_file()]
    blocks = sum(math.ceil(size / BLOCK) for size in sizes) + len(paths) - len(sizes)
    return f"{len(sizes):,} files, {sum(sizes) / MB:.1f} MB, {blocks * BLOCK / MB:.1f} MB in blocks"


def print_peak(folder: Path, name: str, entry: str, share: float, *options: object) -> None:
    """Runs a case that has this share of TENSOR_BYTES."""
    _, peak, seconds = run(folder / name, [entry], "--timeout", 600, *options)
    times = f"{peak / (TENSOR_BYTES * share):.1f} times the tensors"
    print(f"  {name}: {peak / MB:,.0f} MB, {times}, {seconds:.0f} s, {verdicts(folder / name)}")


def memory(folder: Path, share: float) -> None:
    """Operations with 300 MB of tensors pass on the simulated driver."""
    count = TENSOR_BYTES * share / 4
    image, row = math.sqrt(count / 64), math.sqrt(count / 3)
    matrix, weights = tensor(row, row), math.sqrt(count / 2)
    entries = {
        "ADD": add(count / 3),
        "ADD in int8": add(4 * count / 3, INT8) + ", outputs: {y: {scale: 0.023}}",
        "CONV_2D": convolution(tensor(1, image, image, 32), tensor(32, 3, 3, 32), 32),
        "BATCH_MATMUL": f"op: BATCH_MATMUL, inputs: {{a: {matrix}, b: {matrix}}}",
        "ARGMAX": f"op: ARGMAX, inputs: {{x: {tensor(count / 1000, 1000)}}}, params: {{axis: 1}}",
        "RNN": f"op: RNN, inputs: {{x: &x {tensor(1, weights)}, w: &w {tensor(weights, weights)}, "
        f"r: *w, b: {tensor(weights)}, s: *x}}",
    }
    for name, entry in entries.items():
        print_peak(folder, name, entry, share, "--device", "simulated", "--mode", "sync")


def litert(folder: Path, share: float) -> None:
    """That ADD passes on XNNPACK."""
    print_peak(folder, "ADD", add(TENSOR_BYTES * share / 12), share, "--device", "litert:xnnpack")


def phone(folder: Path, share: float) -> None:
    """That ADD passes on the stand-in phone, in every mode. Only the host's memory counts."""
    options = "--device", "127.0.0.1:5555", "--mode", "all"
    print_peak(folder, "ADD", add(TENSOR_BYTES * share / 12), share, *options)


def samples(folder: Path, share: float) -> None:
    """ROI_ALIGN takes 9 million samples for each bin of a 3x3 image."""
    inputs = "f: {shape: [1, 3, 3, 1]}, b: {data: [[0, 0, 2, 2]]}, i: {type: int32, data: [0]}"
    params = f"size: 2, samples: {round(3000 * math.sqrt(share))}"
    entry = f"op: ROI_ALIGN, inputs: {{{inputs}}}, params: {{{params}}}"
    # So long a sum has bounds that are too wide for a verdict.
    cost = run(folder, [entry], "--device", "simulated", "--mode", "all", exit_code=3)
    print(f"  {cost.peak_bytes / MB:.0f} MB, {verdicts(folder)}")


def evidence(folder: Path, share: float) -> None:
    """An ADD of three tensors of 10 MiB fails in every mode."""
    run(folder, [add(10 * 2**18 * share)], *WRAPPING, "--mode", "all", "--no-explain", exit_code=1)
    print(f"  {verdicts(folder)}: {disk(folder)}")


def explained(folder: Path, share: float) -> None:
    """That ADD fails in one mode, and is then explained."""
    options = *WRAPPING, "--mode", "sync", "--explain-minutes", 10
    _, peak, seconds = run(folder, [add(10 * 2**18 * share)], *options, exit_code=1)
    print(f"  {verdicts(folder)}: {disk(folder)}; {peak / MB:.0f} MB of memory, {seconds:.0f} s")


def failures(folder: Path, share: float) -> None:
    """10,000 ADDs of 32 values fail, each on data of its own."""
    entry = f"{add(32)}, matrix: {{n: {list(range(round(10_000 * share)))}}}"
    options = "--device", "simulated:float16_when_not_relaxed", "--mode", "sync", "--no-explain"
    run(folder, [entry], *options, exit_code=1)
    print(f"  {verdicts(folder)}: {disk(folder)}")


def stopping(folder: Path, share: float) -> None:
    """A kernel and a sequence that would take minutes get 3 seconds, before a short case."""
    side = 500 * share**0.25
    entries = {
        "kernel": convolution(tensor(1, 1.4 * side, 1.4 * side, 1), tensor(1, side, side, 1), 1),
        "sequence": f"op: UNIDIRECTIONAL_SEQUENCE_RNN, inputs: {{x: {tensor(1, 2e6 * share, 1)}, "
        "w: &one {shape: [1, 1]}, r: *one, b: {shape: [1]}, s: *one}",
    }
    for name, entry in entries.items():
        for limit in (("--timeout", 3), ("--minutes", 0.05)):
            own, options = folder / f"{name}{limit[0]}", ("--device", "simulated", "--mode", "sync")
            cost = run(own, [entry, add(9)], *options, *limit, exit_code=3)
            print(f"  {name}, {limit[0]}: ends after {cost.seconds:.1f} s, {verdicts(own)}")


def chains(folder: Path, share: float) -> None:
    """`reduce` explains chains of up to 1,000 operations, on a driver that fails long models."""
    for length in (round(each * share) for each in (200, 500, 1000)):
        steps = (f"{{op: ADD, inputs: [t{n}, k], outputs: [t{n + 1}]}}" for n in range(length))
        keys = f"operations: [{', '.join(steps)}], outputs: [t{length}]"
        entry, own = f"inputs: {{t0: &x {tensor(4, 8)}, k: *x}}, {keys}", folder / str(length)
        options = "--device", "simulated:long_model_gives_zeros", "--mode", "sync", "--no-explain"
        running = run(own, [entry], *options, exit_code=1).cpu_seconds
        cost = cost_of([sys.executable, "-m", "conformance", "reduce", str(own / "out")])
        (reduced,) = own.glob("out/reduced/*.yaml")
        left = reduced.read_text(encoding="utf-8").count("op: ADD")
        times = f"{cost.cpu_seconds / running:.1f} times the run's"
        print(f"  {length:,} to {left} operations in {cost.cpu_seconds:.1f} s, {times}")


MEASURES = memory, litert, samples, evidence, explained, failures, stopping, chains, phone


def main() -> None:
    by_name = {each.__name__: each for each in MEASURES}
    for name in sys.argv[1:] or [each for each in by_name if each != "phone"]:
        for share in (0.1, 1):
            print(f"{name}, at {share:.0%} of the size", flush=True)
            with tempfile.TemporaryDirectory() as folder:
                by_name[name](Path(folder), share)


if __name__ == "__main__":
    main()
