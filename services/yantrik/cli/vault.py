"""`yantrik vault`: secrets, encrypted under a passphrase."""

import os
import re
import resource
import signal
import sys
from typing import Any

import click

from yantrik.cli import vault_unlock
from yantrik.cli.connection import ask
from yantrik.cli.tables import print_table
from yantrik.errors import Exit
from yantrik.host import dumps
from yantrik.host.zones import local_zone_name
from yantrik.purge.vault_values import MIN_CHARACTERS
from yantrik.surface import secret_limits as limits
from yantrik.surface.client import RemoteError
from yantrik.surface.wire import Json, Refusal
from yantrik.terminal import secret_input
from yantrik.terminal.output import (
    complain,
    counted,
    json_option,
    minute,
    plain,
    print_json,
    print_result,
    warn,
)
from yantrik.terminal.secret_input import NoSecretArguments

_VARIABLE = re.compile("[A-Za-z_][A-Za-z0-9_]*")
_RUN_USAGE = "Write it as: yantrik vault run NAME=ENV [NAME=ENV...] -- COMMAND"
_CANNOT_RUN, _NO_SUCH_COMMAND = 126, 127  # as a shell exits

name_argument = click.argument("name")
replace_option = click.option(
    "--replace", "--force", is_flag=True, help="Write over a secret of this name."
)


@click.group()
@click.pass_context
def vault(ctx: click.Context) -> None:
    """Keep passwords and keys encrypted, and out of memory.

    Values and passphrases come from a hidden prompt, or from stdin if that is not a terminal.

    \b
      yantrik vault init
      yantrik vault store github
      yantrik vault run github=GH_TOKEN -- gh pr list
    """
    ctx.obj = dumps.forbid()


@vault.command(cls=NoSecretArguments)
@json_option
def init(as_json: bool) -> None:
    """Make the vault, and leave it unlocked."""
    if not secret_input.typed():
        [passphrase] = secret_input.piped_passphrases("the passphrase")
    elif vault_unlock.vault_state().get("exists", True):
        passphrase = ""  # do not ask for one in vain: the service says why it refuses
    else:
        warn("Without this passphrase the secrets are lost: it cannot be reset.")
        passphrase = secret_input.new_passphrase()
    result = ask("vault", "init", passphrase=passphrase)
    _report(result, as_json, f"The vault is made, and unlocked{_until(result)}.")


@vault.command(cls=NoSecretArguments)
@json_option
def unlock(as_json: bool) -> None:
    """Unlock the vault until it is locked or lies idle."""
    if secret_input.typed():
        vault_unlock.need_vault(vault_unlock.vault_state())
        result = vault_unlock.unlock_by_prompt()
    else:
        [passphrase] = secret_input.piped_passphrases("the passphrase")
        result = ask("vault", "unlock", passphrase=passphrase)
    held = counted(result["secrets"], "secret")
    _report(result, as_json, f"The vault is unlocked{_until(result)}. It holds {held}.")


@vault.command()
@json_option
def lock(as_json: bool) -> None:
    """Lock the vault now."""
    _report(ask("vault", "lock"), as_json, "The vault is locked.")


@vault.command(cls=NoSecretArguments)
@name_argument
@replace_option
@click.option(
    "--no-redact", is_flag=True, help="Leave it in memory: for a user name or another common word."
)
@json_option
def store(name: str, replace: bool, no_redact: bool, as_json: bool) -> None:
    """Keep a secret, and redact every copy of it in memory.

    The value comes from a hidden prompt or from stdin, less one final newline.
    """
    name = limits.checked_name(name)
    # First, since the command that feeds the pipe may be asking on this terminal too.
    value = None if secret_input.typed() else limits.checked_value(secret_input.value(name))
    replace = _may_replace(name, replace)
    value = value or secret_input.value(name)
    result = ask("vault", "store", name=name, value=value, replace=replace, redact=not no_redact)
    verb = {"stored": "Stored", "replaced": "Replaced", "unchanged": "Already stored:"}
    message, memory = f"{verb[result['outcome']]} {name}.", result["memory"]
    if memory["sought"] and not (memory["redacted"] or memory["problem"]):
        message += " Memory held no copy of it."
    _report(result, as_json, message)
    if not (memory["sought"] or no_redact):
        warn(f"It has under {MIN_CHARACTERS} characters, so it is not kept out of memory.")


@vault.command()
@name_argument
@click.option("--length", type=int, default=32, show_default=True, help="From 8 to 1,024.")
@click.option("--symbols", is_flag=True, help="Use punctuation besides letters and digits.")
@replace_option
@json_option
def generate(name: str, replace: bool, as_json: bool, **recipe: Any) -> None:
    """Keep a new random secret, without showing it."""
    name = limits.checked_name(name)
    result = ask("vault", "generate", name=name, replace=_may_replace(name, replace), **recipe)
    message = f"Generated {name}, of {result['length']} characters. `yantrik vault get` shows it."
    _report(result, as_json, message)


