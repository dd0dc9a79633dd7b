"""The variables that a program gets when an app starts it."""

import os

from yantrik.shell.kit import Call

_OF_THE_UNIT = ("NOTIFY_SOCKET", "LISTEN_", "WATCHDOG_", "JOURNAL_STREAM", "INVOCATION_ID")
_FOR_MINDS = {"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LANGUAGE", "TZ", "TMPDIR"} | {
    f"XDG_{name}"
    for name in ("CONFIG_HOME", "DATA_HOME", "STATE_HOME", "CACHE_HOME", "RUNTIME_DIR")
}
_NO_TERMINAL = {"TERM": "dumb", "PAGER": "cat", "GIT_TERMINAL_PROMPT": "0"}


def inherited() -> dict[str, str]:
    """Return the service's variables, except those that let a child speak to systemd as it."""
    return {name: value for name, value in os.environ.items() if not name.startswith(_OF_THE_UNIT)}


def for_command(call: Call) -> dict[str, str]:
    variables = inherited()
    if not call.caller.is_person:
        variables = {k: v for k, v in variables.items() if k in _FOR_MINDS or k.startswith("LC_")}
        variables["YANTRIK_TOKEN"] = ""  # with none at all, `yantrik` would be the person
    if os.environ.get("YANTRIK_HOME"):  # spelled out, as the command runs in another folder
        variables["YANTRIK_HOME"] = str(call.paths.state.parent)
    return variables | _NO_TERMINAL
