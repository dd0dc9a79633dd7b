"""What a server's error means: whether to wait, to ask for less, or what to tell the person."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from yantrik.llm.address import LOCAL
from yantrik.llm.errors import KeyRefused, ModelError
from yantrik.llm.formats import parse_object
from yantrik.surface.wire import Json

_MAX_WAIT_SECONDS = 20
_QUOTED_CHARACTERS = 300
_BUSY = (429, 502, 503, 529)
_MAY_BE_ABOUT_A_FIELD = (200, 400, 404, 422, 500, 501)
_TOO_LONG = re.compile(r"context.(?:length|size|window)|too many tokens|prompt is too long")
_NO_CREDIT = re.compile("quota|credit|balance|billing")  # in a code, never in the message
_FIELDS = {
    "reasoning_effort": re.compile("reasoning|think"),
    "max_tokens": re.compile("max_completion_tokens"),
    "temperature": re.compile("temperature"),
    "tools": re.compile(r"tool|function.?call"),
    "response_format": re.compile("format|schema|grammar"),
}


@dataclass
class Refused(Exception):
    status: int  # 200 for an error inside a stream
    message: str
    retry_after: str = ""
    is_final: bool = False  # part of the reply has come, so another try would repeat it
    code: str = ""  # the error's code and type, such as insufficient_quota

    @property
    def may_be_about_a_field(self) -> bool:
        has_other_cause = self._lacks_credit or _TOO_LONG.search(self.message.lower())
        return self.status in _MAY_BE_ABOUT_A_FIELD and not (self.is_final or has_other_cause)

    @property
    def _lacks_credit(self) -> bool:
        return self.status == 402 or bool(_NO_CREDIT.search(self.code.lower()))

    def field_in(self, body: Json) -> str | None:
        """Return the optional request field that the server cannot take, if that is the cause."""
        message = self.message.lower()
        if not self.may_be_about_a_field:
            return None
        named = (name for name, sign in _FIELDS.items() if name in body and sign.search(message))
        suspects = ("reasoning_effort", "response_format") if self.status in (400, 422) else ()
        return next(named, None) or next((name for name in suspects if name in body), None)

    def wait(self, waits_so_far: int) -> float | None:
        """Return the seconds to wait before a retry, or None if no retry is worth making."""
        if self.status not in _BUSY or self._lacks_credit:
            return None
        seconds = _seconds(self.retry_after)
        seconds = 0.5 * 2**waits_so_far if seconds is None else seconds
        return seconds if seconds <= _MAX_WAIT_SECONDS else None

    @property
    def is_wrong_path(self) -> bool:
        return self.status in (404, 405) and not re.search(r"(?i)\bmodel\b", self.message)

    def explained(self, host: str, *, has_key: bool) -> ModelError:
        quoted = "".join(filter(str.isprintable, " ".join(self.message.split())))
        said = f" It said: {quoted[:_QUOTED_CHARACTERS].rstrip('.')}." if quoted else ""
        if self.status == 401 or (self.status == 403 and not has_key):
            # The server's message is left out: servers quote part of a wrong key.
            cause = "refused the key" if has_key else "needs a key"
            return KeyRefused(f"{host} {cause} (HTTP {self.status}). Give one with: yantrik setup")
        cause, fix = self._cause_and_fix(host)
        status = "" if self.status == 200 else f" (HTTP {self.status})"
        return ModelError(f"{host} {cause}{status}.{said} {fix}")

    def _cause_and_fix(self, host: str) -> tuple[str, str]:
        if self._lacks_credit:
            fix = "Add credit or raise the limit there, or choose another with: yantrik setup"
            return "says that the account's credit or quota is used up", fix
        if _TOO_LONG.search(self.message.lower()) or self.status == 413:
            fix = "Lower the setting llm.context_characters, or give the model a larger context."
            if host == LOCAL:  # its context grows with the setting, faster than the prompt does
                fix = "Say less at once, or raise the setting llm.context_characters."
            return "found the prompt too long", fix
        if self.status in _BUSY:
            seconds = _seconds(self.retry_after)
            cause = "is limiting the rate of requests" if self.status == 429 else "is not ready"
            return cause, f"Try again in {seconds:.0f} s." if seconds else "Try again later."
        if 300 <= self.status < 400:
            return "redirects elsewhere", "Give the final address to: yantrik setup"
        if self.is_wrong_path:
            return "has no OpenAI-compatible API there", "Check the address with: yantrik setup"
        if self.status == 404:
            return "does not have that model", "Choose one that it has with: yantrik setup"
        if 400 <= self.status < 500:
            return "refused the request", "Test the model with: yantrik setup"
        return "failed", "Try again; if it goes on, see its log."


def refusal_in(status: int, body: str, retry_after: str) -> Refused:
    """Read an error response. A web page has no message worth showing."""
    text = body.strip()
    if found := parse_object(text.removeprefix("[").removesuffix("]")):
        return Refused(status, message_of(found), retry_after, code=code_of(found))
    return Refused(status, "" if text.startswith("<") else text, retry_after)


def code_of(response: Json) -> str:
    error = response["error"] if isinstance(response.get("error"), dict) else response
    return f"{error.get('code') or ''} {error.get('type') or ''}"


def message_of(error: object) -> str:
    while isinstance(error, dict):
        error = error.get("error") or error.get("message") or error.get("detail")
    return "" if error is None else str(error)


def _seconds(retry_after: str) -> float | None:
    if re.fullmatch(r"[0-9]{1,9}(?:\.[0-9]+)?", retry_after.strip()):
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
