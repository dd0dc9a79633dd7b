"""Making the proxy variables usable by httpx2, which the hub's client uses too."""

import os

from yantrik.errors import YantrikError

_VARIABLES = ("all_proxy", "http_proxy", "https_proxy")
_SCHEMES = ("http", "https", "socks5", "socks5h")


def prepare() -> None:
    """Call before a request that may go through a proxy."""
    for name, value in list(os.environ.items()):
        scheme, separator, rest = value.partition("://")
        if name.lower() not in _VARIABLES or not separator or scheme.lower() in _SCHEMES:
            continue
        if scheme.lower() != "socks":
            raise YantrikError(
                f"{name} names a kind of proxy that Yantrik cannot use. "
                "Give an http://, https:// or socks5:// address."
            )
        os.environ[name] = f"socks5h://{rest}"  # GNOME's settings write socks://
