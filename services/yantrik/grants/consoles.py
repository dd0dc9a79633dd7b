"""Links to the web console, and the sessions that they become. Held in RAM, as hashes."""

from dataclasses import dataclass

from yantrik.grants.registry import hash_token, new_token
from yantrik.host.uptime import since_boot

LINK_SECONDS = 15 * 60  # on an emulated CPU, a browser takes minutes to start
IDLE_SECONDS = 30 * 60
SESSION_SECONDS = 12 * 3600
MAX_HELD = 32  # of links, and of sessions; the oldest is ended to make room


@dataclass
class _Session:
    opened: float
    used: float

    def is_over(self, at: float) -> bool:
        return at - self.opened >= SESSION_SECONDS or at - self.used >= IDLE_SECONDS


class Consoles:
    """Hold the arbiter's lock to use it."""

    def __init__(self) -> None:
        self._links: dict[str, float] = {}
        self._sessions: dict[str, _Session] = {}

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
        return token

    def use(self, token: str) -> bool:
        """Whether the token is a live session's. If so, the session's idle time starts again."""
        session, at = self._sessions.get(hash_token(token)), since_boot()
        if session is None or session.is_over(at):
            return False
        session.used = at
        return True

    def close_all(self) -> int:
        count = len(self._live())
        self._links, self._sessions = {}, {}
        return count

    def _live(self) -> dict[str, _Session]:
        return {key: one for key, one in self._sessions.items() if not one.is_over(since_boot())}
