"""The record of which project is lent to which mind, so that each comes back.

A loan is a file that stays locked while the mind runs. An unlocked file means that the run has
ended, perhaps by a power cut, and that the project is due to be taken back.
"""

import errno
import fcntl
import json
import pwd
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from yantrik.errors import YantrikError
from yantrik.host.files import sole_use, write_whole
from yantrik.privileged.confinement import acl


class Loan(NamedTuple):
    project: str
    person: int
    group: int
    mind: int
    version: int = 1

    def overlaps(self, other: Self) -> bool:
        ours, theirs = Path(self.project), Path(other.project)
        nested = ours.is_relative_to(theirs) or theirs.is_relative_to(ours)
        return nested and self.mind == other.mind


class Ledger:
    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self._folder = folder
        self._warn = warn

    @contextmanager
    def lend(self, project: Path, person: int, mind: int) -> Iterator[None]:
        loan = Loan(str(project), person, pwd.getpwuid(person).pw_gid, mind)
        record = self._folder / f"{secrets.token_hex(8)}.json"
        try:
            with ExitStack() as held:
                with sole_use(self._folder, 0o700):
                    self._settle()
                    write_whole(record, json.dumps(loan._asdict()).encode())
                    fcntl.flock(held.enter_context(record.open()), fcntl.LOCK_EX)
                    _share(loan)
                yield
        finally:
            with sole_use(self._folder, 0o700):
                self._settle()

    def _settle(self) -> None:
        """Take back each due loan, unless the same mind is still at work in that folder."""
        loans = {file: Loan(**json.loads(file.read_text())) for file in self._folder.glob("*.json")}
        running = [loan for file, loan in loans.items() if _is_locked(file)]
        for file, loan in loans.items():
            if not any(loan.overlaps(other) for other in running):
                self._take_back(loan)
                file.unlink()

    def _take_back(self, loan: Loan) -> None:
        try:
            acl.take_back(Path(loan.project), loan.person, loan.group, loan.mind)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.EROFS):  # where nothing was lent
                self._warn(
                    f"Some files of {loan.project} may still belong to uid {loan.mind}: "
                    f"{error.strerror}. To take them back, run 'sudo chown -R $USER:' on it."
                )


def _share(loan: Loan) -> None:
    try:
        acl.share(Path(loan.project), loan.person, loan.mind)
    except OSError as error:
        raise YantrikError(
            f"Cannot share {loan.project} with the mind: {error.strerror}. A project must be on "
            "a writable file system that has ACLs, such as ext4, Btrfs, XFS or tmpfs."
        ) from None


def _is_locked(file: Path) -> bool:
    with file.open() as opened:
        try:
            fcntl.flock(opened, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False
