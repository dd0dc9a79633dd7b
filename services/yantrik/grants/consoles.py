"""Links to the web console, and the sessions that they become. Only their hashes are held.

Sessions are saved with the boot's id, so they outlast a restart of the service but not a reboot.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from yantrik.errors import YantrikError
from yantrik.grants.registry import boot_id, hash_token, new_token
from yantrik.host.files import write_whole
from yantrik.host.uptime import since_boot

LINK_SECONDS = 15 * 60  # on an emulated CPU, a browser takes minutes to start
IDLE_SECONDS = 30 * 60
SESSION_SECONDS = 12 * 3600
MAX_HELD = 32  # of links, and of sessions; the oldest is ended to make room
_SAVE_SECONDS = 5 * 60  # after a restart, a session may seem idle for this much longer


@dataclass
class _Session:
    opened: float
    used: float

    def is_over(self, at: float) -> bool:
        return at - self.opened >= SESSION_SECONDS or at - self.used >= IDLE_SECONDS


class _Saved(BaseModel):
    boot: str
    sessions: dict[str, _Session]


class Consoles:
    """Hold the arbiter's lock to use it."""

    def __init__(self, folder: Path) -> None:
        self._path, self._saved_at = folder / "consoles.json", since_boot()
        self._links: dict[str, float] = {}
        self._sessions: dict[str, _Session] = {}
        with suppress(OSError, ValueError):  # a lost file only costs the person a new link
            saved = _Saved.model_validate_json(self._path.read_bytes())
            self._sessions = saved.sessions if saved.boot == boot_id() else {}

    def new_link(self) -> str:
        link = new_token()
        self._links = dict([*self._links.items(), (hash_token(link), since_boot())][-MAX_HELD:])
        return link

    def is_link(self, link: str) -> bool:
        made = self._links.get(hash_token(link))
        return made is not None and since_boot() - made < LINK_SECONDS

    def open(self, link: str) -> str | None:
        """Spend a link, and return its session's token. Return None if the link is not valid."""
        if not self.is_link(link):
            return None
        del self._links[hash_token(link)]
        token, at = new_token(), since_boot()
        held = [*self._live().items(), (hash_token(token), _Session(at, at))]
        self._sessions = dict(held[-MAX_HELD:])
        self._save()
        return token

    def use(self, token: str) -> bool:
        """Whether the token is a live session's. If so, the session's idle time starts again."""
        session, at = self._sessions.get(hash_token(token)), since_boot()
        if session is None or session.is_over(at):
            return False
        session.used = at
        if at - self._saved_at >= _SAVE_SECONDS:
            self._save()
        return True

    def close_all(self) -> int:
        count = len(self._live())
        self._links, self._sessions = {}, {}
        try:
            self._path.unlink(missing_ok=True)  # which also works on a full disk
        except OSError as error:
            raise YantrikError(
                f"The sessions have ended, but {self._path} cannot be removed ({error.strerror}), "
                "so a restart of the services would bring them back. See: yantrik doctor"
            ) from error
        return count

    def _save(self) -> None:
        """If this fails, the sessions go on in RAM."""
        self._saved_at = since_boot()
        with suppress(OSError, YantrikError):
            saved = _Saved(boot=boot_id(), sessions=self._live())
            write_whole(self._path, saved.model_dump_json().encode())

    def _live(self) -> dict[str, _Session]:
        return {key: one for key, one in self._sessions.items() if not one.is_over(since_boot())}
