"""The one kind of error that is shown to a person instead of a traceback."""

from enum import IntEnum


class Exit(IntEnum):
    """Exit codes of every command."""

    OK = 0
    FAILED = 1
    USAGE = 2
    UNAVAILABLE = 3
    NOT_FOUND = 4
    DENIED = 5
    BAD_SETTING = 78  # EX_CONFIG: units do not restart on it


class YantrikError(Exception):
    """An expected failure. Its message names the cause and the fix."""

    exit_code = Exit.FAILED
