"""Adding a mind to a folder's access control lists, and taking it out again. See acl(5).

setfacl works by name, which is unsafe for root where a mind can swap a file for a symlink, and
it cannot tell when a list has become needless. So the lists are edited here, by descriptor.
"""

import errno
import os
import stat
import struct
from collections.abc import Callable
from pathlib import Path

from yantrik.host.files import closing_descriptor

_ACCESS, _DEFAULT = "system.posix_acl_access", "system.posix_acl_default"
_HEADER, _ENTRY = struct.pack("<I", 2), struct.Struct("<HHI")
_NO_ID = 0xFFFFFFFF
_USER = 2
_OWNER, _GROUP, _MASK, _OTHER = ((tag, _NO_ID) for tag in (1, 4, 16, 32))
_PLAIN = {_OWNER, _GROUP, _OTHER}

Acl = dict[tuple[int, int], int]
"""Permission bits by tag and id, with the mask already applied."""


def share(project: Path, person: int, mind: int) -> None:
    """Give the mind the owner's rights to the person's files, and both rights to new ones."""

    def add(file: str, status: os.stat_result) -> None:
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
            return
        acl = _read(file, _ACCESS) or _from_mode(status.st_mode)
        # A file that names the person was made by another mind that is at work here.
        if status.st_uid != person and (_USER, person) not in acl:
            return
        _write(file, _ACCESS, acl | {(_USER, mind): acl[_OWNER]})
        if stat.S_ISDIR(status.st_mode):
            inherited = _read(file, _DEFAULT) or {key: acl[key] for key in _PLAIN}
            _write(file, _DEFAULT, inherited | {(_USER, person): 7, (_USER, mind): 7})

    _each_file(project, add)


def take_back(project: Path, person: int, group: int, mind: int) -> None:
    """Make the mind's files the person's, and leave no trace of it in any list."""

    def remove(file: str, status: os.stat_result) -> None:
        if status.st_uid == mind:
            os.chown(file, person, -1 if status.st_gid != mind else group)
        if stat.S_ISLNK(status.st_mode):
            return
        for kind in (_ACCESS, _DEFAULT):
            acl = _read(file, kind)
            if acl.pop((_USER, mind), None) is None:
                continue
            if acl.keys() - _PLAIN - {(_USER, person)}:
                _write(file, kind, acl)
            elif kind == _DEFAULT:
                os.removexattr(file, kind)
            else:  # the kernel turns this list into a plain mode
                _write(file, kind, {key: acl[key] for key in _PLAIN})

    _each_file(project, remove)


def _each_file(top: Path, visit: Callable[[str, os.stat_result], None]) -> None:
    """Visit every file under `top` by its descriptor, so that no symlink can redirect the visit."""

    def unless_harmless(error: OSError) -> None:
        # It has just been replaced, or is on another mount that cannot be shared.
        harmless = errno.ENOENT, errno.ENOTDIR, errno.EROFS, errno.ENOTSUP, errno.EPERM
        if error.errno not in harmless:
            raise error

    with closing_descriptor(_open_without_symlinks(top)) as root:
        visit(f"/proc/self/fd/{root}", os.fstat(root))
        for _, folders, files, parent in os.fwalk(dir_fd=root, onerror=unless_harmless):
            for name in folders + files:
                try:
                    _visit_one(name, parent, visit)
                except OSError as error:
                    unless_harmless(error)


def _visit_one(name: str, parent: int, visit: Callable[[str, os.stat_result], None]) -> None:
    with closing_descriptor(os.open(name, os.O_PATH | os.O_NOFOLLOW, dir_fd=parent)) as descriptor:
        visit(f"/proc/self/fd/{descriptor}", os.fstat(descriptor))


def _open_without_symlinks(folder: Path) -> int:
    descriptor = os.open("/", os.O_PATH)
    for name in folder.parts[1:]:
        with closing_descriptor(descriptor) as above:
            descriptor = os.open(name, os.O_PATH | os.O_NOFOLLOW | os.O_DIRECTORY, dir_fd=above)
    return descriptor


def _from_mode(mode: int) -> Acl:
    return {_OWNER: mode >> 6 & 7, _GROUP: mode >> 3 & 7, _OTHER: mode & 7}


def _read(file: str, kind: str) -> Acl:
    try:
        raw = os.getxattr(file, kind)
    except OSError as error:
        if error.errno == errno.ENODATA:
            return {}
        raise
    acl = {(tag, who): bits for tag, bits, who in _ENTRY.iter_unpack(raw[len(_HEADER) :])}
    mask = acl.pop(_MASK, 7)
    return {key: bits if key in (_OWNER, _OTHER) else bits & mask for key, bits in acl.items()}


def _write(file: str, kind: str, acl: Acl) -> None:
    if acl.keys() != _PLAIN:
        mask = 0
        for key in acl.keys() - {_OWNER, _OTHER}:
            mask |= acl[key]
        acl = acl | {_MASK: mask}
    entries = (_ENTRY.pack(tag, bits, who) for (tag, who), bits in sorted(acl.items()))
    os.setxattr(file, kind, _HEADER + b"".join(entries))
