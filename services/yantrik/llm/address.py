"""Where an endpoint is, from a base URL as people write it."""

import ipaddress
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit, urlunsplit

from yantrik.llm.errors import ModelError

LOCAL = "local"  # the address of the model that Yantrik runs itself

_PORTS = {"http": 80, "https": 443}
_ROUTE = re.compile(r"/(?:chat/completions|models)$")
_NAME = re.compile(r"[\w.:-]+")
_EXAMPLE = "Write it like http://127.0.0.1:11434/v1, or run: yantrik setup"


@dataclass(frozen=True)
class Address:
    scheme: str
    name: str
    port: int
    path: str
    query: str
    socket: Path | None = None  # of the local model, while it is loaded

    @property
    def is_engine(self) -> bool:
        return self.scheme == LOCAL

    @property
    def is_local(self) -> bool:
        return _is_loopback(self.name)

    @property
    def is_exposed(self) -> bool:
        """Whether requests cross a network unencrypted."""
        return self.scheme == "http" and not self.is_local

    @property
    def host(self) -> str:
        """The name and port. Only https on 443 omits the port, so http cannot pass for https."""
        if self.is_engine:
            return LOCAL
        name = f"[{self.name}]" if ":" in self.name else self.name
        return name if (self.scheme, self.port) == ("https", 443) else f"{name}:{self.port}"

    @property
    def paths(self) -> list[str]:
        """The paths at which the API may be, the likelier first."""
        if self.path.endswith("/v1"):
            return [self.path]
        return [self.path, f"{self.path}/v1"] if self.path else ["/v1", ""]

    def url(self, path: str) -> str:
        if self.is_engine:
            return f"http://localhost{path}"
        return urlunsplit((self.scheme, self.host, path, self.query, ""))


def parse(base_url: str) -> Address:
    """Parse a base URL. Errors do not quote it, since it may hold a key."""
    text = base_url.strip()
    if text.lower() == LOCAL:
        return Address(LOCAL, "localhost", 0, "/v1", "")
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        name, port = parts.hostname or "", parts.port
    except ValueError:
        raise ModelError(f"The model's address is not a URL. {_EXAMPLE}") from None
    if "@" in parts.netloc:
        raise ModelError(
            "The model's address holds a user name or a password. Take it out: "
            "yantrik setup keeps a key in the vault."
        )
    scheme = parts.scheme or ("http" if _is_loopback(name) or port not in (None, 443) else "https")
    if scheme not in _PORTS or port == 0 or not _NAME.fullmatch(name):
        raise ModelError(f"The model's address is not an http or https URL. {_EXAMPLE}")
    path = _ROUTE.sub("", parts.path.rstrip("/"))
    return Address(scheme, name, port or _PORTS[scheme], path, parts.query)


def _is_loopback(name: str) -> bool:
    """Judge by the spelling alone, because what a name resolves to can change."""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"
