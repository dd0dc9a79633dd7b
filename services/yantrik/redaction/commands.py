"""Secrets that only a command's syntax gives away: mysql -pX, set -x API_TOKEN X."""

import re
from collections.abc import Iterator

from yantrik.redaction.names import classify
from yantrik.redaction.patterns import Finding, Lazy, mentions
from yantrik.redaction.remarks import describes, end_of_secret, is_cryptic
from yantrik.redaction.values import Value, end_of, is_random, read_value

# Up to 24 more words of the same command.
_ARGUMENTS = r"(?:(?:[ \t]|\\\r?\n){1,40}+[^\s|;&][^\s;]{0,300}+){0,24}?(?:[ \t]|\\\r?\n){1,40}+"
_USER = r"[\"']?[^\s:\"']{0,100}+:"
_WORD = r"""(?:"[^"\n]{0,200}+"|'[^'\n]{0,200}+'|[^\s|;&<>"'-](?:\\ |[^\s|;&]){0,200}+)"""
_WITH_A_VALUE = "m|n|H|R|S|salt|method|path|address|registry|host"
_FLAGS = rf"(?: ++--?(?:(?:{_WITH_A_VALUE}) {_WORD}|\w[\w=.,:/-]{{0,100}}+)){{0,8}}+"
_COMMAND_ENDS = Lazy(r"""["'`]?(?:[ \t]*+(?:$|[\n|;&>)#]|\d>)| ++-|`)""")


def _option(programs: str, option: str) -> tuple[tuple[str, ...], Lazy]:
    names = tuple(programs.split("|"))
    return names, Lazy(rf"(?<![\w-])(?:{programs})[\w.]{{0,12}}+{_ARGUMENTS}(?:{option})")


def _syntax(cue: str, lead_in: str) -> tuple[tuple[str, ...], Lazy]:
    return (cue,), Lazy(lead_in, re.IGNORECASE)


def _position(command: str, skipped: int = 0) -> tuple[tuple[str, ...], Lazy]:
    """Make a rule for a secret that follows `command`, any options and `skipped` arguments."""
    program, *verbs = command.split()
    lead_in = "".join(f"{_FLAGS} ++(?:{word})" for word in (*verbs, *[_WORD] * skipped))
    return tuple(program.split("|")), Lazy(rf"(?<![\w-])(?:{program}){lead_in}{_FLAGS} ++")


