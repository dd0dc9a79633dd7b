"""The rule: a mind has what the file gives it and the person has approved."""

import hashlib
import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.grants import registry as registries
from yantrik.grants.audit import Audit
from yantrik.grants.consoles import Consoles
from yantrik.grants.registry import Registry, new_token
from yantrik.grants.revocations import Revocations
from yantrik.policy import reader
from yantrik.policy.reader import BlankError, DamageError, Policy
from yantrik.policy.rights import AT_FIRST, NOTHING, RESTORED_TOKEN, Rights

log = logging.getLogger(__name__)

# While an editor saves, the file can be missing, empty or half written for a moment.
_SAVE_SECONDS, _RETRY_SECONDS = 0.3, 0.01


class Arbiter:
    """Hold `lock` to use it. The arbiter calls no other service, so any service may wait for it."""

    def __init__(self, folder: Path, file: Path) -> None:
        self.lock = threading.RLock()
        self.folder, self.file = folder, file
        self.audit = Audit(folder)
        self._path = folder / "minds.json"
        self.registry = registries.load(self._path)
        self.revoked = Revocations(folder)
        for name, mind in list(self.registry.minds.items()):
            if mind.token_hash in self.revoked.hashes:  # revoked while the disk was full
                del self.registry.minds[name]
                self.registry.approved.pop(name, None)
        self.policy = Policy({})
        self.damage: str | None = None
        self.unsaved: str | None = None  # why what was taken away is not yet on disk
        self.revision = secrets.token_hex(8)
        self.companion_token = new_token()
        self.consoles = Consoles(folder)
        self._text: str | None = None
        self.refresh()

    @property
    def names(self) -> set[str]:
        """Every mind that is in the file, is approved or has a token."""
        return {*self.policy.minds, *self.registry.approved, *self.registry.minds}

    def rights(self, name: str) -> Rights:
        """Return what a mind may do now. While the file is damaged, that is nothing."""
        return self.policy.minds.get(name, NOTHING) & self.registry.approved.get(name, NOTHING)

    def waiting(self, name: str) -> list[str]:
        """Name what the file or a backup gives a mind that the person has yet to approve."""
        if name not in self.policy.minds:
            return []
        gains = self.policy.minds[name].beyond(self.registry.approved.get(name, NOTHING))
        return [*gains, RESTORED_TOKEN] if name in self._restored() else gains

    @property
    def fingerprint(self) -> str:
        """A hash that lets an approval cover exactly the rights and tokens that were shown."""
        if not (restored := sorted(self._restored().items())):
            return self.policy.fingerprint
        return hashlib.sha256(f"{self.policy.fingerprint}{restored}".encode()).hexdigest()

    def refresh(self) -> None:
        """Read the file as it is now, and withdraw the approval of all that it no longer gives."""
        try:
            policy, damage = self._read_with_retries(), None
        except DamageError as error:
            policy, damage, self._text = Policy({}), str(error), None
        if (policy, damage) != (self.policy, self.damage):
            self._log_changes(policy, damage)
            self.policy, self.damage = policy, damage
            self.revision = secrets.token_hex(8)
        if damage is None:
            self._narrow_approved()
        self.revoked.save()

    @contextmanager
    def changing(self) -> Iterator[Registry]:
        """Change a copy of the registry, which takes effect once it is on disk."""
        changed = self.registry.model_copy(deep=True)
        yield changed
        registries.save(self._path, changed)
        self.registry, self.unsaved, self.revision = changed, None, secrets.token_hex(8)

    def revoke(self, name: str, successor: registries.Mind | None = None) -> None:
        """End a mind's tokens, and with no successor its grants. This holds even if unsaved."""
        if mind := self.registry.minds.pop(name, None):
            self.revoked.add([mind.token_hash])
        if successor:
            self.registry.minds[name] = successor
        else:
            self.registry.approved.pop(name, None)
        self.revision = secrets.token_hex(8)
        self._try_saving()

    def _restored(self) -> dict[str, str]:
        """Return the token hashes that wait for approval, by mind."""
        return {name: m.token_hash for name, m in self.registry.minds.items() if not m.approved}

    def _try_saving(self) -> None:
        try:
            registries.save(self._path, self.registry)
            self.unsaved = None
        except YantrikError as error:
            self.unsaved = str(error)

    def _read_with_retries(self) -> Policy:
        deadline = time.monotonic() + (0 if self.damage else _SAVE_SECONDS)
        while True:
            try:
                return self._read()
            except DamageError:
                if time.monotonic() >= deadline:
                    raise
                time.sleep(_RETRY_SECONDS)

    def _read(self) -> Policy:
        try:
            text = reader.read_text(self.file)
            policy = self.policy if text == self._text else reader.parse(text)
        except BlankError:
            if self.registry.file_has_existed:
                raise
            return Policy(AT_FIRST.copy())
        self._text = text
        return policy

    def _narrow_approved(self) -> None:
        """Withdraw approvals at once. If that cannot be saved, each refresh tries again."""
        before = self.registry.approved
        after = {name: self.rights(name) for name in before if name in self.policy.minds}
        existed = self._text is not None
        if (after, existed) == (before, self.registry.file_has_existed) and not self.unsaved:
            return
        self.registry.approved, self.registry.file_has_existed = after, existed
        self._try_saving()
        for name, had in before.items():
            if lost := had.beyond(after.get(name, NOTHING)):
                self.audit.note_edit(name, f"narrowed: {', '.join(lost)}")

    def _log_changes(self, policy: Policy, damage: str | None) -> None:
        if damage:
            log.error("Every mind is denied. %s", damage, extra={"YANTRIK_EVENT": "damaged"})
            self.audit.note_edit(None, "damaged: every mind is denied")
        elif self.damage:
            log.info("The grants file is sound again.", extra={"YANTRIK_EVENT": "mended"})
            self.audit.note_edit(None, "mended")
        for warning in policy.warnings:
            if warning not in self.policy.warnings:
                log.warning("%s", warning, extra={"YANTRIK_EVENT": "grants_warning"})
