"""Reading memory-grants.json, with a line number for whatever is wrong in it."""

import errno
import hashlib
import json
import os
import re
import stat
from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from yantrik.errors import YantrikError
from yantrik.host.text import decode
from yantrik.host.validation import suggest
from yantrik.policy import rights
from yantrik.policy.rights import HOUSEHOLD, Rights

NAME = "memory-grants.json"
VERSION = 1
MAX_BYTES = 64 << 10

_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"(\s*:)?')
_TOP_KEYS = ("minds", "version", "$schema")
_SHAPE = '{"minds": {"NAME": {"FLAG": true}}}'


class DamageError(YantrikError):
    """The file cannot be trusted to say what the person means."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(_at(line, cause) if line else f"{NAME} {cause}")


class BlankError(DamageError):
    """The file is missing or empty. That counts as damage only once it has held something."""


@dataclass(frozen=True)
class Policy:
    minds: dict[str, Rights]
    warnings: list[str] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        """A hash that lets an approval cover exactly the rights that the person was shown."""
        spelled = json.dumps({n: r.as_json() for n, r in self.minds.items()}, sort_keys=True)
        return hashlib.sha256(spelled.encode()).hexdigest()


class _Pairs(list[tuple[str, Any]]):
    """A JSON object with its repeated keys. Each key starts with its line number."""


def read_text(path: Path) -> str:
    try:
        # Non-blocking, so that a FIFO under this name cannot hang the reader.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
        try:
            if not stat.S_ISREG(os.fstat(descriptor).st_mode):
                raise DamageError("is not an ordinary file. Replace it with one.")
            raw = os.read(descriptor, MAX_BYTES + 1)
        finally:
            os.close(descriptor)
    except FileNotFoundError:
        raise BlankError("is missing. Put it back, or run: yantrik grants edit") from None
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise DamageError("is a symlink. Replace it with the file itself.") from None
        raise DamageError(f"cannot be read: {error.strerror}.") from None
    if len(raw) > MAX_BYTES:
        raise DamageError("is larger than 64 KiB. Shorten it.")
    return decode(raw)


def parse(untrusted: str) -> Policy:
    text = untrusted.replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise BlankError("is empty. Put its text back, or run: yantrik grants edit")
    policy = Policy({})
    top = {key: (line, value) for line, key, value in _members(_load(text), 1, "The file")}
    for key, (line, value) in top.items():
        if key == "version" and value != VERSION:
            raise DamageError(f"This Yantrik reads version {VERSION}. Upgrade it.", line)
        if key not in _TOP_KEYS:
            policy.warnings.append(
                _at(line, f"Unknown key {key[:60]!r}. {suggest(key, _TOP_KEYS)}")
            )
    if "minds" not in top:
        raise DamageError(f'There is no "minds" key. The shape is {_SHAPE}.', 1)
    start, minds = top["minds"]
    for line, name, entry in _members(minds, start, '"minds"', rights.spell_name, "id"):
        if fault := rights.name_fault(name):
            policy.warnings.append(_at(line, f"The entry {name[:60]!r} is ignored. {fault}"))
        else:
            policy.minds[name] = _rights(name, entry, line, policy.warnings)
    return policy


def _load(text: str) -> Any:
    try:
        json.loads(text)
        return json.loads(_number_keys(text), object_pairs_hook=_Pairs)
    except json.JSONDecodeError as error:
        raise _syntax_damage(error) from None
    except (RecursionError, ValueError):
        raise DamageError(f"is nested too deeply, or has a huge number. Write {_SHAPE}.") from None


def _syntax_damage(error: json.JSONDecodeError) -> DamageError:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if re.match(r",\s*[]}]", before[-1:] + rest) or re.match(r",\s*[]}]", rest):
        line = error.lineno if rest.startswith(",") else before.count("\n") + 1
        return DamageError("Not valid JSON. Remove the comma after the last item.", line)
    if rest.startswith(("//", "/*", "#")):
        hint = "JSON has no comments. Remove this one"
    elif rest.startswith(("True", "False")):
        hint = "Write true and false in lower case"
    elif rest.startswith(tuple("'“”‘’")):
        hint = 'Use straight double quotes (")'
    elif not rest.strip():
        hint = "It ends too early. Close every { and ["
    else:
        hint = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return DamageError(f"Not valid JSON. {hint}.", error.lineno)


def _number_keys(text: str) -> str:
    """Put each key's line number in front of it: {"a": 1} becomes {"1 a": 1}.

    The json module gives no positions, so each key has to carry its own.
    """
    breaks = [found.start() for found in re.finditer("\n", text)]
    return _STRING.sub(
        lambda s: f'"{bisect(breaks, s.start()) + 1} {s[1]}"{s[2]}' if s[2] else s[0], text
    )


def _members(
    value: Any,
    start: int,
    what: str,
    spell: Callable[[str], str] = rights.spell_flag,
    noun: str = "key",
) -> Iterator[tuple[int, str, Any]]:
    """Yield each member of a JSON object as its line, normalized key and value."""
    if not isinstance(value, _Pairs):
        raise DamageError(f"{what} must be an object. The shape is {_SHAPE}.", start)
    seen: dict[str, int] = {}
    for numbered, member in value:
        number, _, written = numbered.partition(" ")
        line, key = int(number), spell(written)
        if key in seen:
            cause = f"Duplicate {noun} {key[:60]!r}, first on line {seen[key]}. Keep one."
            raise DamageError(cause, line)
        seen[key] = line
        yield line, key, member


def _rights(name: str, entry: Any, start: int, warnings: list[str]) -> Rights:
    flags, namespaces = set(), None
    for line, key, value in _members(entry, start, f"The entry {name!r}"):
        if key == "namespaces":
            namespaces = _namespaces(value, line, warnings)
        elif fault := rights.flag_fault(key, "namespaces"):
            warnings.append(_at(line, fault))
        elif not isinstance(value, bool):
            raise DamageError(f"{key} must be true or false, without quotes.", line)
        elif value:
            flags.add(key)
    return Rights(frozenset(flags), namespaces)


def _namespaces(value: Any, line: int, warnings: list[str]) -> tuple[str, ...]:
    if type(value) is not list or not all(map(_is_name, value)):
        raise DamageError('"namespaces" must be a list of names, such as ["work"].', line)
    names = {rights.spell_namespace(name): " ".join(name.split()) for name in value}
    if HOUSEHOLD in names:
        warnings.append(_at(line, 'Only "household": true opens the household namespace.'))
    if "*" in names:
        warnings.append(_at(line, '"*" is no wildcard. For all, leave "namespaces" out.'))
    return tuple(written for name, written in names.items() if name != HOUSEHOLD)


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "".join(value.split()).isprintable()


def _at(line: int, message: str) -> str:
    return f"{NAME}, line {line}: {message}"
