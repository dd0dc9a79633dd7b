"""Endpoints' keys, fetched from the vault as the person and kept in RAM."""

from yantrik.host.paths import Paths


class Keys:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths
