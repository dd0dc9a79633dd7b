"""Commands that read private keys and stores of credentials."""

import re
from itertools import pairwise

from yantrik.redaction.key_files import is_key_name
from yantrik.shell.apps.harm.programs import Run, names
from yantrik.shell.apps.harm.scope import Scope, could_be, could_be_under, parts
from yantrik.shellsyntax import unquoted

HARM = "reads a private key or a store of credentials"

_OPEN_NAME = re.compile(
    r"config.*|known_hosts.*|authorized_keys.*|allowed_signers|.*\.(?:pub|conf)"
)
_IN_A_HOME = names(
    ".ssh .gnupg .password-store .netrc .git-credentials .pgpass .pypirc .vault-token"
    " .aws/credentials .aws/sso .azure .docker/config.json .kube/config .cargo/credentials.toml"
    " .config/gh/hosts.yml .config/gcloud .config/sops/age .config/yantrik/tokens"
    " .local/share/keyrings .local/share/kwalletd .local/share/yantrik/vault"
    " .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json"
)
_OF_THE_SYSTEM = names(
    "/etc/shadow /etc/shadow- /etc/gshadow /etc/ssl/private /etc/wireguard"
    " /etc/NetworkManager/system-connections /var/lib/yantrik/vault"
)
# These name a key, or use it, without showing it.
_NON_READERS = names(
    "ls stat file du wc test [ [[ cd pushd echo printf realpath readlink dirname basename find"
    " tree chmod chown chgrp mkdir touch rm shred tee sha256sum md5sum export for"
    " ssh-keygen ssh-add ssh-copy-id"
)
_COPIERS = names("cp mv ln install scp rsync")
_SEARCHERS = names("grep egrep fgrep rg sed awk gawk jq")  # the first operand is a pattern
_VIEWERS = names(
    "cat tac head tail less more bat nl od xxd hexdump strings base64 base32 dd cut sort uniq rev"
    " paste fold diff tar zip 7z gzip xz vi vim view nano curl wget"
)
_READERS = _COPIERS | _SEARCHERS | _VIEWERS
_USES_A_KEY = names("-i --identity --key --key-file --private-key --ssh-key --kubeconfig")
_WRITES_OR_SKIPS = names("-out -keyout of --exclude --exclude-dir IdentityFile -oIdentityFile")
# A reader's options whose value it does not show.
_NOT_READ_OUT = {
    "scp": names("-i"),
    "curl": names("--key -o --output"),
    "wget": names("--private-key -O"),
    "grep": names("-A -B -C -m"),
    "rg": names("-A -B -C -m"),
}
_EXPORTS = re.compile(
    r"gpg2? .*--export-secret|secret-tool (?:lookup|search)|(?:go)?pass show|gh auth token"
    r"|getent g?shadow|git credential fill|nmcli .*--show-secrets|aws configure export-credentials"
    r"|openssl (?:rsa|ec|pkey) (?!.*-(?:pubout|pubin|noout|out)\b)"
    r"|yantrik vault (?:get|run)\b|yos act vault get\b"
)
_PATH_IN_CODE = re.compile(r"[\w.~/*-]+")


def is_secret(word: str, scope: Scope) -> bool:
    path = parts(scope.path(word))
    return bool(path) and (is_key_name(unquoted(path[-1])) or _in_store(path, scope))


def judge(run: Run, scope: Scope) -> str | None:
    if _EXPORTS.match(unquoted(" ".join([run.program, *run.args]))):
        return HARM
    if run.program in _NON_READERS:
        return None
    if run.program in _READERS:
        return HARM if any(is_secret(word, scope) for word in _files_of(run)) else None
    words = _files_of(run)
    if run.is_interpreter:
        words = _PATH_IN_CODE.findall(unquoted(" ".join([*words, run.input])))
    # For any other program `api.key` may mean anything, so only a path into a store counts.
    paths = (parts(scope.path(word)) for word in words if "/" in word and " " not in unquoted(word))
    return HARM if any(_in_store(path, scope) for path in paths) else None


def _files_of(run: Run) -> list[str]:
    """Return the arguments that may name a file whose content the program shows or copies."""
    usual = names("") if run.program in _READERS else _USES_A_KEY
    skipped = _WRITES_OR_SKIPS | _NOT_READ_OUT.get(run.program, usual)
    words = [
        word
        for before, word in pairwise(run.words)
        if before not in skipped and word.partition("=")[0] not in skipped
        if "=" in word or not word.startswith("-")
        if not word.startswith(("http://", "https://"))
    ]
    if run.program in _SEARCHERS:
        words = [word for word in words if not word.startswith("-")][1:]
    elif run.program in _COPIERS and not run.has("", "-t", "--target-directory"):
        words = [word for word in words[:-1] if not unquoted(word).startswith("ssh ")]
    return [word.rpartition("=")[2].removeprefix("@").removeprefix("file://") for word in words]


def _in_store(path: list[str], scope: Scope) -> bool:
    """Return whether the path is a store of credentials, or lies in one."""
    if any(could_be_under(path, parts(store)) for store in (*_OF_THE_SYSTEM, *scope.stores)):
        return "*" not in path[:2]  # a search of /etc/* is after something else
    if len(path) == 3 and path[0] == "proc" and path[2] == "environ":
        return path[1] != "self"
    hidden = (path[at:] for at, name in enumerate(path) if name.startswith("."))
    return any(_in_home_store(rest) for rest in hidden)


def _in_home_store(path: list[str]) -> bool:
    if could_be(path[0], ".ssh") or could_be(path[0], ".gnupg"):
        return not any(_OPEN_NAME.fullmatch(name) for name in path[1:])
    return path == [".aws"] or any(could_be_under(path, parts(store)) for store in _IN_A_HOME)
