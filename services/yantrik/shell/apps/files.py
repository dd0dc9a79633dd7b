"""Files and folders in the home. Deletes go to the trash."""

import os
import re
import stat
from contextlib import suppress
from pathlib import Path

from yantrik.shell.apps.support import documents, places
from yantrik.shell.apps.support.bounds import Bounds, PathText, spelled_out
from yantrik.shell.kit import Arguments, Call, Field, Grade, Json, NotFound, Refusal, action
from yantrik.shell.paging import Offset, list_page, text_page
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
        if places.status(path := Bounds(call).follow(self.path)):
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
        target = spelled_out(call, self.target)
        if places.is_folder(bounds.follow(self.target)) or self.target.endswith("/"):
            target /= source.name
        if places.status(target := bounds.entry(str(target))):
            raise Refusal(f"{target} exists. Delete it first, or choose another name.")
        if not places.is_folder(target.parent):
            raise NotFound(f"There is no folder {target.parent}. Make it with make_folder.")
        if target.is_relative_to(source):
            raise Refusal(f"{source} cannot move into itself. Choose a target outside it.")
        return source, target


def state(call: Call) -> Json:
    entries = [e for e in _entries(call, "~") if not e["name"].startswith(".")]
    names = [entry["name"] + "/" * (entry["kind"] == "folder") for entry in entries]
    return {"home": str(call.home), "count": len(names), "entries": names[:_SHOWN_IN_STATE]}


@action(Grade.SAFE)
def list_folder(call: Call, args: Listing) -> Json:
    """What a folder holds, folders first."""
    page = list_page(call, "entries", _entries(call, args.path), args.offset)
    return {"path": str(Bounds(call).follow(args.path)), **page}


@action(Grade.SAFE)
def read_file(call: Call, args: Reading) -> Json:
    """A text file's content."""
    path = Bounds(call).follow(args.path)
    text = documents.read_text(path)
    if _EXPORT.match(text) and not call.caller.is_person:  # it would go around the grants
        raise Denied(f"{args.path!r} is closed to minds: it is an export of memory. Use recall.")
    return {"path": str(path), **text_page(call, text, args.offset)}


@action(Grade.STANDARD)
def make_folder(call: Call, args: OnePath) -> Json:
    """Make a folder, and any that are missing above it."""
    path = Bounds(call).follow(args.path)
    if (existed := places.status(path)) and not places.is_folder(path):
        raise Refusal(f"{path} exists and is not a folder. Choose another name.")
    documents.make_folder(path)
    return {"path": str(path), "outcome": "exists" if existed else "created"}


@action(Grade.SENSITIVE)
def write_file(call: Call, args: Writing) -> Json:
    """Make a text file, or replace all that it holds."""
    path = Bounds(call).follow(args.path)
    outcome = "replaced" if places.status(path) else "created"
    documents.write_text(path, args.text)
    return {"path": str(path), "outcome": outcome}


@action(Grade.SENSITIVE)
def move(call: Call, args: Moving) -> Json:
    """Move or rename a file or folder. It never replaces anything."""
    source, target = args.ends(call)
    documents.move(source, target, may_copy=call.caller.is_person)
    return {"source": str(source), "target": str(target), "outcome": "moved"}


@action(Grade.SENSITIVE)
def delete(call: Call, args: Deleting) -> Json:
    """Move a file or folder to the trash."""
    path = _removable(call, args.path)
    documents.trash(path)
    return {"path": str(path), "outcome": "trashed"}


def _removable(call: Call, given: str) -> Path:
    path = Bounds(call).entry(given)
    if not places.status(path):
        raise NotFound(f"{path} does not exist. List its folder to see what does.")
    if documents.resolved(call.home).is_relative_to(path):
        raise Refusal(f"That would take the whole home away. Name something in {call.home}.")
    return path


def _entries(call: Call, given: str) -> list[Json]:
    """Without those that are closed to the caller."""
    bounds, found = Bounds(call), []
    if not places.status(folder := bounds.follow(given)):
        raise NotFound(f"{folder} does not exist. List the folder above it to see what does.")
    if not places.is_folder(folder):
        raise Refusal(f"{folder} is not a folder. Read a file with read_file.")
    with places.opened(folder) as descriptor, os.scandir(descriptor) as entries:
        for entry in entries:
            with suppress(OSError):  # gone or changed since it was listed
                path = folder / entry.name
                if not bounds.bar(path, documents.resolved(path) if entry.is_symlink() else path):
                    found.append(_described(entry.name, entry.stat(follow_symlinks=False)))
    return sorted(found, key=lambda e: (e["kind"] != "folder", e["name"].casefold(), e["name"]))


def _described(name: str, status: os.stat_result) -> Json:
    kind = _KINDS.get(stat.S_IFMT(status.st_mode), "special")
    size = status.st_size if kind == "file" else None
    return {"name": name, "kind": kind, "bytes": size, "modified": documents.modified(status)}
