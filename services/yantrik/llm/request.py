"""One HTTP request, on a thread of its own so that a cancel never waits for the network."""

import json
import queue
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from typing import Any, NamedTuple, Self

from yantrik import __version__
from yantrik.errors import YantrikError
from yantrik.host import proxies
from yantrik.llm.address import Address
from yantrik.llm.errors import Cancelled, ConnectionBroken, ModelError
from yantrik.surface import wire
from yantrik.surface.wire import Json

_MAX_BYTES = 32 << 20  # each token of a stream comes wrapped in some 250 bytes
_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.05
_SETUP = "or choose another with: yantrik setup"


class Head(NamedTuple):
    status: int
    retry_after: str


class Request:
    """A GET, or a POST if there is a body. Redirects are not followed."""

    def __init__(
        self,
        address: Address,
        path: str,
        timeout: float,
        body: Json | None = None,
        key: str | None = None,
        cancel: threading.Event | None = None,
    ) -> None:
        self._address, self._timeout, self._cancel = address, timeout, cancel or threading.Event()
        self._arrivals: queue.SimpleQueue[Head | bytes | ModelError] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._socket: socket.socket | None = None
        self._closed = False
        self.reset_deadline()
        self._thread = threading.Thread(
            target=self._run, args=(address.url(path), body, key), name="model", daemon=True
        )

    def __enter__(self) -> Self:
        if self._cancel.is_set():
            raise Cancelled
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Close the connection, which also makes the server stop generating."""
        with self._lock:
            self._closed = True
            if self._socket is not None:
                with suppress(OSError), self._socket:
                    self._socket.shutdown(socket.SHUT_RDWR)

    def reset_deadline(self, at_most: float = float("inf")) -> None:
        """Restart the timeout. The caller decides what is progress: keep-alives are not."""
        self._deadline = time.monotonic() + min(self._timeout, at_most)

    def head(self) -> Head:
        head = self._next()
        assert isinstance(head, Head)
        return head

    def body(self) -> Iterator[bytes]:
        while isinstance(part := self._next(), bytes) and part:
            yield part

    def _next(self) -> Head | bytes:
        while not self._cancel.is_set():
            if time.monotonic() > self._deadline:
                raise self._timed_out()
            with suppress(queue.Empty):
                arrival = self._arrivals.get(timeout=_POLL_SECONDS)
                if isinstance(arrival, ModelError):
                    raise arrival
                return arrival
        raise Cancelled

    def _run(self, url: str, body: Json | None, key: str | None) -> None:
        try:
            self._request(url, body, key)
        except ModelError as error:
            self._arrivals.put(error)
        except YantrikError as error:
            self._arrivals.put(ConnectionBroken(str(error)))
        except Exception as error:  # noqa: BLE001 - its text may quote a key, so it is replaced
            self._arrivals.put(self._explained(error))

    def _request(self, url: str, body: Json | None, key: str | None) -> None:
        import httpx2

        headers = {"User-Agent": f"yantrik/{__version__}", "Accept-Encoding": "identity"}
        headers |= {"Content-Type": "application/json"} if body else {}
        headers |= {"Authorization": f"Bearer {key}"} if key else {}
        # No proxy can reach this machine's own addresses, and none should see what goes to them.
        direct = self._address.is_local or self._address.name in ("0.0.0.0", "::")
        timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        if not direct:
            proxies.prepare()
        path = self._address.socket
        with (
            wire.address(path) if path else nullcontext() as uds,
            httpx2.Client(
                transport=httpx2.HTTPTransport(uds=uds) if uds else None,
                trust_env=not direct,
                timeout=timeout,
            ) as client,
            client.stream(
                "POST" if body else "GET",
                url,
                content=json.dumps(body).encode() if body else None,
                headers=headers,
                extensions={"trace": self._trace},
            ) as response,
        ):
            self._arrivals.put(Head(response.status_code, response.headers.get("retry-after", "")))
            self._queue_body(response.iter_bytes())

    def _queue_body(self, parts: Iterator[bytes]) -> None:
        size = 0
        for part in filter(None, parts):
            if (size := size + len(part)) > _MAX_BYTES:
                raise ModelError(
                    f"{self._address.host} sent more than {_MAX_BYTES >> 20} MiB. "
                    f"Check that it is a model's server, {_SETUP}"
                )
            self._arrivals.put(part)
        self._arrivals.put(b"")

    def _trace(self, event: str, info: dict[str, Any]) -> None:
        """Keep a duplicate of the socket, which stays usable after TLS wraps the original."""
        if event.endswith(("connect_tcp.complete", "connect_unix_socket.complete")):
            connection = info["return_value"].get_extra_info("socket")
            with self._lock:
                if self._closed:
                    connection.close()
                    raise Cancelled
                self._socket = connection.dup()

    def _timed_out(self) -> ConnectionBroken:
        return ConnectionBroken(
            f"The model at {self._address.host} timed out: it said nothing for {self._timeout:g} s."
            " Try again, or raise the setting llm.timeout_seconds."
        )

    def _explained(self, error: Exception) -> ConnectionBroken:
        host, kind, text = self._address.host, type(error).__name__, str(error).lower()
        if self._address.is_engine:
            return ConnectionBroken(
                "The local model stopped, perhaps for lack of RAM. Try again; if it goes on, "
                "choose a smaller one with: yantrik setup local"
            )
        if "certificate" in text:
            return ConnectionBroken(
                f"The certificate of {host} is not trusted. Check the address and this "
                "machine's clock, or add its authority to the system's certificates."
            )
        if "ssl" in text and kind == "ConnectError":
            return ConnectionBroken(f"{host} does not speak https. Check the address, {_SETUP}")
        if "proxy" in text or kind == "ProxyError" or type(error).__module__.startswith("socksio"):
            return ConnectionBroken(
                f"The proxy did not reach {host}. Check HTTPS_PROXY, ALL_PROXY and NO_PROXY."
            )
        if self._socket is None:
            fix = "Start its server" if self._address.is_local else "Check the address and network"
            return ConnectionBroken(f"Cannot reach the model at {host}. {fix}, {_SETUP}")
        return broke_off(host)


def broke_off(host: str) -> ConnectionBroken:
    return ConnectionBroken(
        f"The model at {host} was cut off before it finished. Try again; "
        "if it goes on, see its server's log."
    )
