"""The folder and variables at one point of a script, and what a word expands to there."""

import posixpath
import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from yantrik.shellsyntax import TooComplex, unquoted

UNKNOWN = "$_"  # stands for text that cannot be known without running something

_VARIABLE = re.compile(r"\$(\w+)|\$\{(#?\w+)[^}]*\}")
_BRACES = re.compile(r"(?<!\$)\{([^{},]*+,[^{}]*+)\}")
_TILDE = re.compile(r"(?:^|(?<==))~([\w-]*)(?=/|$)")
_MAX_CHARACTERS = 100_000


@dataclass
class Scope:
    home: str
    cwd: str
    stores: tuple[str, ...]  # folders of credentials, besides the well-known ones
    variables: dict[str, str] = field(default_factory=dict)

    def expand(self, word: str, outputs: list[str]) -> list[str]:
        """Expand variables, braces and ~. `outputs` are those of the command's substitutions."""
        user = posixpath.basename(self.home)
        known = {"HOME": self.home, "PWD": self.cwd, "USER": user, "IFS": " "} | self.variables
        known |= {f"#{number}": output for number, output in enumerate(outputs)}
        if word.count("$") * max(map(len, known.values())) > 10 * _MAX_CHARACTERS:
            raise TooComplex
        word = _VARIABLE.sub(lambda match: known.get(match[1] or match[2], UNKNOWN), word)
        return [_TILDE.sub(self._home_of, spelling) for spelling in _unbraced(word)]

    def path(self, word: str) -> str:
        return "/" + posixpath.normpath(posixpath.join(self.cwd, word)).lstrip("/")

    def _home_of(self, tilde: re.Match[str]) -> str:
        if tilde[1] in ("", posixpath.basename(self.home)):
            return self.home
        return "/root" if tilde[1] == "root" else f"/home/{tilde[1]}"


def parts(path: str) -> list[str]:
    return [part for part in path.split("/") if part]


def could_be(pattern: str, name: str) -> bool:
    """Match a glob to a name. As in bash, only a dot matches a leading dot."""
    if name.startswith(".") and not pattern.startswith("."):
        return False
    is_glob = not set(pattern).isdisjoint("*?[")
    return unquoted(pattern) == name or (is_glob and fnmatchcase(name, pattern))


def could_be_under(patterns: list[str], names: list[str]) -> bool:
    """Return whether a path with globs could be the named path, or lie under it."""
    return len(patterns) >= len(names) and all(map(could_be, patterns, names))


def _unbraced(word: str) -> list[str]:
    done, waiting, size = [], [word], 0
    while waiting:
        word = waiting.pop()
        if (size := size + len(word)) > _MAX_CHARACTERS:
            raise TooComplex
        if match := _BRACES.search(word):
            before, after = word[: match.start()], word[match.end() :]
            waiting += [before + choice + after for choice in reversed(match[1].split(","))]
        else:
            done.append(word)
    return done
