"""Changing one mind's entry in the grants file, and keeping all else that it says."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from yantrik.errors import YantrikError
from yantrik.host.files import sole_use, write_json_even_if_full
from yantrik.policy import reader
from yantrik.policy.rights import AT_FIRST, Rights, spell_flag, spell_name

_SCHEMA = Path("/usr/share/yantrik/memory-grants.schema.json")

Entry = dict[str, Any]


def entry_of(rights: Rights) -> Entry:
    given = rights.as_json()
    limit = {} if given["namespaces"] is None else {"namespaces": given["namespaces"]}
    return dict.fromkeys(given["grants"], True) | limit


def fresh_text(minds: Mapping[str, Rights]) -> str:
    schema = {"$schema": str(_SCHEMA)} if _SCHEMA.exists() else {}
    return _dump(schema | {"minds": {name: entry_of(rights) for name, rights in minds.items()}})


def with_entry(text: str, name: str, added: Entry | None) -> str:
    """Return the file's text with these keys set in a mind's entry.

    A key whose value is None is removed. If `added` is None, the whole entry is removed.
    """
    reader.parse(text)
    document = json.loads(text)
    minds = next(value for key, value in document.items() if spell_flag(key) == "minds")
    key = next((key for key in minds if spell_name(key) == name), name)
    if added is None:
        minds.pop(key, None)
    else:
        kept = {k: v for k, v in minds.get(key, {}).items() if spell_flag(k) not in added}
        minds[key] = kept | {k: v for k, v in added.items() if v is not None}
    return _dump(document)


def set_entry(path: Path, name: str, entry: Entry | None) -> tuple[str, str]:
    """Edit the file as `with_entry` does, and return its text before and after."""
    with locked(path):
        before = reader.read_text(path) if path.exists() else ""
        before = before if before.strip() else fresh_text(AT_FIRST)
        reader.parse(after := with_entry(before, name, entry))
        save(path, after)
    return before, after


@contextmanager
def entry_for(path: Path, name: str, rights: Rights) -> Iterator[None]:
    """Write the entry of a mind that is about to be added, and take it back if that fails."""
    before, after = set_entry(path, name, entry_of(rights))
    try:
        yield
    except (YantrikError, KeyboardInterrupt):
        with locked(path):
            if reader.read_text(path) == after:
                save(path, before)
        raise


def is_added(shown: Mapping[str, Any], name: str) -> bool:
    """Return whether the mind has a token. `shown` is the result of show_grants."""
    return any(known["name"] == name and known["has_token"] for known in shown["minds"])


def save(path: Path, text: str) -> None:
    content = text.encode(errors="backslashreplace")  # which is JSON's own escape
    if len(content) > reader.MAX_BYTES:
        raise YantrikError(f"{path} would be larger than 64 KiB. Remove some minds first.")
    if path.is_symlink():
        path.unlink()
    write_json_even_if_full(path, content)
    if os.getuid() == 0:  # under sudo, the file is still the person's to edit
        folder = path.parent.stat()
        os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)


def locked(path: Path) -> AbstractContextManager[None]:
    """Lock the file's folder, so that two commands do not lose each other's edits."""
    return sole_use(path.parent)


def _dump(document: dict[str, Any]) -> str:
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"
