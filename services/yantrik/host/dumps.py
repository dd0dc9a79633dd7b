"""Keeping a process's memory out of core dumps, and from debuggers of the same account."""

import ctypes
import os
import resource

from yantrik.errors import YantrikError

_PR_SET_DUMPABLE = 4


def forbid() -> tuple[int, int]:
    """Turn off core dumps. Return the earlier size limits, to restore before an exec."""
    earlier = resource.getrlimit(resource.RLIMIT_CORE)
    resource.setrlimit(resource.RLIMIT_CORE, (0, earlier[1]))
    # The limit alone does not stop a dump that is piped to a handler.
    if ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_DUMPABLE, *[ctypes.c_ulong(0)] * 4):
        raise YantrikError(f"Cannot turn off core dumps: {os.strerror(ctypes.get_errno())}.")
    return earlier
