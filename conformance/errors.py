"""The failures that reach a user as one message, never as a traceback."""


class ConformanceError(Exception):
    """The base of every error that this package raises on purpose."""

    exit_code = 2


class UsageError(ConformanceError):
    """The request itself is wrong, and nothing was run."""


class DeviceError(ConformanceError):
    """A phone can't be reached or used. The message says what to do about it."""

    exit_code = 3
