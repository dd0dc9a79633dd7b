"""The vault's state: absent, locked, or unlocked with its key and secrets in RAM."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from yantrik.errors import Exit, YantrikError, cannot
from yantrik.host.auditlog import Audit
from yantrik.host.uptime import since_boot
from yantrik.purge.hints import Hints
from yantrik.purge.vault_values import VaultValues
from yantrik.surface.secret_limits import (
    MAX_CONTENT_BYTES,
    MAX_SECRETS,
    checked_new_passphrase,
    checked_passphrase,
)
from yantrik.surface.turns import Turns
from yantrik.surface.vault_redaction import Flag
from yantrik.surface.wire import NotFound, Refusal
from yantrik.vault import encryption
from yantrik.vault.encryption import Key
from yantrik.vault.fingerprints import Fingerprints
from yantrik.vault.storage import VaultFile
from yantrik.vault.throttle import Throttle


class Locked(Refusal):
    exit_code = Exit.DENIED


@dataclass(frozen=True)
class Secret:
    id: str
    value: str = field(repr=False)
    created: float
    changed: float
    redact: bool  # keep it out of memory


@dataclass(frozen=True, repr=False)
class Contents:
    """An unlocked vault. It is never changed, only replaced, so it can be read with no lock."""

    key: Key
    secrets: Mapping[str, Secret]
    sealed: bytes

    @property
    def sought(self) -> list[str]:
        """The values that are kept out of memory."""
        return [secret.value for secret in self.secrets.values() if secret.redact]

    @cached_property
    def values(self) -> VaultValues:
        return VaultValues(self.sought)

    @cached_property
    def hints(self) -> Hints:
        return Hints.of(self.sought, hashlib.sha256(self.key.header.salt.encode()).hexdigest()[:16])


class Keeper:
    """Hold `turns.lock` for every method. The attributes may be read without it."""

    def __init__(self, folder: Path, flags: Path, idle_seconds: float) -> None:
        self.turns = Turns(lambda: self.revision)
        self.contents: Contents | None = None
        self.fingerprints: Fingerprints | None = None  # of the values, while it is locked
        self.hints: Hints | None = None  # at the latest values, locked or not
        self.revision = uuid4().hex
        self.audit = Audit(folder, "vault_")  # logs random ids, since names are secret too
        self.idle_seconds = idle_seconds
        self.file = VaultFile(folder / "vault.enc")
        self._flags = flags
        self._throttle = Throttle()
        self._used = since_boot()
        flags.mkdir(parents=True, exist_ok=True)
        self.lock()  # a killed daemon leaves its flag behind
        self.file.shred_leftovers()

    @property
    def exists(self) -> bool:
        return self.file.path.exists()

    def create(self, passphrase: str) -> None:
        if self.exists:
            raise Refusal(
                "There is a vault already. To change its passphrase: yantrik vault passwd. "
                f"To start afresh, first move {self.file.path} aside."
            )
        self._save(Key.new(checked_new_passphrase(passphrase)), {})

    def unlock(self, passphrase: str) -> Contents:
        contents = self._open(passphrase)
        self._take_unlocked(contents)
        return contents

    def lock(self) -> None:
        if self.contents:
            self.fingerprints = Fingerprints(self.contents.sought)
        self.contents, self.revision = None, uuid4().hex
        self._set_flag(Flag.LOCKED if self.fingerprints else Flag.SEALED if self.exists else None)

    def start_afresh(self) -> None:
        """Lock with no fingerprints, after another vault's file was put in place."""
        self.contents = self.fingerprints = None
        self.lock()

    def close(self) -> None:
        self.contents = self.fingerprints = None
        self._set_flag(None)

    def lock_if_idle(self) -> None:
        if self.contents and self.idle_seconds and since_boot() - self._used >= self.idle_seconds:
            self.lock()
            self.audit.record("service", "lock", None, "idle")

    def change_passphrase(self, old: str, new: str) -> None:
        """Encrypt the secrets under a new passphrase. A locked vault stays locked."""
        secrets = self._open(old).secrets
        self._save(Key.new(checked_new_passphrase(new)), secrets, hold=self.contents is not None)

    def use(self) -> Contents:
        """Return the contents and restart the idle time, or raise if the vault is locked."""
        if self.contents is None:
            self.read()
            raise Locked("The vault is locked. Run: yantrik vault unlock")
        self._used = since_boot()
        return self.contents

    def save_secrets(self, secrets: Mapping[str, Secret]) -> None:
        contents = self.use()
        if self.file.read() != contents.sealed:
            raise YantrikError(
                f"{self.file.path} was changed or removed since the vault was unlocked, so it is "
                "left alone. `yantrik vault get` still gives the earlier secrets, and "
                "`yantrik vault unlock` reads the file afresh."
            )
        self._save(contents.key, secrets)

    def read(self) -> tuple[encryption.Header, bytes]:
        """Return the file's header and bytes, checked as far as is possible with no passphrase."""
        sealed, path = self.file.read(), self.file.path
        if sealed is None:
            raise NotFound("There is no vault yet. Make one: yantrik vault init")
        try:
            return encryption.header_of(sealed), sealed
        except encryption.Newer:
            cause = f"{path} was written by a newer Yantrik. Upgrade to open it."
        except encryption.Damaged:
            cause = (
                f"{path} is damaged. Put back a backup's with `yantrik restore FILE --only vault`, "
                "or move it aside to start afresh."
            )
        raise YantrikError(cause)

    def _open(self, passphrase: str) -> Contents:
        header, sealed = self.read()
        self._throttle.admit()
        key = Key.derive(checked_passphrase(passphrase), header)
        if (content := key.unseal(sealed)) is None:
            raise self._throttle.miss()
        self._throttle.reset()
        stored = json.loads(content)["secrets"]
        return Contents(key, {name: Secret(**fields) for name, fields in stored.items()}, sealed)

    def _save(self, key: Key, secrets: Mapping[str, Secret], *, hold: bool = True) -> None:
        stored = {name: vars(secret) for name, secret in secrets.items()}
        content = json.dumps({"secrets": stored}, ensure_ascii=False).encode()
        if len(secrets) > MAX_SECRETS or len(content) > MAX_CONTENT_BYTES:
            raise Refusal(
                f"The vault is full: it holds {MAX_SECRETS:,} secrets or 512 KiB. Delete some."
            )
        sealed = key.seal(content)
        try:
            self.file.replace(sealed)
            self.revision = uuid4().hex
            if hold:
                self._take_unlocked(Contents(key, secrets, sealed))
        finally:
            self.file.shred_leftovers()

    def _take_unlocked(self, contents: Contents) -> None:
        self.hints = contents.hints
        self._set_flag(Flag.UNLOCKED)
        self.contents, self.revision, self._used = contents, uuid4().hex, since_boot()

    def _set_flag(self, state: Flag | None) -> None:
        """Make the new flag file before removing the old, so that a reader always finds one."""
        try:
            if state:
                self._flags.mkdir(exist_ok=True)
                (self._flags / state).touch()
            for other in set(Flag) - {state}:
                (self._flags / other).unlink(missing_ok=True)
        except OSError as error:
            raise cannot(f"write in {self._flags}", error) from error
