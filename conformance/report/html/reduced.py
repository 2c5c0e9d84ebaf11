"""A finding's case, as `fuzz`, `check` or `reduce` left it reduced in the run folder."""

from pathlib import Path

from conformance.results.records import REDUCED_FOLDER

MOST_CHARACTERS = 20_000


def reduced_case(run_folder: Path, stem: str) -> dict[str, object] | None:
    """`stem` names the failure's folder. The paths that it gives are below the run's."""
    yaml, program = (f"{REDUCED_FOLDER}/{stem}{suffix}" for suffix in (".yaml", ".c"))
    try:
        with (run_folder / yaml).open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MOST_CHARACTERS + 1)
    except OSError:
        return None
    return {
        "text": text[:MOST_CHARACTERS],
        "is_cut": len(text) > MOST_CHARACTERS,
        "yaml": yaml,
        "program": program if (run_folder / program).is_file() else None,
    }
