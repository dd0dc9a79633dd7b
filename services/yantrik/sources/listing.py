"""Listing a source's files as they are now, and telling a deleted file from one out of reach."""

import os
import re
import zipfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from yantrik.contracts.memory.sources import KnownFile
from yantrik.errors import YantrikError, cause_and_fix
from yantrik.hooks.events import is_opted_out
from yantrik.host.mounts import read_mounts
from yantrik.host.projects import folders_above
from yantrik.readers import conversations, documents, folders
from yantrik.redaction.key_files import is_credentials_name

MAX_UNPACKED_BYTES = 8 << 30

_EXPORTED_CHATS = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")
_TRANSCRIPT_SUFFIXES = (".jsonl.zst", ".db")
_INNER_ZIP = "A zip within a source is not read. Unpack it, or add it as a source of its own."


class Away(YantrikError):
    """The whole source cannot be reached, as when its disk is not mounted. Its passages stay."""


class Entry(NamedTuple):
    stamp: str
    size: int = 0
    problem: str | None = None  # why it is left out unread


@dataclass
class Listing:
    root: Path
    files: dict[str, Entry] = field(default_factory=dict)  # by path within the root
    out_of_reach: list[str] = field(default_factory=list)  # paths that could not be looked at
    is_zip: bool = False

    def disk_of(self, path: str) -> str:
        """Return "INODE MOUNT": the root's inode, and the mount point that the file lies on."""
        whole = self.root if self.is_zip else self.root / path
        mount = next(filter(self._mounts.__contains__, folders_above(str(whole))))
        return f"{self._inode} {mount}"

    def is_gone(self, path: str, known: KnownFile) -> bool:
        """Return whether the passages of a file that is not listed are to be removed."""
        if known["folder"] and is_opted_out(known["folder"]):
            return True
        if known["format"] not in ("", "plain") and not self._is_switched_off(path):
            return False  # agents delete their transcripts after some weeks
        if any(f"{path}/".startswith(f"{folder}/") for folder in self.out_of_reach):
            return False
        inode, _, mount = known["disk"].partition(" ")
        if path and not self.is_zip and not self.root.exists():
            raise Away(_is_away(self.root))
        is_bare_mount_point = inode != self._inode and self._is_empty_folder()
        return not is_bare_mount_point and (not mount or mount in self._mounts)

    def _is_switched_off(self, path: str) -> bool:
        """Return whether the file is there, and so is unlisted on purpose."""
        return not self.is_zip and os.path.lexists(self.root / path)

    def _is_empty_folder(self) -> bool:
        return self.root.is_dir() and not any(self.root.iterdir())

    @cached_property
    def _mounts(self) -> set[str]:
        return {"/", *(str(mount.point) for mount in read_mounts())}

    @cached_property
    def _inode(self) -> str:
        return str(self.root.stat().st_ino if self.root.is_dir() else 0)


def look(root: Path, agent: str | None, *, skip: tuple[Path, ...] = ()) -> Listing:
    """List the source at `root`, without the folders in `skip`."""
    listing = Listing(root)
    try:
        if agent:
            _add_transcripts(listing, agent)
        elif root.is_dir():
            _add_folder(listing, skip)
        elif root.is_file():
            _add_file(listing)
        elif root.suffix.lower() == ".zip" or not root.parent.is_dir():
            raise Away(_is_away(root))
    except OSError as error:
        raise Away(f"Cannot read {root}: {cause_and_fix(error)}") from error
    return listing


def _is_away(root: Path) -> str:
    return (
        f"{root} is not there. Its passages stay, in case its disk comes back. "
        f"To remove them: yantrik source remove {root}"
    )


def _add_folder(listing: Listing, skip: tuple[Path, ...]) -> None:
    own = tuple(f"{p.relative_to(listing.root)}/" for p in skip if p.is_relative_to(listing.root))
    for found in folders.walk(listing.root):
        if found.path.startswith(own):
            continue
        if isinstance(found, folders.Found):
            _add_by_name(listing, found.path, Entry(found.stamp, found.size))
        elif found.why == "unreadable folder" and found.path == ".":
            raise Away(f"{listing.root}: {found.message}")
        else:
            listing.out_of_reach += [found.path] if found.why.startswith("unreadable") else []
            listing.files[found.path.removeprefix(".")] = Entry(found.why, problem=found.message)


def _add_by_name(listing: Listing, path: str, entry: Entry) -> None:
    if path.lower().endswith(".zip"):
        listing.files[path] = Entry("zip", problem=_INNER_ZIP)
    elif documents.is_document(path) or path.endswith(_TRANSCRIPT_SUFFIXES):
        listing.files[path] = entry


def _add_file(listing: Listing) -> None:
    root = listing.root
    if is_opted_out(str(root.parent)):
        listing.files[""] = Entry("opted out", problem=folders.OPTED_OUT)
    elif is_credentials_name(str(root)):
        listing.files[""] = Entry("credentials", problem=folders.CREDENTIALS_NAME)
    elif root.suffix.lower() == ".zip":
        _add_members(listing)
    else:
        listing.files[""] = _entry_of(root)


def _add_transcripts(listing: Listing, agent: str) -> None:
    for path in conversations.transcripts_in(agent, listing.root):
        within = "" if path == listing.root else str(path.relative_to(listing.root))
        listing.files[within] = _entry_of(path)


def _entry_of(path: Path) -> Entry:
    """A database changes in its write-ahead log first, so that counts too."""
    found = [one.stat() for one in (path, Path(f"{path}-wal")) if one.exists()]
    stamp = " ".join(map(folders.stamp_of, found))
    return Entry(stamp, sum(status.st_size for status in found))


def _add_members(listing: Listing) -> None:
    """Of a chat export take only the chats: its other files repeat them, or name the account."""
    listing.is_zip = True
    try:
        with zipfile.ZipFile(listing.root) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise Away(f"{listing.root} is no whole zip. Download or copy it again.") from None
    if len(members) > folders.MAX_FILES:
        raise YantrikError(f"{listing.root} holds over {folders.MAX_FILES:,} files. Unpack a part.")
    for member in [m for m in members if _EXPORTED_CHATS.fullmatch(m.filename)] or members:
        name = member.filename
        if is_credentials_name(name):
            listing.files[name] = Entry("credentials", problem=folders.CREDENTIALS_NAME)
        elif not any(part.startswith((".", "__MACOSX")) for part in name.split("/")):
            _add_by_name(listing, name, Entry(f"{member.file_size}:{member.CRC}", member.file_size))
    if sum(entry.size for entry in listing.files.values()) > MAX_UNPACKED_BYTES:
        raise YantrikError(
            f"{listing.root} would unpack to over 8 GiB. Unpack a part, and add that."
        )
