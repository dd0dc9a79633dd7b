"""Endpoints' keys, fetched from the vault as the person and kept in RAM."""

import re
from collections.abc import Mapping

from yantrik.errors import Exit
from yantrik.host.paths import Paths
from yantrik.llm.address import Address
from yantrik.llm.errors import ModelError, VaultLocked
from yantrik.surface.client import Client, RemoteError, Unavailable

_REDACTED = "[REDACTED:key]"
_MIN_LENGTH = 8  # a shorter key is a placeholder such as "ollama", and occurs in ordinary text
_SENDABLE = re.compile("[!-~]+")
_TIMEOUT_SECONDS = 10


def secret_name(names: Mapping[str, str], address: Address) -> str | None:
    """Return the vault name of an endpoint's key.

    An entry without a port covers every port, but never plain http to another machine.
    """
    if address.is_engine:
        return None
    return names.get(address.host) or (None if address.is_exposed else names.get(address.name))


class Keys:
    def __init__(self, paths: Paths, fixed: Mapping[str, str] | None = None) -> None:
        """`fixed` keys stand in for the vault's."""
        self._paths = paths
        self._fixed = fixed or {}
        self._held: dict[str, str] = {}
        self._seen: frozenset[str] = frozenset()  # replaced whole, so threads need no lock

    def get(self, name: str, *, again: bool = False) -> str:
        """Return a key. It is read from the vault the first time, or if `again`."""
        if name in self._held and not again:
            return self._held[name]
        key = (self._fixed.get(name) or self._read(name)).strip()
        if not _SENDABLE.fullmatch(key):
            raise ModelError(
                "The key is empty, or holds a space or a character that is not ASCII. "
                "Give it again: yantrik setup"
            )
        if len(key) >= _MIN_LENGTH:
            self._seen |= {key}
        self._held[name] = key
        return key

    def redact(self, text: str) -> str:
        """Replace every key that was ever held."""
        for key in sorted(self._seen, key=len, reverse=True):
            text = text.replace(key, _REDACTED)
        return text

    def _read(self, name: str) -> str:
        try:
            with Client(self._paths.socket("vault"), timeout=_TIMEOUT_SECONDS) as vault:
                if _is_locked(vault):
                    raise VaultLocked(
                        "The model's key is in the vault, which is locked. "
                        "Run: yantrik vault unlock"
                    )
                return str(vault.act("get", name=name)["value"])
        except Unavailable as error:
            raise ModelError(
                f"The model's key is in the vault. {error} See: yantrik status"
            ) from None
        except RemoteError as error:
            # The name is left out: by mistake, llm.keys may hold the key itself.
            missing = error.exit_code in (Exit.NOT_FOUND, Exit.USAGE)
            cause = "It has no secret of the name in llm.keys." if missing else error
            raise ModelError(
                f"The vault did not give the model's key. {cause} Give it again: yantrik setup"
            ) from None


def _is_locked(vault: Client) -> bool:
    state = vault.call("app.describe")["state"]
    return bool(state.get("exists") and not state.get("unlocked"))
