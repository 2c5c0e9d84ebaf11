"""Defines the errors that reach a user as one message, never as a traceback."""

NO_MEMORY = "this computer ran out of memory; free some, or try --jobs 1"


class ConformanceError(Exception):
    """This is the base of every error that this package raises on purpose."""

    exit_code = 2


class UsageError(ConformanceError):
    """The request itself is wrong, and nothing was run."""


class IncompleteError(ConformanceError):
    """The work could not be finished, through no fault of the request or of a driver."""

    exit_code = 3


class DeviceError(ConformanceError):
    """A phone can't be reached or used. The message says what to do about it."""

    exit_code = 3
