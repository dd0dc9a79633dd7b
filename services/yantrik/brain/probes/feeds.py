"""The feeds and commands that the person configured. An answer is a number, or lines."""

import math
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from xml.etree import ElementTree

from yantrik.brain.redaction import short_line
from yantrik.errors import YantrikError
from yantrik.host import proxies
from yantrik.host.settings import ProbeSettings
from yantrik.host.text import decode

MAX_VALUE = 1e30

_SECONDS = 10
_MAX_BYTES = 4 << 20
_MAX_LINES = 50
_SCANNED_CHARACTERS = 4096  # of a line
_CHUNK = 1 << 16


def fetch(probe: ProbeSettings) -> float | list[str]:
    raw = _run(probe.command) if probe.command else _get(probe.url)
    text = decode(raw).strip()
    with suppress(ValueError):
        if math.isfinite(number := float(text.removesuffix("%"))) and abs(number) <= MAX_VALUE:
            return number
    if probe.url and text.startswith("<"):
        lines = _titles(raw)[:_MAX_LINES]
    else:  # a feed has its news at the top, and a log at the bottom
        lines = [line for line in text.splitlines() if line.strip()][-_MAX_LINES:]
    return [short_line(line[:_SCANNED_CHARACTERS]) for line in lines]


def _run(command: str) -> bytes:
    environment = {
        name: os.environ[name] for name in ("PATH", "HOME", "LANG") if name in os.environ
    }
    with subprocess.Popen(
        ["/bin/sh", "-c", command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
        start_new_session=True,
    ) as process:
        assert process.stdout is not None
        pipe = process.stdout.fileno()

        def some(seconds: float) -> bytes:
            if not select.select([pipe], [], [], seconds)[0]:
                raise TimeoutError
            return os.read(pipe, _CHUNK)

        try:
            output = _read_all(some)
            status = process.wait(1)
        except (TimeoutError, subprocess.TimeoutExpired):
            raise YantrikError(
                f"The command did not end within {_SECONDS} s. Make it quicker."
            ) from None
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    if status:
        raise YantrikError(f"The command exited with status {status}. Run it to see why.")
    return output


def _get(url: str) -> bytes:
    # Here, so that a brain with no feed never loads them.
    import httpx2
    from socksio import SOCKSError

    proxies.prepare()
    headers = {"User-Agent": "yantrik", "Accept-Encoding": "identity"}
    try:
        with httpx2.stream(
            "GET", url, headers=headers, timeout=_SECONDS, follow_redirects=True
        ) as reply:
            if not reply.is_success:
                raise YantrikError(
                    f"The server answered {reply.status_code}. Check the probe's url."
                )
            parts = reply.iter_raw()
            return _read_all(lambda seconds: next(parts, b""))
    except (OSError, httpx2.HTTPError, httpx2.InvalidURL, SOCKSError, ValueError) as error:
        raise YantrikError(
            f"Cannot fetch the feed: {_cause_of(error)}. Check the url and the network."
        ) from None


def _cause_of(error: BaseException) -> str:
    """Return the system's reason, not the error's message, which may repeat a key in the url."""
    while not getattr(error, "strerror", None) and (cause := error.__cause__ or error.__context__):
        error = cause
    return getattr(error, "strerror", None) or type(error).__name__


def _read_all(some: Callable[[float], bytes]) -> bytes:
    deadline, content = time.monotonic() + _SECONDS, bytearray()
    while (left := deadline - time.monotonic()) > 0:
        if not (chunk := some(left)):
            return bytes(content)
        content += chunk
        if len(content) > _MAX_BYTES:
            raise YantrikError("The answer is larger than 4 MiB. Ask for less.")
    raise TimeoutError


def _titles(raw: bytes) -> list[str]:
    """Return the titles of an RSS or Atom feed."""
    try:
        root = ElementTree.fromstring(raw.lstrip())
    except (ElementTree.ParseError, ValueError):
        root = None
    if root is None or root.tag.rpartition("}")[2] not in ("rss", "feed", "RDF"):
        raise YantrikError(
            "The answer is neither RSS, Atom, a number nor plain lines. Ask for one of those."
        )
    titles = (root.iterfind(f".//{{*}}{tag}/{{*}}title") for tag in ("item", "entry"))
    return ["".join(title.itertext()) for some in titles for title in islice(some, _MAX_LINES)]
