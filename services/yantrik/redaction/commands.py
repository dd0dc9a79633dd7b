"""Passwords that only one program's syntax gives away, such as mysql -pX or curl -u a:b."""

import re
from collections.abc import Iterator

from yantrik.redaction.patterns import Finding, Lazy, mentions
from yantrik.redaction.prose import spoken_secret
from yantrik.redaction.values import end_of, read_value

# Up to 24 more words of the same command.
_ARGUMENTS = r"(?:(?:[ \t]|\\\r?\n){1,40}+[^\s|;&][^\s;]{0,300}+){0,24}?(?:[ \t]|\\\r?\n){1,40}+"
_USER = r"[\"']?[^\s:\"']{0,100}+:"


def _option(programs: str, option: str) -> tuple[tuple[str, ...], Lazy]:
    names = tuple(programs.split("|"))
    return names, Lazy(rf"(?<![\w-])(?:{programs})[\w.]{{0,12}}+{_ARGUMENTS}(?:{option})")


def _syntax(cue: str, lead_in: str) -> tuple[tuple[str, ...], Lazy]:
    return (cue,), Lazy(lead_in, re.IGNORECASE)


# Each pattern ends where the password starts.
_RULES = (
    _option("mysql|mariadb|mariadb-dump|7z|unrar", r"-p(?=[^\s])(?!\d{2,5}:\d)"),
    _option("curl", rf"(?:-[a-zA-Z]{{0,4}}[uU] ?|--(?:proxy-)?user[ =]){_USER}"),
    _option("http", rf"(?:-a|--auth)[ =]{_USER}"),
    _option("docker login|podman login|registry login|az login|oc login|cf login", r"-p[ =]"),
    _option("gh secret set", r"(?:-b|--body)[ =]"),
    _option("mongo|ftp", r"-p (?!\d{2,5}\b)"),
    _option("redis-cli|valkey-cli", r"-a "),
    _option("sqlcmd|mosquitto_|ipmitool|zip|unzip", r"-P ?"),
    _option("ldap", r"-w ?"),
    _option("ssh-keygen", r"-[NP] "),
    _option("smbclient|rpcclient", r"-U ?[^\s%]{1,100}+%"),
    _option("openssl", r"-pass(?:in|out|word)? [\"']?pass:|-k "),
    _syntax("sshpass", r"\bsshpass (?:-v )?(?-i:-p) ?"),
    _syntax("htpasswd", r"\bhtpasswd -(?=[a-z]{0,4}b)(?:[a-z]{0,4}n[a-z]{0,4}|[a-z]+ \S+) \S+ "),
    _syntax("identified ", r"\bidentified (?:with \w{1,40} )?by (?=[\"'])"),
    _syntax("chpasswd", r"\becho [\"']?[\w-]{1,40}+:(?=[^|\n]{1,200}+\| ?(?:sudo )?chpasswd)"),
    _syntax(
        "echo ",
        r"\becho (?:-n )?(?=[^|\n]{1,200}+\|[^|\n]{0,120}?"
        r"(?:(?-i:sudo -S)|--password-stdin|--with-token|passwd --stdin))",
    ),
    _syntax("securestring", r"\bConvertTo-SecureString (?:-String )?(?=[\"'])"),
    _syntax("requirepass", r"\brequirepass "),
)


def find(text: str, lowered: str) -> Iterator[Finding]:
    """Passwords in the short options of well-known programs."""
    if not mentions(lowered, (" -", "|", "identified ", "requirepass", "securestring")):
        return
    for cues, pattern in _RULES:
        if mentions(lowered, cues):
            yield from _passwords_after(pattern(), text)


def _passwords_after(lead_in: re.Pattern[str], text: str) -> Iterator[Finding]:
    position = 0
    while match := lead_in.search(text, position):
        position = match.end()
        value = read_value(text, position)
        if not value or value.text.startswith("-"):
            continue
        is_attached = not match[0].endswith(" ")
        if is_attached or spoken_secret(text, value, plain_words=True, ends_clause=False):
            position = end_of(value, text)
            yield Finding(value.start, position, "password")
