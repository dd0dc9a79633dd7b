"""Running systemctl and journalctl, and putting their failures in plain words."""

import json
import subprocess
from datetime import datetime

from yantrik.shell.apps.support.environment import inherited
from yantrik.shell.kit import Call, Json, NotFound, Refusal

_TIMEOUT_SECONDS = 30
_MAX_CAUSE_CHARACTERS = 500
_NO_SYSTEMD = ("not been booted with systemd", "failed to connect to", "running in chroot")
_NO_RIGHT = ("access denied", "authentication required", "insufficient permissions")
_NO_UNIT = ("not found", "not loaded", "does not exist")
_FIELDS = "MESSAGE,SYSLOG_IDENTIFIER,_COMM"


def systemctl(call: Call, *words: str, user: bool) -> str:
    return _run(call, "systemctl", *(["--user"] if user else []), "--no-ask-password", *words)


def journal_text(call: Call, filters: list[str], entries: int) -> str:
    """Return the newest entries, oldest first, each as `time program: message`."""
    shape = ["--output=json", f"--output-fields={_FIELDS}", "--all", "--reverse"]
    rows = _run(call, "journalctl", *shape, f"--lines={entries}", *filters).split("\n")
    return "\n".join(_line(json.loads(row)) for row in reversed(rows) if row.startswith("{"))


def _line(entry: Json) -> str:
    at = datetime.fromtimestamp(int(entry["__REALTIME_TIMESTAMP"]) // 10**6).astimezone()
    program = _text(entry.get("SYSLOG_IDENTIFIER") or entry.get("_COMM") or "unknown")
    return f"{at.isoformat()} {program}: {_text(entry.get('MESSAGE')).rstrip()}"


def _text(field: object) -> str:
    """The journal gives an unprintable value as a list of bytes, and a repeated one as a list."""
    if not isinstance(field, list):
        return str(field or "")
    if all(isinstance(item, int) for item in field):
        return bytes(field).decode(errors="replace")
    return " ".join(map(_text, field))


def _run(call: Call, program: str, *words: str) -> str:
    try:
        done = subprocess.run(
            [program, "--no-pager", *words],
            env=inherited() | {"LC_ALL": "C.UTF-8", "SYSTEMD_COLORS": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
        )
    except FileNotFoundError:
        raise Refusal(
            f"{program} is not installed. Without systemd, only `resources` works."
        ) from None
    except subprocess.TimeoutExpired:
        raise Refusal(
            f"{program} did not finish in {_TIMEOUT_SECONDS} s. Its job may go on: see `units`."
        ) from None
    if done.returncode or "No journal files" in done.stderr or "in chroot" in done.stderr:
        raise _failure(program, " ".join(call.clean(done.stderr).split()))
    return done.stdout


def _failure(program: str, said: str) -> Refusal:
    cause = f"{program} said: {said[:_MAX_CAUSE_CHARACTERS] or 'nothing, and failed.'}"
    said = said.lower()
    if any(sign in said for sign in _NO_SYSTEMD):
        return Refusal(f"systemd is not running here, so only `resources` works. {cause}")
    if any(sign in said for sign in _NO_RIGHT):
        return Refusal(f"This account may not do that. The person can, with sudo. {cause}")
    if "no journal files" in said:
        return Refusal(f"There is no journal here: it needs systemd-journald. {cause}")
    if any(sign in said for sign in _NO_UNIT):
        return NotFound(f"There is no such unit. See `units`, with or without `user`. {cause}")
    return Refusal(cause)
