"""One run of a program, found behind the wrappers that start it."""

import posixpath
import re
from dataclasses import dataclass, replace

from yantrik.shellsyntax import unquoted


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
SHELLS = names("sh bash dash zsh ksh ash fish")
_INTERPRETER = re.compile(r"(?:python|perl|ruby|node|php|lua)[\d.]*")
_KEYWORDS = "! { if then elif else do while until builtin command nohup setsid busybox coproc"
# Each wrapper, with those of its options that take the next word.
_WRAPPERS = dict.fromkeys(names(_KEYWORDS), names("")) | {
    "sudo": names("-u -g -h -p -C -D -R -T -U --user --group --chdir"),
    "doas": names("-u -C"),
    "pkexec": names("--user"),
    "run0": names("-u -g -D"),
    "systemd-run": names("-u -p -E -M --unit --property"),
    "env": names("-u -C --unset --chdir"),
    "exec": names("-a"),
    "time": names("-f -o"),
    "nice": names("-n"),
    "ionice": names("-c -n"),
    "stdbuf": names("-i -o -e"),
    "timeout": names("-s -k --signal --kill-after"),
    "flock": names("-w -E"),
    "chroot": names(""),
    "taskset": names(""),
    "strace": names("-e -o -s"),
    "watch": names("-n --interval"),
    "xargs": names("-I -n -P -d -L -s -a -E"),
}
_WITH_AN_OPERAND = names("timeout flock chroot taskset")
_WITH_NEW_VARIABLES = names("sudo doas pkexec run0 systemd-run su runuser")


@dataclass(frozen=True)
class Run:
    words: tuple[str, ...]
    input: str = ""  # standard input, as far as it is known
    tokenless: bool = False  # a wrapper has dropped the environment, and YANTRIK_TOKEN with it

    @property
    def program(self) -> str:
        return posixpath.basename(unquoted(self.words[0])) if self.words else ""

    @property
    def args(self) -> tuple[str, ...]:
        return self.words[1:]

    @property
    def operands(self) -> list[str]:
        return [word for word in self.args if not word.startswith("-")]

    @property
    def is_interpreter(self) -> bool:
        return bool(_INTERPRETER.fullmatch(self.program))

    def has(self, letters: str, *long: str) -> bool:
        """Return whether one of these options is given, alone or combined as in -rf."""
        short = "".join(word for word in self.args if re.fullmatch(r"-[A-Za-z0-9]+", word))
        return any(c in short for c in letters) or any(w.startswith(long) for w in self.args)

    def wrapped(self) -> "Run | None":
        """Return the run that this one starts, if it is a wrapper such as sudo or env."""
        if self.words and ASSIGNMENT.fullmatch(self.words[0]):
            return replace(self, words=self.args)
        if self.program not in _WRAPPERS or (self.program, *self.args[:1]) == ("command", "-v"):
            return None
        start = 1
        while start < len(self.words) and self.words[start].startswith("-"):
            start += 2 if self.words[start] in _WRAPPERS[self.program] else 1
        own = Run(self.words[:start])
        words = self.words[start + 1 :] if self.program in _WITH_AN_OPERAND else self.words[start:]
        if self.program == "xargs":
            words = filled(words, unquoted(self.input).split())
        elif self.program == "watch" or (self.program == "env" and own.has("S")):
            words = ("eval", *words)
        return Run(words, self.input, self.tokenless or own.drops_variables)

    @property
    def drops_variables(self) -> bool:
        if self.program == "env":
            return self.has("i", "--ignore-environment") or "-" in self.args
        return self.program in _WITH_NEW_VARIABLES or (self.program == "exec" and self.has("c"))

    def script(self) -> str:
        """Return the text that the program would run as shell commands, if any."""
        if self.program in ("eval", "trap"):
            return unquoted(" ".join(self.args))
        if self.program not in SHELLS | names("su runuser script source ."):
            return ""
        for at, word in enumerate(self.args):
            if re.fullmatch(r"-[a-z]*c[a-z]*|--command", word):
                return unquoted(next((w for w in self.args[at:] if not w.startswith("-")), ""))
        return unquoted(self.input)


def filled(words: tuple[str, ...], items: list[str]) -> tuple[str, ...]:
    """Put the items in place of {}, or else at the end, as find and xargs do."""
    if not any("{}" in unquoted(word) for word in words):
        return (*words, *items)
    spelled = []
    for word in words:
        bare = unquoted(word)
        spelled += [bare.replace("{}", item) for item in items[:20]] if "{}" in bare else [word]
    return tuple(spelled)
