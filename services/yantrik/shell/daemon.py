"""The entry point of yantrik-shell."""

from yantrik.shell.app import ShellApp
from yantrik.surface import daemon


def main() -> int:
    return daemon.run("shell", ShellApp, lambda app: app.identify)
