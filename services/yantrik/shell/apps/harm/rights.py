"""Commands by which a mind would approve its own calls, widen its grants or pass for the person."""

import re

from yantrik.shell.apps.harm.programs import Run, names
from yantrik.shell.apps.harm.scope import Scope
from yantrik.shellsyntax import unquoted

_TOKEN = "YANTRIK_TOKEN"
_WIDENS = re.compile(
    r"yantrik (?:approve|grants (?:approve|edit)|mind (?:add|rotate|run)|connect|console)(?: |$)"
    r"|yos act (?:app-)?(?:shell approve"
    r"|grants (?:approve|add_mind|rotate_token|open_run|\w+_token))(?: |$)"
)
_MODULES = {"yantrik": "yantrik", "yantrik.cli.main": "yantrik", "yantrik.cli.yos": "yos"}
_SOCKET = re.compile(r"\b(?:shell|grants|vault|app-[\w-]+)\.sock\b")
_SOCKET_TOOLS = names("socat nc ncat netcat curl")


def judge(run: Run, scope: Scope) -> str | None:
    words = [run.program, *map(unquoted, run.operands)]
    if run.is_interpreter and run.has("m") and words[1:] and words[1] in _MODULES:
        words = [_MODULES[words[1]], *words[2:]]
    elif run.program in ("uv", "pipx") and words[1:2] == ["run"]:
        words = words[2:] or words
    if _WIDENS.match(" ".join(words)) and not run.has("", "--help"):
        return "gives an approval or widens a mind's rights"
    if _unsets_token(run) or (run.tokenless and words[0] in ("yantrik", "yos")):
        return f"drops {_TOKEN}, and so would pass for the person"
    speaks = run.program in _SOCKET_TOOLS or run.is_interpreter
    if speaks and _SOCKET.search(unquoted(" ".join([*run.args, run.input]))):
        return "speaks to Yantrik's sockets with no token, and so would pass for the person"
    return None


def _unsets_token(run: Run) -> bool:
    if run.program == "env":
        return any(word in (_TOKEN, f"-u{_TOKEN}", f"--unset={_TOKEN}") for word in run.args)
    unexports = run.program in ("export", "declare", "typeset") and {"-n", "+x"} & set(run.args)
    return _TOKEN in run.args and (run.program == "unset" or bool(unexports))
