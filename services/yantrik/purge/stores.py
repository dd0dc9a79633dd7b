"""The services that store text, which the purger and the vault both go through."""

from yantrik.host.paths import Paths

STORES = ("memory", "brain")
"""A test checks that these are exactly the services that declare `erase`."""


def stores(paths: Paths) -> list[str]:
    """Return the stores, less any that has never run here and so holds nothing."""
    return [name for name in STORES if name == "memory" or paths.has_run(name)]
