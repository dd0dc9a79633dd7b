"""Confine this process, and then become the command that job.json in the current folder names.

The process keeps the person's uid, so file modes protect nothing. Landlock limits the files that it
can open, and seccomp its system calls. Neither needs root or a namespace. Standard library only.
"""

import ctypes
import errno
import json
import os
import signal
import socket
import struct
import sys
from pathlib import Path

JOB = "job.json"

_PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS = 1, 38
# See landlock(7). The calls have these numbers on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _MAKE_SOCK = 1, 2, 4, 8, 512
_COUNT_OF_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}  # by Landlock's version; later ones have 16
# See seccomp_rule_add(3).
_ALLOW, _REFUSE, _EQUALS, _MASKED_EQUALS = 0x7FFF0000, 0x50000 | errno.EPERM, 4, 7
# Without connect, it cannot call the person's services. Nor can it signal another process.
_CALLS = """
    accept accept4 bind getpeername getsockname getsockopt listen recvfrom recvmsg sendmsg sendto
    setsockopt shutdown
    access close close_range dup dup2 dup3 faccessat faccessat2 fadvise64 fcntl fstat fstatfs getcwd
    getdents64 lseek lstat newfstatat open openat pipe pipe2 pread64 read readlink readlinkat readv
    stat statfs statx write writev
    brk madvise membarrier mmap mprotect mremap munmap
    arch_prctl clone clone3 execve exit exit_group fork futex rseq set_robust_list set_tid_address
    vfork wait4
    clock_getres clock_gettime clock_nanosleep epoll_create1 epoll_ctl epoll_pwait epoll_wait
    eventfd2 gettimeofday nanosleep poll ppoll pselect6 restart_syscall select time
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack
    getcpu getegid geteuid getgid getpgrp getpid getppid getrandom getrusage gettid getuid
    sched_getaffinity sched_yield sysinfo uname
"""

_libc = ctypes.CDLL(None, use_errno=True)


class _Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


def obstacle() -> str | None:
    """Return what this machine lacks for the sandbox, if anything."""
    if _landlock_version() < 1:
        return "a kernel with Landlock turned on (Linux 5.13 or later)"
    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return "the library libseccomp (on Debian: libseccomp2)"
    return None


def main() -> None:
    job = json.loads(Path(JOB).read_text())
    seccomp = ctypes.CDLL("libseccomp.so.2")
    for option, value in ((_PR_SET_PDEATHSIG, signal.SIGKILL), (_PR_SET_NO_NEW_PRIVS, 1)):
        _checked(_libc.prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0))))
    _limit_files(job["readable"])
    _limit_calls(seccomp)
    os.execve(job["command"][0], job["command"], job["environment"])


def _limit_files(readable: list[str]) -> None:
    """It may read those paths, make a socket in this folder, and write nowhere."""
    every_right = (1 << _COUNT_OF_RIGHTS.get(_landlock_version(), 16)) - 1
    rules = _checked(_syscall(_CREATE_RULESET, struct.pack("Q", every_right), 8, 0))
    rights = {".": _READ_DIR | _MAKE_SOCK, os.devnull: _READ_FILE | _WRITE_FILE}
    for path in map(Path, readable):
        if path.exists():
            rights[str(path)] = _EXECUTE | _READ_FILE | (_READ_DIR if path.is_dir() else 0)
    for name, allowed in rights.items():
        rule = struct.pack("=Qi", allowed, os.open(name, os.O_PATH))
        _checked(_syscall(_ADD_RULE, rules, _PATH_BENEATH, rule, 0))
    _checked(_syscall(_RESTRICT_SELF, rules, 0))


def _limit_calls(seccomp: ctypes.CDLL) -> None:
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(_REFUSE))
    conditions: dict[str, list[_Comparison]] = {name: [] for name in _CALLS.split()}
    # A stream socket cannot send to an address without connect, as a datagram socket could.
    conditions["socket"] = [
        _Comparison(0, _EQUALS, socket.AF_UNIX, 0),
        _Comparison(1, _MASKED_EQUALS, 0xF, socket.SOCK_STREAM),
    ]
    conditions["prlimit64"] = [_Comparison(2, _EQUALS, 0, 0)]  # reading limits, not setting them
    for name, wanted in conditions.items():
        # A negative number is a call that this architecture does not have.
        if (call := seccomp.seccomp_syscall_resolve_name(name.encode())) >= 0:
            array = (_Comparison * len(wanted))(*wanted)
            _checked(seccomp.seccomp_rule_add_array(rules, _ALLOW, call, len(wanted), array))
    _checked(seccomp.seccomp_load(rules))


def _landlock_version() -> int:
    return _syscall(_CREATE_RULESET, 0, 0, _ASK_VERSION)


def _syscall(*arguments: int | bytes) -> int:
    return int(_libc.syscall(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments)))


def _checked(result: int) -> int:
    if result < 0:
        sys.exit(f"its sandbox could not be set up (error {ctypes.get_errno() or -result})")
    return result


if __name__ == "__main__":
    main()
