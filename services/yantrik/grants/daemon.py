"""The entry point of yantrik-grants."""

from yantrik.grants.app import GrantsApp
from yantrik.surface import daemon


def main() -> int:
    return daemon.run("grants", GrantsApp, lambda app: app.identify)
