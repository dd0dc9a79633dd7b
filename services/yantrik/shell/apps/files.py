"""Files and folders in the home. Deletes go to the trash."""

import os
import re
import stat
from contextlib import suppress
from pathlib import Path

from typing_extensions import TypedDict

from yantrik.shell.apps.support import documents, safe_paths
from yantrik.shell.apps.support.bounds import Bounds, PathText, absolute
from yantrik.shell.kit import Arguments, Call, Field, Grade, Json, NotFound, Refusal, action
from yantrik.shell.paging import ListPage, Offset, TextPage, paged, text_page
from yantrik.surface.wire import Denied

_SHOWN_IN_STATE = 30
_EXPORT = re.compile(r'\s*\{\s*"record":\s*"(?:header|memory)"')
_KINDS = {stat.S_IFDIR: "folder", stat.S_IFREG: "file", stat.S_IFLNK: "link"}


class OnePath(Arguments):
    path: PathText

    def vet(self, call: Call) -> None:
        Bounds(call).follow(self.path)


class Reading(OnePath):
    offset: Offset = 0


class Listing(Reading):
    path: PathText = "~"


class Writing(OnePath):
    text: str = Field(max_length=1_000_000, description="The file's whole content")

    def vet(self, call: Call) -> None:
        if safe_paths.status(path := Bounds(call).follow(self.path)):
            documents.require_file(path)
            documents.refuse_cleaned_copy(call, path, self.text)


class Deleting(OnePath):
    def vet(self, call: Call) -> None:
        _removable(call, self.path)


class Moving(Arguments):
    source: PathText
    target: PathText = Field(description="The new path, or an existing folder to move it into")

    def vet(self, call: Call) -> None:
        self.ends(call)

    def ends(self, call: Call) -> tuple[Path, Path]:
        source, bounds = _removable(call, self.source), Bounds(call)
        target = absolute(call, self.target)
        if safe_paths.is_folder(bounds.follow(self.target)) or self.target.endswith("/"):
            target /= source.name
        if safe_paths.status(target := bounds.entry(str(target))):
            raise Refusal(f"{target} exists. Delete it first, or choose another name.")
        if not safe_paths.is_folder(target.parent):
            raise NotFound(f"There is no folder {target.parent}. Make it with make_folder.")
        if target.is_relative_to(source):
            raise Refusal(f"{source} cannot move into itself. Choose a target outside it.")
        return source, target


class Entry(TypedDict):
    name: str
    kind: str
    """folder, file, link or special."""
    bytes: int | None
    modified: str


class FolderPage(ListPage):
    path: str
    entries: list[Entry]


class FilePage(TextPage):
    path: str


class Changed(TypedDict):
    path: str
    outcome: str


class Moved(TypedDict):
    source: str
    target: str
    outcome: str


def state(call: Call) -> Json:
    entries = [e for e in _entries(call, "~") if not e["name"].startswith(".")]
    names = [f"{e['name']}/" if e["kind"] == "folder" else e["name"] for e in entries]
    return {"home": str(call.home), "count": len(names), "entries": names[:_SHOWN_IN_STATE]}


@action(Grade.SAFE)
def list_folder(call: Call, args: Listing) -> FolderPage:
    """List what a folder holds, folders first."""
    entries, page = paged(call, _entries(call, args.path), args.offset)
    return {"path": str(Bounds(call).follow(args.path)), "entries": entries, **page}


@action(Grade.SAFE)
def read_file(call: Call, args: Reading) -> FilePage:
    """Read a text file."""
    path = Bounds(call).follow(args.path)
    text = documents.read_text(path)
    if _EXPORT.match(text) and not call.caller.is_person:  # that would bypass the grants
        raise Denied(f"{args.path!r} is closed to minds: it is an export of memory. Use recall.")
    return {"path": str(path), **text_page(call, text, args.offset)}


@action(Grade.STANDARD)
def make_folder(call: Call, args: OnePath) -> Changed:
    """Make a folder, and any that are missing above it."""
    path = Bounds(call).follow(args.path)
    if (existed := safe_paths.status(path)) and not safe_paths.is_folder(path):
        raise Refusal(f"{path} exists and is not a folder. Choose another name.")
    documents.make_folder(path)
    return {"path": str(path), "outcome": "exists" if existed else "created"}


@action(Grade.SENSITIVE)
def write_file(call: Call, args: Writing) -> Changed:
    """Make a text file, or replace all that it holds."""
    path = Bounds(call).follow(args.path)
    outcome = "replaced" if safe_paths.status(path) else "created"
    documents.write_text(path, args.text)
    return {"path": str(path), "outcome": outcome}


@action(Grade.SENSITIVE)
def move(call: Call, args: Moving) -> Moved:
    """Move or rename a file or folder. It never replaces anything."""
    source, target = args.ends(call)
    documents.move(source, target, may_copy=call.caller.is_person)
    return {"source": str(source), "target": str(target), "outcome": "moved"}


@action(Grade.SENSITIVE)
def delete(call: Call, args: Deleting) -> Changed:
    """Move a file or folder to the trash."""
    path = _removable(call, args.path)
    documents.trash(path)
    return {"path": str(path), "outcome": "trashed"}


def _removable(call: Call, given: str) -> Path:
    path = Bounds(call).entry(given)
    if not safe_paths.status(path):
        raise NotFound(f"{path} does not exist. List its folder to see what does.")
    if documents.resolved(call.home).is_relative_to(path):
        raise Refusal(f"That would take the whole home away. Name something in {call.home}.")
    return path


def _entries(call: Call, given: str) -> list[Entry]:
    """List a folder, without the entries that are closed to the caller."""
    bounds, found = Bounds(call), []
    if not safe_paths.status(folder := bounds.follow(given)):
        raise NotFound(f"{folder} does not exist. List the folder above it to see what does.")
    if not safe_paths.is_folder(folder):
        raise Refusal(f"{folder} is not a folder. Read a file with read_file.")
    with safe_paths.opened(folder) as descriptor, os.scandir(descriptor) as entries:
        for entry in entries:
            with suppress(OSError):  # gone or changed since it was listed
                path = folder / entry.name
                if not bounds.why_closed(
                    path, documents.resolved(path) if entry.is_symlink() else path
                ):
                    found.append(_described(entry.name, entry.stat(follow_symlinks=False)))
    return sorted(found, key=lambda e: (e["kind"] != "folder", e["name"].casefold(), e["name"]))


def _described(name: str, status: os.stat_result) -> Entry:
    kind = _KINDS.get(stat.S_IFMT(status.st_mode), "special")
    size = status.st_size if kind == "file" else None
    return {"name": name, "kind": kind, "bytes": size, "modified": documents.modified(status)}