@vault.command(cls=NoSecretArguments)
@name_argument
@click.option("-n", "--no-newline", is_flag=True, help="Print no newline after it.")
@json_option
def get(name: str, no_newline: bool, as_json: bool) -> None:
    """Print a secret's value."""
    vault_unlock.offer_unlock()
    result = ask("vault", "get", name=name)
    if as_json:
        print_json(result)
    elif sys.stdout.isatty():
        click.echo(plain(result["value"].replace("\r\n", "\n")), nl=not no_newline)
    else:
        click.echo(result["value"].encode(), nl=not no_newline)  # as bytes, it goes unchanged


@vault.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the secrets' names."""
    vault_unlock.offer_unlock()
    result = ask("vault", "list_secrets", zone=local_zone_name())
    if as_json:
        print_json(result)
    elif not result["secrets"]:
        warn("The vault is empty. Add to it: yantrik vault store NAME")
    else:
        rows = [
            (s["id"], minute(s["changed"]), "yes" if s["redact"] else "no", s["name"])
            for s in result["secrets"]
        ]
        print_table(["Id", "Changed", "Redacted", "Name"], rows)


@vault.command(cls=NoSecretArguments)
@name_argument
@click.option("-y", "--yes", is_flag=True, help="Do not ask, even on a terminal.")
@json_option
def delete(name: str, yes: bool, as_json: bool) -> None:
    """Delete a secret for good."""
    name = limits.checked_name(name)
    vault_unlock.offer_unlock()
    asks = secret_input.typed() and not yes and _holds(name)
    if asks and not secret_input.confirm(f"Delete {name} for good?"):
        raise click.Abort
    _report(ask("vault", "delete", name=name), as_json, f"Deleted {name}.")


@vault.command(cls=NoSecretArguments)
@json_option
def passwd(as_json: bool) -> None:
    """Change the passphrase. Piped, it reads the old one and then the new, one a line."""
    if secret_input.typed():
        vault_unlock.need_vault(vault_unlock.vault_state())
        old, new = secret_input.hidden("Current passphrase: "), secret_input.new_passphrase()
    else:
        old, new = secret_input.piped_passphrases("the current passphrase", "the new one")
    _report(ask("vault", "passwd", old=old, new=new), as_json, "The passphrase is changed.")


class _KeepsSeparator(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Keep the first `--`, which click would drop: it separates secrets from the command."""
        asks_help = bool(args) and args[0] in ctx.help_option_names
        return super().parse_args(ctx, args if asks_help else ["--", *args])


@vault.command(cls=_KeepsSeparator)
@click.argument("words", metavar="NAME=ENV... -- COMMAND...", nargs=-1)
@click.pass_obj
def run(core_limits: tuple[int, int], words: tuple[str, ...]) -> None:
    """Run a command with each secret NAME in the variable ENV.

    The command takes this process's place, so signals and the exit code are its own.
    """
    names, command = _parse_run(words)
    vault_unlock.offer_unlock()
    environment = dict(os.environb)
    for variable, name in names.items():
        try:
            value = ask("vault", "get", name=name, purpose="run")["value"]
        except RemoteError as error:
            if error.exit_code == Exit.NOT_FOUND and len(names) > 1:
                warn(f"Pair {list(names).index(variable) + 1} of {len(names)} cannot be filled.")
            raise
        environment[variable.encode()] = value.encode()
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, core_limits)
    try:
        os.execvpe(command[0], command, environment)
    except OSError as error:
        complain(f"Cannot run {command[0]}: {error.strerror}. Check its name and its mode.")
        sys.exit(_NO_SUCH_COMMAND if isinstance(error, FileNotFoundError) else _CANNOT_RUN)


def _parse_run(words: tuple[str, ...]) -> tuple[dict[str, str], tuple[str, ...]]:
    """Return the secret's name for each variable, and the command."""
    split = words.index("--") if "--" in words else 0
    pairs, command = words[:split], words[split + 1 :]
    if not (pairs and command and command[0]):
        raise Refusal(f"It needs a secret, then '--', then a command. {_RUN_USAGE}")
    names: dict[str, str] = {}
    for pair in pairs:
        name, _, variable = pair.partition("=")
        if not _VARIABLE.fullmatch(variable):
            raise Refusal(f"ENV must be a variable's name, such as GH_TOKEN. {_RUN_USAGE}")
        if variable in names:
            raise Refusal("Two secrets are given the same variable. Give each its own.")
        names[variable] = limits.checked_name(name)
    return names, command


def _may_replace(name: str, replace: bool) -> bool:
    """Unlock, and settle whether a secret of this name may be written over."""
    vault_unlock.offer_unlock()
    if replace or not secret_input.attended() or not _holds(name):
        return replace
    if not secret_input.confirm(f"{name} exists. Replace it, and lose its value?"):
        raise click.Abort
    return True


def _holds(name: str) -> bool:
    return any(secret["name"] == name for secret in ask("vault", "list_secrets")["secrets"])


def _until(result: Json) -> str:
    minutes = result["idle_minutes"]
    return f" until it lies idle for {minutes:g} min" if minutes else ""


def _report(result: Json, as_json: bool, message: str) -> None:
    print_result(result, as_json, message)
    if "memory" in result and not as_json:
        vault_unlock.report_redaction(result["memory"])
