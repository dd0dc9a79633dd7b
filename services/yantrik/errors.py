"""The one kind of error that is shown to a person instead of a traceback."""

import errno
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


_REMEDIES = {
    errno.EACCES: "Check the owner and mode of it and of its folder.",
    errno.EDQUOT: "Free some space, or raise the quota.",
    errno.EISDIR: "Name a file, or move the folder aside.",
    errno.ENOENT: "Check the path, and that its folder exists.",
    errno.ENOSPC: "Free some space.",
    errno.ENOTDIR: "Check the path: a part of it is a file.",
    errno.EROFS: "Choose a writable place, or remount the disk.",
}


def cause_and_fix(error: OSError) -> str:
    """The system's words for a fault, and what usually mends it."""
    return f"{error.strerror or error}. {_REMEDIES.get(error.errno or 0, 'Run: yantrik doctor')}"


def cannot(doing: str, error: OSError) -> YantrikError:
    return YantrikError(f"Cannot {doing}: {cause_and_fix(error)}")
