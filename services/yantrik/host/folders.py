"""The folders of this installation, as plain strings: a hook has no time to load pathlib."""

import os

SYSTEM_CONFIG = "/etc/yantrik"
SYSTEM_STATE = "/var/lib/yantrik"
SYSTEM_RUN = "/run/yantrik"

TOKENS = "tokens"  # in the person's settings
SPOOL = "spool"  # in the state
INCOGNITO = "incognito"  # the memory service keeps this file in the spool while it is on


def find() -> tuple[str, str, str, str]:
    """Return the folders of machine settings, personal settings, state and sockets.

    Under YANTRIK_HOME if set, else the system's if its services are installed, else this user's.
    """
    if chosen := os.environ.get("YANTRIK_HOME"):
        home = os.path.expanduser(chosen)
        home = home if os.path.isabs(home) else os.path.join(os.getcwd(), home)
        return f"{home}/config", f"{home}/config", f"{home}/state", f"{home}/run"
    if os.path.isdir(SYSTEM_RUN):
        # Not XDG_CONFIG_HOME: the daemons cannot see the person's environment.
        return SYSTEM_CONFIG, os.path.expanduser("~/.config/yantrik"), SYSTEM_STATE, SYSTEM_RUN
    return (
        SYSTEM_CONFIG,
        xdg("XDG_CONFIG_HOME", ".config"),
        xdg("XDG_DATA_HOME", ".local/share"),
        # Not XDG_RUNTIME_DIR: it is unset under cron and emptied at logout.
        f"{xdg('XDG_STATE_HOME', '.local/state')}/run",
    )


def xdg(variable: str, default: str) -> str:
    return f"{os.environ.get(variable) or os.path.expanduser(f'~/{default}')}/yantrik"
