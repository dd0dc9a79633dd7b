"""The record of what connecting did, where the changed files themselves cannot show it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from yantrik.connect.saved_files import make_private, own_folder
from yantrik.errors import YantrikError
from yantrik.host.files import read_edited, write_whole
from yantrik.policy.editor import locked


class Touched(BaseModel):
    role: str = ""  # which of its tool's files it is
    created: bool = False
    folders: list[Path] = []  # made for it, innermost first
    blank: str | None = None  # its text, if that was only white space
    memo: dict[str, str] = {}


class Ledger(BaseModel):
    made_mind: bool = False
    files: dict[Path, Touched] = {}
    repositories: dict[Path, list[Path]] = {}  # each git folder's hooks


def read(name: str) -> Ledger:
    try:
        return Ledger.model_validate_json(read_edited(_file(name)) or "{}")
    except ValidationError:
        raise YantrikError(f"{_file(name)} is damaged. Delete it, and run this again.") from None


def made_folders() -> set[Path]:
    """Return the folders that were made for any connected tool."""
    folders = set[Path]()
    for file in own_folder().glob("*.json"):
        with suppress(YantrikError):  # its own tool reports a damaged one
            folders.update(*(touched.folders for touched in read(file.stem).files.values()))
    return folders


@contextmanager
def changing(name: str) -> Iterator[Ledger]:
    """Lock, yield and save the ledger. It is saved after a failure too, for the steps that ran."""
    make_private(own_folder())
    with locked(_file(name)):
        ledger = read(name)
        before = ledger.model_copy(deep=True)
        try:
            yield ledger
        finally:
            if ledger == Ledger():
                _file(name).unlink(missing_ok=True)
            elif ledger != before:
                write_whole(_file(name), ledger.model_dump_json(indent=2).encode())


def _file(name: str) -> Path:
    return own_folder() / f"{name}.json"
