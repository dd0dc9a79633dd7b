"""Telling the person that a mind waits for them, by one reminder that lasts while any does."""

import logging

from yantrik.errors import YantrikError
from yantrik.host.paths import Paths
from yantrik.policy.rights import COMPANION
from yantrik.shell.approvals import Approvals
from yantrik.surface.client import Client
from yantrik.surface.wire import Json

log = logging.getLogger(__name__)

TEXT = "An agent waits for your approval. See what for: yantrik approve"
_PATIENCE_SECONDS = 5


class Bell:
    def __init__(self, paths: Paths, approvals: Approvals) -> None:
        self._paths = paths
        self._approvals = approvals
        self._ringing = False
        self._reminder: str | None = None

    def update(self) -> None:
        """The companion asks in its own terminal."""
        if any(request.wish.mind != COMPANION for request in self._approvals.waiting()):
            if not self._ringing:
                self._ringing = True
                self._reminder = self._brain("set_reminder", text=TEXT, at="now").get("id")
        else:
            self.close()

    def close(self) -> None:
        if self._reminder:
            self._brain("cancel_reminder", id=self._reminder)
        self._ringing, self._reminder = False, None

    def _brain(self, action: str, **args: str) -> Json:
        try:
            with Client(self._paths.socket("brain"), timeout=_PATIENCE_SECONDS) as brain:
                return brain.act(action, **args)
        except YantrikError as error:
            log.warning("The brain was not told about waiting approvals. %s", error)
            return {}
