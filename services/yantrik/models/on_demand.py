"""A model that is loaded only when it is needed."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from yantrik.host.paths import Paths
from yantrik.models import library
from yantrik.models.library import Kind, Model

Loaded = TypeVar("Loaded")

_IDLE_SECONDS = 900


class OnDemand(Generic[Loaded]):
    """With an empty name, or until a model of that name is installed, there is none."""

    def __init__(
        self, name: str, kind: Kind, paths: Paths, load: Callable[[Model], Loaded]
    ) -> None:
        self._name, self._kind, self._paths, self._load = name, kind, paths, load
        self._lock = threading.Lock()
        self._loaded: Loaded | None = None
        self._used_at = 0.0

    @property
    def folder(self) -> Path | None:
        found = self._name and library.find(self._name, self._paths.model_folders())
        return found.folder if found else None

    def get(self) -> Loaded | None:
        with self._lock:
            if self._loaded is None and self.folder:
                self._loaded = self._load(library.need(self._name, self._kind, self._paths))
            self._used_at = time.monotonic()
            return self._loaded

    def release_after(self, idle_seconds: float) -> None:
        """Give back the model's RAM if nothing has asked for it for so long."""
        if time.monotonic() - self._used_at >= idle_seconds:
            self._loaded = None


class Idle:
    """The models that are let go when they are not in use, as for one stray foreign sentence."""

    def __init__(self, *models: OnDemand[Any]) -> None:
        self._models = models

    def release(self) -> None:
        for model in self._models:
            model.release_after(_IDLE_SECONDS)
