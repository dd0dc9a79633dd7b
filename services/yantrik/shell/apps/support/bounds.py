"""Which path a caller means, and whether a mind may go there."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from yantrik.host.paths import model_cache
from yantrik.redaction import strip_controls
from yantrik.redaction.key_files import is_key_name
from yantrik.shell.apps.support.documents import resolved
from yantrik.shell.kit import Call, Field
from yantrik.surface.wire import Denied

# These stay closed even if a link or a variable gives them a name without a dot.
_HIDDEN_FOLDERS = (".ssh", ".gnupg", ".password-store", ".aws", ".config", ".local")
_FOLDER_VARIABLES = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")


def _usable(path: str) -> str:
    if "\0" in path or not path.strip():
        raise ValueError("a path cannot be blank or hold NUL; ~ is the home")
    return path


PathText = Annotated[
    str,
    Field(max_length=4096, description="A relative path, or one with ~, starts at the home"),
    AfterValidator(_usable),
]


def absolute(call: Call, path: str) -> Path:
    return call.home / (path[1:].lstrip("/") if path.partition("/")[0] == "~" else path)


class Bounds:
    """The person may go anywhere. A mind is kept to the home, and out of hidden files."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._home = resolved(call.home)
        paths = call.paths
        closed = [paths.machine_config, paths.own_config, paths.state, paths.run, model_cache()]
        closed += [call.home / name for name in _HIDDEN_FOLDERS]
        closed += [Path(given) for name in _FOLDER_VARIABLES if (given := os.environ.get(name))]
        self._closed = [f for f in map(resolved, closed) if not self._home.is_relative_to(f)]

    def follow(self, path: str) -> Path:
        """Resolve and check a path. It is resolved only once, so the result is what was checked."""
        return self._checked(path, resolved(absolute(self._call, path)))

    def entry(self, path: str) -> Path:
        """Like `follow`, for a move or a delete: a link gives the link itself."""
        given, entry = absolute(self._call, path), self.follow(path)
        if given.is_symlink():
            entry = self._checked(path, resolved(given.parent) / given.name)
        if not self._call.caller.is_person and any(f.is_relative_to(entry) for f in self._closed):
            raise Denied(f"{path!r} holds a folder that is closed to minds. Ask the person.")
        return entry

    def _checked(self, path: str, real: Path) -> Path:
        if cause := self.why_closed(absolute(self._call, path), real):
            raise Denied(f"{path!r} is closed to minds: {cause}. Ask the person to do it.")
        return real

    def why_closed(self, given: Path, real: Path) -> str | None:
        """Return why the path is closed to the caller, judged by its name and by its target."""
        if self._call.caller.is_person:
            return None
        if not real.is_relative_to(self._home):
            return "it leads outside the home"
        names = real.relative_to(self._home).parts
        if given.is_relative_to(self._call.home):
            names += given.relative_to(self._call.home).parts
        if any(name.startswith(".") and name != ".." for name in names):
            return "it is hidden, or leads to something hidden"
        if any(map(real.is_relative_to, self._closed)):
            return "it is in a folder of settings, keys or Yantrik's own data"
        if any(is_key_name(path.name) or path.suffix.lower() == ".pem" for path in (given, real)):
            return "it is a key file"
        if any(strip_controls(name) != name or "\n" in name for name in names):
            return "its name holds a control character"
        return None
