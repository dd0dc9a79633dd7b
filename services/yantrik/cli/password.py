"""`yantrik password`: set the password that sudo asks for."""

import os
import pwd
import shutil
import subprocess
import sys

import click

from yantrik.errors import YantrikError
from yantrik.host import paths, persistence
from yantrik.terminal.output import json_option, print_result


@click.command()
@json_option
def password(as_json: bool) -> None:
    """Set this account's password, which sudo then asks for.

    On the live system it is kept with the memory, so it lasts for as long as that does.
    """
    account = own_account()
    choose(account)
    # The image saves the hash with the state; any other system has it in /etc.
    lasts = any(
        persistence.describe(folder).persistent
        for folder in (paths.SYSTEM_STATE, paths.SYSTEM_CONFIG.parent)
    )
    until = "from now on" if lasts else "until shutdown: there is no persistence disk to keep it on"
    said = f"The password of {account} is set. sudo asks for it {until}."
    print_result({"account": account, "persistent": lasts}, as_json, said)


def own_account() -> str:
    """Return the account at the keyboard. Under sudo that is the caller, not root."""
    if os.getuid() == 0 and (caller := os.environ.get("SUDO_USER")):
        return caller
    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        raise YantrikError(
            f"User id {os.getuid()} has no account. Run this as the person."
        ) from None


def has_password() -> bool | None:
    """Return whether the account has a password, or None if that cannot be told."""
    try:
        status = subprocess.run(
            ["passwd", "--status", own_account()], check=True, capture_output=True, text=True
        )
    except (OSError, subprocess.CalledProcessError, YantrikError):
        return None
    return status.stdout.split()[1:2] != ["NP"]


def choose(account: str) -> None:
    """Have passwd ask for a new password, so that it never passes through this process."""
    try:
        done = subprocess.run(["passwd", account], check=False, stdout=sys.__stderr__)
    except FileNotFoundError:
        raise YantrikError("The passwd command is missing. Install the passwd package.") from None
    if done.returncode:
        raise YantrikError("The password was not changed. Run 'yantrik password' to try again.")
    if shutil.which("sudo"):
        # Or sudo would go on trusting this terminal for a while.
        subprocess.run(["sudo", "--remove-timestamp"], check=False, capture_output=True)
