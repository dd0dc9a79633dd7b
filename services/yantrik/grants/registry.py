"""What the arbiter keeps: the approved baseline, token hashes and sandbox uids."""

import hashlib
import secrets
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from yantrik.errors import YantrikError, cannot
from yantrik.host.files import write_whole
from yantrik.policy.rights import AT_FIRST, Rights

# systemd assigns no uids from 60706 to 61183.
FIRST_SANDBOX_UID, LAST_SANDBOX_UID = 60800, 61183


class Mind(BaseModel):
    token_hash: str
    added_at: float
    uid: int | None = None  # given at its first sandboxed run
    runs: dict[str, str] = Field(default_factory=dict)  # a run's token hash, and its boot's id


class Registry(BaseModel):
    format: Literal[1] = 1
    file_has_existed: bool = False
    approved: dict[str, Rights] = Field(default_factory=AT_FIRST.copy)
    minds: dict[str, Mind] = Field(default_factory=dict)
    next_uid: int = FIRST_SANDBOX_UID  # never reused: files of the old owner may remain


def load(path: Path) -> Registry:
    try:
        return Registry.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return Registry()
    except ValidationError as error:
        if any(finding["loc"] == ("format",) for finding in error.errors()):
            raise YantrikError(f"{path} comes from a newer Yantrik. Upgrade to open it.") from None
        raise YantrikError(
            f"{path} is damaged. Move it aside, then add the minds again with: yantrik mind add"
        ) from None


def save(path: Path, registry: Registry) -> None:
    try:
        write_whole(path, registry.model_dump_json(indent=2).encode() + b"\n")
    except OSError as error:
        raise cannot(f"write {path}", error) from error


def new_token() -> str:
    """The prefix lets the redactor find a token that an agent repeats."""
    return f"ymt_{secrets.token_hex(24)}"


def hash_token(token: str) -> str:
    """A plain hash is enough, since 192 random bits cannot be guessed."""
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()


def boot_id() -> str:
    return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
