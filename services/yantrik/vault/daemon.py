"""The entry point of yantrik-vault."""

from yantrik.surface import daemon
from yantrik.vault.app import VaultApp


def main() -> int:
    return daemon.run("vault", VaultApp)
