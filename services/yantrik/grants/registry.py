"""What the arbiter stores: the approved rights, token hashes and sandbox uids."""

import hashlib
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from yantrik.errors import YantrikError, cannot
from yantrik.host import repairs
from yantrik.host.files import spare_of, write_json_even_if_full
from yantrik.policy.rights import AT_FIRST, Rights

# systemd assigns no uids from 60706 to 61183.
FIRST_SANDBOX_UID, LAST_SANDBOX_UID = 60800, 61183


class Mind(BaseModel):
    token_hash: str
    added_at: float
    uid: int | None = None  # given at its first sandboxed run
    runs: dict[str, str] = Field(default_factory=dict)  # a run's token hash, and its boot's id
    approved: bool = True  # False for a token from a backup, until the person approves it


class Registry(BaseModel):
    format: Literal[1] = 1
    file_has_existed: bool = False
    approved: dict[str, Rights] = Field(default_factory=AT_FIRST.copy)
    minds: dict[str, Mind] = Field(default_factory=dict)
    next_uid: int = FIRST_SANDBOX_UID  # never reused: files of the old owner may remain


def load(path: Path) -> Registry:
    """Read the registry. A missing or damaged file is mended from its spare, or begun afresh."""
    found, spare = _read(path), _read(spare_of(path))
    if found is None and spare is None and not path.exists():
        return Registry()
    if found is None and spare:
        repairs.note(
            path.parent, f"{path} was missing or damaged. Its spare copy mended it.", lost=False
        )
    elif found is None:
        repairs.note(
            path.parent,
            f"{path} was damaged, and is kept as {repairs.set_aside(path)}. No mind has a token "
            "or a grant. Add them again, or run: yantrik restore FILE --only minds",
            lost=True,
        )
    registry = found or spare or Registry(approved={})
    if found is None or found != spare:
        with suppress(YantrikError):  # on a full disk it is mended again at the next start
            save(path, registry)
    return registry


def save(path: Path, registry: Registry) -> None:
    """Write the spare first, so that it never keeps what was taken out of the file."""
    content = registry.model_dump_json().encode() + b"\n"
    try:
        try:
            spare_of(path).parent.mkdir(exist_ok=True)
            write_json_even_if_full(spare_of(path), content)
        except (OSError, YantrikError):
            spare_of(path).unlink(missing_ok=True)
        write_json_even_if_full(path, content)
    except OSError as error:
        raise cannot(f"write {path}", error) from error


def _read(path: Path) -> Registry | None:
    try:
        return Registry.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError as error:
        if any(finding["loc"] == ("format",) for finding in error.errors()):
            raise YantrikError(f"{path} comes from a newer Yantrik. Upgrade to open it.") from None
        return None


def new_token() -> str:
    """Return a random token. Its prefix lets the redactor find it if an agent repeats it."""
    return f"ymt_{secrets.token_hex(24)}"


def hash_token(token: str) -> str:
    """A plain hash is enough, since 192 random bits cannot be guessed."""
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()


def boot_id() -> str:
    return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