# Each pattern ends where the password starts.
_OPTIONS = (
    _option("mysql|mariadb|mariadb-dump|7z|rar|unrar", r"-h?p(?=[^\s])(?!\d{2,5}:\d)"),
    _option("curl", rf"(?:-[a-zA-Z]{{0,4}}[uU] ?|--(?:proxy-)?user[ =]){_USER}"),
    _option("http|xh", rf"(?:-a|--auth)[ =]{_USER}"),
    _option("skopeo|podman|buildah|etcdctl", rf"--(?:(?:src-|dest-)?creds|user)[ =]{_USER}"),
    _option("lftp", r"-u [\"']?[^\s,]{1,100}+,"),
    _option("docker login|podman login|registry login|az login|oc login|cf login", r"-p[ =]"),
    _option("gh secret set", r"(?:-b|--body)[ =]"),
    _option("secret set|put-parameter", r"--value[ =]"),
    _option("create secret", r"--from-literal[ =][\"']?(?!user)[\w.-]{1,80}+="),
    _option("mongo|ftp|cqlsh|cypher-shell|rdesktop|steghide|twine", r"-p (?!\d{2,5}\b)"),
    _option("useradd|usermod", r"-p (?=[\"']|\S{0,40}?\d)"),
    _option("-keychain|pihole", r"-p "),
    _option("redis-cli|valkey-cli", r"-a |(?:AUTH|auth) "),
    _option("sqlcmd|bcp|mosquitto_|ipmitool|zip|unzip", r"-P ?"),
    _option("ldap|add-generic-password|add-internet-password", r"-w ?"),
    _option("slappasswd|ldappasswd", r"-s "),
    _option("ssh-keygen", r"-[NP] "),
    _option("snmp", r"-[AX] |-c (?!public)"),
    _option("smbclient|rpcclient", r"-U ?[^\s%]{1,100}+%"),
    _option("openssl", r"-pass(?:in|out|word)? [\"']?pass:|-k "),
    _option("freerdp|xfreerdp|wlfreerdp|cmdkey", r"/p(?:ass)?:"),
    _option("sqlplus|expdp|impdp|rman", r"\w{1,40}+/(?=[^\s/@]{1,80}+(?:@|\s|$))"),
    _option("iwconfig", r"(?:key|enc) (?:s:)?"),
    _option("nmcli|wpa_cli", r"(?:password|[\w.-]{0,30}?psk) (?:'(?=\"))?"),
    _option("rclone config", r"pass(?:word)? "),
    _option("mysqladmin|mariadb-admin", r"password "),
    _option("uci set", r"wireless\.\S{1,60}?\.key="),
    _option("doctl", r"-t "),
    _option("pdftk", r"(?:user|owner|input)_pw "),
    _option("bundle config", rf"[\w-]{{1,60}}+\.[\w./-]{{2,80}}+ {_USER}"),
    _syntax("sshpass", r"\bsshpass (?:-v )?(?-i:-p) ?"),
    _syntax("htpasswd", r"\bhtpasswd -(?=[a-z]{0,4}b)(?:[a-z]{0,4}n[a-z]{0,4}|[a-z]+ \S+) \S+ "),
    _syntax("identified ", r"\bidentified (?:with \w{1,40} )?by (?=[\"'])"),
    _syntax("securestring", r"\bConvertTo-SecureString (?:-String )?(?=[\"'])"),
    _syntax("networksetup", rf"-setairportnetwork \w++ {_WORD} "),
    _syntax("-storepasswd", r"\bx11vnc -storepasswd "),
    _syntax("requirepass", r"\brequirepass "),
    _syntax("pgpass", r"(?<![\w.*-])[\w.*-]{1,80}+:(?:\d{2,5}|\*):[\w*-]{1,63}+:[\w*-]{1,63}+:"),
)
_POSITIONS = (
    _position("wpa_passphrase", 1),
    _position("rabbitmqctl add_user|change_password|authenticate_user", 1),
    _position("mosquitto_passwd", 2),
    _position("vault|bao login|unseal"),
    _position("vault|bao operator unseal"),
    _position("cargo|wandb login"),
    _position("bw unlock"),
    _position("bw login", 1),
    _position("cf auth", 1),
    _position("mc alias set", 3),
    _position("net user", 1),
    _position("samba-tool user create|add", 1),
    _position("openssl passwd"),
    _position("mkpasswd"),
    _position("rclone obscure"),
    _position("pihole setpassword"),
    _position("ngrok config add-authtoken"),
    _position("ngrok authtoken"),
    _position("grafana-cli admin reset-admin-password"),
    _position(r"poetry|composer config http-basic\.\S++", 1),
    _position(r"poetry|composer config (?:pypi-token|github-oauth|gitlab-token|bearer)\.\S++"),
    _position("yantrik vault store", 1),
)
_CUES = {cue for cues, _ in (*_OPTIONS, *_POSITIONS) for cue in cues}
_SETTER = Lazy(
    r"(?i)(?<![\w-])(?:(?P<shell>set(?: ++-\w++){1,3}+|setenv|setx(?: /m)?|set-env(?:ironment)?"
    r"|(?:config|configure|secrets?|env|settings|variables?)[ :](?:set|put|add))"
    r"|set|config|write|export|define)(?= )"
)
# A name and its value, after options and at most two other arguments.
_ARGUMENT = Lazy(r""" ++(?:--?\w\S{0,100}+ ++){0,6}+(["']?)([^\s"'=|;&]{1,200}+)\1(?= )""")
_BEFORE_VALUE = Lazy(r" ++(?:(?:--value|-value|-string|--secret|--|to) ++)?")
_CALL = Lazy(r"""(?i)(?:setEnvironmentVariable|setenv|putenv|setProperty)\(["']([\w.]++)["'], ?""")
_PROPERTY = Lazy(r"[:/.]|=.|^[a-z]++[_-]\w++$")  # a port, path, setting or project's name
_USER_THEN_P = Lazy(
    rf" (?:-[uU]|--user(?:name)?)[ =]{_WORD}(?: ++-[a-oq-zA-OQ-Z] {_WORD}){{0,3}}+ -[pP] "
    rf"|\blogin{_ARGUMENTS}-p "
)


