"""Secrets given on standard input: echo X | docker login, passwd <<< X, echo X > token.txt."""

import re
from collections.abc import Iterator

from yantrik.language.words import word_set
from yantrik.redaction.names import classify
from yantrik.redaction.patterns import Finding, Lazy, mentions
from yantrik.redaction.values import is_placeholder

_WORD = r"""(?:\$?"[^"\n]{0,2000}+"|\$?'[^'\n]{0,2000}+'|[^\s|;&<>"'()`]{1,2000}+)"""
_WORDS = Lazy(_WORD)
_PRINTED = Lazy(
    rf"(?<![\w-])(?P<program>echo|printf|yes)(?: -[neE]{{1,3}}| --)*+"
    rf"(?P<words>(?: ++{_WORD}){{1,8}}+)"
)
# What follows the words: more of them in a group, then a pipe or a file.
_DESTINATION = Lazy(
    r"(?:; ?(?:echo|sleep) [^\n|;)}]{0,200}+){0,6}+;? ?[)}]? *+"
    r"(?:\|(?!\|)(?P<reader>[^\n;&]{1,300}+)|>>? ?(?P<file>[^\s;&|]{1,200}+))"
)
_HERE = Lazy(rf"<<< ?(?P<word>{_WORD})|<<-? ?[\"']?(?P<end>\w{{1,20}}+)[\"']?[^\n]{{0,200}}+\n")
_TAKES_A_SECRET = Lazy(
    r"\b(?:log-?in|signin|\w{0,12}passwd|kinit|unlock|unseal|cryptsetup|keyring set|su|ssh-add"
    r"|secret-tool store|(?:go)?pass (?:insert|add)|vault (?:store|init|kv put)|systemd-creds"
    r"|secrets? (?:create|set|put|add|versions add)|encrypt_string|load-key|add-key|sshpass)"
    r"\b(?![./-])"
    r"|\bsudo(?: -\w++)*? -[a-zA-Z]{0,3}S|--stdin(?:pass)?\b(?<=pass)|--with-(?:token|api-key)"
    r"|-(?:pass(?:word|wd|phrase)?|token|key|secret)"
    r"-(?:stdin|on-stdin|fd[ =]0|file[ =](?:-|/dev/stdin))"
    r"|-pass(?:in)? stdin|\b(?:env add|read(?: -\w++)*+) (?P<name>\w{1,80}+)"
)
# These read text, so "echo hello | grep login" gives away nothing.
_FILTERS = word_set("grep egrep rg sed awk cut tr wc sort head tail cat xargs jq less mail git tee")
# An answer to a prompt, printf's format, or a setting, which the rules for fields read.
_NO_SECRET = Lazy(r"(?i)y|n|(?:%s|\W)*+|\w++=[^=].*")
_ESCAPED_LINE = Lazy(r"(?:(?!\\n)[^\n])++")


def find(text: str, lowered: str) -> Iterator[Finding]:
    if mentions(text, ("|", ">")) and mentions(text, ("echo ", "printf ", "yes ")):
        for printed in _PRINTED().finditer(text):
            if (to := _DESTINATION().match(text, printed.end())) and _is_for_secrets(to):
                for word in _WORDS().finditer(text, *printed.span("words")):
                    yield from _lines(text, *word.span(), to[0])
    if "<<" in text:
        for here in _HERE().finditer(text):
            yield from _here_text(text, here)


def _is_for_secrets(destination: re.Match[str]) -> bool:
    if destination["reader"]:
        return any(map(_reads_a_secret, destination["reader"].split("|")))
    name = classify(destination["file"].rpartition("/")[2].removesuffix(".txt"))
    return name is not None and name.sure and not destination["file"].endswith("etc/passwd")


def _reads_a_secret(command: str) -> bool:
    program = [word for word in command.split() if word != "sudo"][:1]
    if not _FILTERS.isdisjoint(program) or not (taker := _TAKES_A_SECRET().search(command)):
        return False
    return not taker["name"] or classify(taker["name"]) is not None


def _here_text(text: str, here: re.Match[str]) -> Iterator[Finding]:
    command = re.split(r"[\n;|&]", text[max(0, here.start() - 300) : here.start()])[-1]
    command = here[0].partition("|")[2] if here["end"] and "|" in here[0] else command  # cat <<A |
    is_a_script = here["end"] and re.search(r"\bsu\b|\bsudo -S", command)
    if is_a_script or not _reads_a_secret(command):
        return
    if here["word"]:
        yield from _lines(text, *here.span("word"), command)
    elif (end := text.find(f"\n{here['end']}", here.end() - 1, here.end() + 2000)) > 0:
        yield from _lines(text, here.end(), end, command)


def _lines(text: str, start: int, end: int, reader: str) -> Iterator[Finding]:
    """Yield each line of an argument or here-document, without quotes, formats and variables."""
    start += text.startswith(("$'", '$"'), start)
    if text[start] in "\"'":
        start, end = start + 1, end - 1
    while line := _ESCAPED_LINE().search(text, start, end):
        first, start = line.start(), line.end() + (2 if text.startswith("\\n", line.end()) else 0)
        first += text[first - 1 : first + 1] == "\\n"
        if "chpasswd" in reader:
            first += text[first : line.end()].find(":") + 1
        value = text[first : line.end()]
        if not (_NO_SECRET().fullmatch(value) or is_placeholder(value)):
            yield Finding(first, line.end(), "password")
