"""Loading the built-in apps and the person's own, and serving each on its socket."""

import importlib.util
import logging
import os
import re
import socket
import stat
import sys
import threading
import traceback
from collections.abc import Callable
from importlib import import_module
from itertools import count, takewhile
from pathlib import Path
from types import ModuleType

from yantrik.errors import YantrikError
from yantrik.host import systemd
from yantrik.host.auditlog import Audit
from yantrik.host.paths import Paths
from yantrik.policy.rights import APP_NAME
from yantrik.shell.app_host import HostedApp
from yantrik.shell.permits import Permits
from yantrik.surface import apps, daemon
from yantrik.surface.callers import Identify
from yantrik.surface.dispatch import Dispatcher
from yantrik.surface.server import Server

log = logging.getLogger(__name__)

MAX_OWN_APPS = 50
_DRAIN_SECONDS = 2.0


class AppRegistry:
    def __init__(
        self,
        paths: Paths,
        permits: Permits,
        audit: Audit,
        identify: Callable[[str], Identify],
        stall_seconds: float,
    ) -> None:
        self.apps: dict[str, HostedApp] = {}
        self.faults: list[str] = []
        self._paths, self._permits, self._audit = paths, permits, audit
        self._identify, self._stall_seconds = identify, stall_seconds
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []
        self._created: list[Path] = []
        passed = takewhile(bool, map(systemd.passed_socket, count(1)))
        self._passed = {Path(given.getsockname()).name: given for given in passed if given}
        self._remove_stale_sockets()
        if not paths.system:
            self._link_shell()
        for name in apps.BUILT_IN:
            self._serve(name, import_module(f"yantrik.shell.apps.{name}"))
        for file in sorted((paths.own_config / "apps").glob("[!._]*.py")):
            self._add(file)

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()
        for path in self._created:
            path.unlink(missing_ok=True)

    def _remove_stale_sockets(self) -> None:
        """A shell that was killed leaves sockets, perhaps of apps that have since been removed."""
        kept = {*self._passed, apps.socket_of(self._paths, "shell").name}
        for path in apps.sockets(self._paths):
            if path.name not in kept:
                path.unlink(missing_ok=True)

    def _link_shell(self) -> None:
        link = apps.socket_of(self._paths, "shell")
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(self._paths.socket("shell").name)
        self._created.append(link)

    def _add(self, file: Path) -> None:
        try:
            self._serve(self._name_of(file), _load(file))
        except (Exception, SystemExit) as error:  # noqa: BLE001 - one app must not stop the rest
            self.faults.append(f"{file} is not served: {_cause(error, file)}")
            log.warning("%s", self.faults[-1])

    def _name_of(self, file: Path) -> str:
        name = file.stem.lower()
        if not re.fullmatch(APP_NAME, name):
            raise YantrikError("name it with up to 32 letters, digits, '_' or '-'.")
        if name in self.apps or name in apps.RESERVED:
            raise YantrikError(f"the name {name!r} is taken. Rename the file.")
        if len(self.apps) >= len(apps.BUILT_IN) + MAX_OWN_APPS:
            raise YantrikError(f"there are {MAX_OWN_APPS} apps already. Remove one.")
        return name

    def _serve(self, name: str, module: ModuleType) -> None:
        app = HostedApp(name, module, self._paths, self._permits, self._audit)
        if not app.actions:
            raise YantrikError("it declares no action. Put @action(Grade.SAFE) on a function.")
        dispatcher = Dispatcher(app, self._identify(name))
        server = Server(self._listener(name), dispatcher, self._stall_seconds)
        self.apps[name] = app
        self._threads.append(threading.Thread(target=self._accept, args=[server], daemon=True))
        self._threads[-1].start()

    def _listener(self, name: str) -> socket.socket:
        path = apps.socket_of(self._paths, name)
        if passed := self._passed.get(path.name):
            return passed
        listener = daemon.listen(path)
        self._created.append(path)
        if self._paths.system:  # sandboxed minds have uids of their own; the arbiter decides
            path.chmod(0o666)
        return listener

    def _accept(self, server: Server) -> None:
        while not self._stop.is_set():
            server.accept(timeout=0.25)
        server.drain(_DRAIN_SECONDS)


def _load(file: Path) -> ModuleType:
    status = file.stat()
    if status.st_uid not in (0, os.getuid()) or status.st_mode & stat.S_IWOTH:
        raise YantrikError("another account can change it. Make it yours alone: chmod o-w")
    name = f"yantrik_app_{file.stem}"
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise YantrikError("it is not a Python file.")
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _cause(error: BaseException, file: Path) -> str:
    if isinstance(error, YantrikError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    cause = f"{type(error).__name__}: {error}"
    return f"line {lines[-1]}: {cause}" if lines else cause
