"""Defines the ways in which a call to the test runtime goes wrong."""

RESULT_CODES = {
    "OUT_OF_MEMORY": 1,
    "UNEXPECTED_NULL": 3,
    "BAD_DATA": 4,
    "OP_FAILED": 5,
    "BAD_STATE": 6,
    "UNMAPPABLE": 7,
    "OUTPUT_INSUFFICIENT_SIZE": 8,
    "UNAVAILABLE_DEVICE": 9,
    "MISSED_DEADLINE_TRANSIENT": 10,
    "MISSED_DEADLINE_PERSISTENT": 11,
    "RESOURCE_EXHAUSTED_TRANSIENT": 12,
    "RESOURCE_EXHAUSTED_PERSISTENT": 13,
    "DEAD_OBJECT": 14,
}


class RefusalError(Exception):
    """NNAPI returns a result code for this."""

    def __init__(self, code, reason):
        super().__init__(reason)
        self.code = RESULT_CODES[code]


class MisuseError(Exception):
    """NNAPI's behaviour is undefined for this. Here the caller aborts, so that a test fails."""


class HangError(Exception):
    """The call never returns."""


def require(condition, reason, code="BAD_DATA"):
    if not condition:
        raise RefusalError(code, reason)


def demand(condition, reason):
    if not condition:
        raise MisuseError(reason)
