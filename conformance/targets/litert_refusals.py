"""Reads from LiteRT's words whether a back end declined a model, or claimed it and then failed.

LiteRT's errors have no codes for this. The targets on the host and on a device share these rules.
"""

import re
from collections.abc import Iterator

from conformance.runtimes.base import Stage

_LACKS_KERNEL = re.compile("support|not implemented|requires float|failed to prepare", re.I)
_LACKS_TYPE = re.compile(r"\btype\b|->type|_type", re.I)
_DELEGATE_FAILED = re.compile(
    r"Failed to initialize kernel|\((?:\w*Delegate\w*|LITERT_\w+|ML_DRIFT\w*)\) failed to prepare"
)
_NPU_CHOICE = re.compile(r"selected (\d+) ops, from a total of (\d+) ops")
_NPU_FAILED = re.compile("Plugin errs|Failed to apply compiler plugins")
_ENTRY = re.compile(r"(?m)^(ERROR|WARNING): (.*(?:\n(?![A-Z]+: |[IWEF]\d{4} ).*){0,8})")
_TRACE = re.compile(r"(ERROR: )?\[\S+:\d+]|Exception from \S+:\d+:|└")


def is_kernels_failure(stage: Stage, words: str) -> bool:
    """Whether LiteRT's own kernels failed. Many check their types only when they execute."""
    return stage is Stage.EXECUTE and not _LACKS_KERNEL.search(words)


def lacks_version(words: str) -> bool:
    """Whether this LiteRT is too old for an operator, which it says before it asks any delegate."""
    return "Didn't find op for builtin opcode" in words


def had_claimed(words: str) -> bool:
    """Whether a delegate had claimed a model that didn't compile.

    LiteRT sets up a delegate's kernel, and calls an NPU's compiler, only for claimed nodes.
    """
    if choices := _NPU_CHOICE.findall(words):
        if any(chosen != total for chosen, total in choices):
            return False
        if _NPU_FAILED.search(words):
            return True
    return bool(_DELEGATE_FAILED.search(words))


def is_invalid(kernels_refusal: str) -> bool:
    """Whether LiteRT's own kernels refused a model as invalid, which no delegate is blamed for."""
    return not _LACKS_TYPE.search(kernels_refusal)


def reason(error: str, log: str) -> str:
    """Returns why LiteRT refused. An error that is empty or only a trace is sought in the log."""
    text = error
    if _DELEGATE_FAILED.search(log) and (cause := re.search(r"(?m)^E\d{4} .*?] (.+)", log)):
        text = cause[1]
    elif lacking := re.search(r"not supported by GPU delegate:\n(.+)", log):
        text = f"the GPU back end left it to the CPU: {lacking[1]}"
    elif not error or "ERROR: [" in error:
        text = next(iter(errors_in(log)), error)
    return " ".join(text.replace(".Node number", ". Node number").split())


def errors_in(log: str) -> list[str]:
    return [text for level, text in entries(log) if level == "ERROR"]


def entries(log: str) -> Iterator[tuple[str, str]]:
    """Yields the level and the text of each entry of a log, on one line and without its trace."""
    for level, lines in _ENTRY.findall(log):
        if text := " ".join(_TRACE.sub("", lines).split()):
            yield level, text