def find(text: str, lowered: str) -> Iterator[Finding]:
    if " " not in text:
        return
    named = set(filter(lowered.__contains__, _CUES))
    for rules, by_position in ((_OPTIONS, False), (_POSITIONS, True)) if named else ():
        for cues, pattern in rules:
            if not named.isdisjoint(cues):
                yield from _passwords_after(pattern(), text, by_position)
    if mentions(lowered, ("set", "config", "write ", "export ", "define ", " put ", " add ")):
        yield from _settings(text)
    if mentions(lowered, ("env(", "variable(", "property(")):
        yield from _set_by_calls(text)
    if " -p " in lowered:  # in any program, once a user is named
        for option in _USER_THEN_P().finditer(text):
            value = read_value(text, option.end())
            if value and is_cryptic(value.text) and not _PROPERTY().search(value.text):
                yield Finding(value.start, end_of(value, text), "password")


def _passwords_after(lead_in: re.Pattern[str], text: str, by_position: bool) -> Iterator[Finding]:
    position = 0
    while match := lead_in.search(text, position):
        position = match.end()
        value = read_value(text, position)
        if not value or value.text.startswith("-"):
            continue
        if by_position:
            found = _is_argument(text, value, plain_words=_starts_command(text, match.start()))
        else:
            found = not match[0].endswith(" ") or _is_no_remark(text, value)
        if found:
            position = end_of(value, text)
            yield Finding(value.start, position, "password")


def _starts_command(text: str, position: int) -> bool:
    before = text[max(0, position - 12) : position].rstrip(" ")
    return not before[-1:].isalnum() or before.endswith(("sudo", "doas", "exec", "run"))


def _is_argument(text: str, value: Value, *, plain_words: bool) -> bool:
    """Whether the value is a secret argument. A plain word counts only if it ends the command."""
    word = value.text
    if re.match(r"[\w-]++=[^=]|@", word) or (word.isupper() and classify(word)):
        return False  # a setting, a file, or a manual's placeholder
    if plain_words and _COMMAND_ENDS().match(text, end_of(value, text)):
        return _is_no_remark(text, value)
    return end_of_secret(text, value, plain_words=False) > 0


def _is_no_remark(text: str, value: Value) -> bool:
    if value.text.isalpha() and value.text.isascii() and not value.quoted:
        return value.text == "secret" or not describes(value.text, owned=True)
    return end_of_secret(text, value, plain_words=True, ends_clause=False) > 0


def _set_by_calls(text: str) -> Iterator[Finding]:
    for call in _CALL().finditer(text):
        name, value = classify(call[1]), read_value(text, call.end())
        if name and name.sure and value and value.quoted:
            yield Finding(value.start, end_of(value, text), name.kind)


def _settings(text: str) -> Iterator[Finding]:
    """Find any tool's "set NAME VALUE", where NAME is a secret's name."""
    for setter in _SETTER().finditer(text):
        position = setter.end()
        for skipped in range(3):
            if not (argument := _ARGUMENT().match(text, position)):
                break
            position, label = argument.end(), argument[2]
            name, gap = classify(label), _BEFORE_VALUE().match(text, argument.end())
            if not (name and gap and (value := read_value(text, gap.end()))):
                continue
            is_identifier = not (label.isalpha() and (label.islower() or label.istitle()))
            is_command = bool(setter["shell"]) or (is_identifier and setter[0].islower())
            plain = name.sure and is_command and not skipped and "to " not in gap[0]
            plain &= not setter[0].endswith("add")  # "env add NAME production"
            if name.sure and (is_command or is_identifier):
                found = _is_argument(text, value, plain_words=plain)
            else:
                found = len(value.text) >= 16 and is_random(value.text) and is_command
            if found and not value.text.startswith("-"):
                yield Finding(value.start, end_of(value, text), name.kind)
