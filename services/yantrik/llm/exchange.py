"""One HTTP request, on a thread of its own so that a cancel never waits for the network."""

import queue
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple, Self

from yantrik import __version__
from yantrik.llm.address import Address
from yantrik.llm.errors import Cancelled, ModelError

_MAX_BYTES = 32 << 20  # each token of a stream comes wrapped in some 250 bytes
_CONNECT_SECONDS = 10
_LOOK_SECONDS = 0.05
_SETUP = "or choose another with: yantrik setup"


class Head(NamedTuple):
    status: int
    retry_after: str


class Broken(ModelError):
    """The connection failed, or went silent."""


class Exchange:
    """A GET, or a POST if there is a body. Redirects are not followed."""

    def __init__(
        self,
        address: Address,
        path: str,
        body: bytes | None,
        key: str | None,
        seconds: float,
        cancel: threading.Event,
    ) -> None:
        self._address, self._seconds, self._cancel = address, seconds, cancel
        self._arrivals: queue.SimpleQueue[Head | bytes | ModelError] = queue.SimpleQueue()
        self._guard = threading.Lock()
        self._line: socket.socket | None = None
        self._closed = False
        self.wait_afresh()
        self._thread = threading.Thread(
            target=self._run, args=(address.url(path), body, key), name="model", daemon=True
        )

    def __enter__(self) -> Self:
        if self._cancel.is_set():
            raise Cancelled
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Hanging up is also what makes the server stop generating."""
        with self._guard:
            self._closed = True
            if self._line is not None:
                with suppress(OSError), self._line:
                    self._line.shutdown(socket.SHUT_RDWR)

    def wait_afresh(self, at_most: float = float("inf")) -> None:
        """The caller says what counts as progress, since keep-alives could go on for ever."""
        self._deadline = time.monotonic() + min(self._seconds, at_most)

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
                raise self._silence()
            with suppress(queue.Empty):
                arrival = self._arrivals.get(timeout=_LOOK_SECONDS)
                if isinstance(arrival, ModelError):
                    raise arrival
                return arrival
        raise Cancelled

    def _run(self, url: str, body: bytes | None, key: str | None) -> None:
        try:
            self._request(url, body, key)
        except ModelError as error:
            self._arrivals.put(error)
        except Exception as error:  # noqa: BLE001 (its words can quote a header, so none go on)
            self._arrivals.put(self._explained(error))

    def _request(self, url: str, body: bytes | None, key: str | None) -> None:
        import httpx2

        headers = {"User-Agent": f"yantrik/{__version__}", "Accept-Encoding": "identity"}
        headers |= {"Content-Type": "application/json"} if body else {}
        headers |= {"Authorization": f"Bearer {key}"} if key else {}
        # No proxy can reach this machine's own addresses, and none should see what goes to them.
        direct = self._address.is_local or self._address.name in ("0.0.0.0", "::")
        timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        with (
            httpx2.Client(trust_env=not direct, timeout=timeout) as client,
            client.stream(
                "POST" if body else "GET",
                url,
                content=body,
                headers=headers,
                extensions={"trace": self._trace},
            ) as response,
        ):
            self._arrivals.put(Head(response.status_code, response.headers.get("retry-after", "")))
            self._pass_on(response.iter_bytes())

    def _pass_on(self, parts: Iterator[bytes]) -> None:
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
        """Keeps a second handle on the connection, which outlives the wrapping in TLS."""
        if event.endswith("connect_tcp.complete"):
            connection = info["return_value"].get_extra_info("socket")
            with self._guard:
                if self._closed:
                    connection.close()
                    raise Cancelled
                self._line = connection.dup()

    def _silence(self) -> Broken:
        return Broken(
            f"The model at {self._address.host} timed out: it said nothing for {self._seconds:g} s."
            " Try again, or raise the setting llm.timeout_seconds."
        )

    def _explained(self, error: Exception) -> Broken:
        host, kind, words = self._address.host, type(error).__name__, str(error).lower()
        if "certificate" in words:
            return Broken(
                f"The certificate of {host} is not trusted. Check the address and this "
                "machine's clock, or add its authority to the system's certificates."
            )
        if "ssl" in words and kind == "ConnectError":
            return Broken(f"{host} does not speak https. Check the address, {_SETUP}")
        if "proxy" in words or kind == "ProxyError":
            return Broken(f"The proxy did not reach {host}. Check HTTPS_PROXY and NO_PROXY.")
        if self._line is None:
            fix = "Start its server" if self._address.is_local else "Check the address and network"
            return Broken(f"Cannot reach the model at {host}. {fix}, {_SETUP}")
        return broke_off(host)


def broke_off(host: str) -> Broken:
    return Broken(
        f"The model at {host} was cut off before it finished. Try again; "
        "if it goes on, see its server's log."
    )
