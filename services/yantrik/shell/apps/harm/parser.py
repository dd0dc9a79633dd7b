"""Splitting a script into pipelines of commands, much as bash would. No text is an error."""

import codecs
import re
import warnings
from dataclasses import dataclass, field

# A quoted character is moved to a private-use plane, where nothing expands or splits it.
_SPECIAL = "$~*?[{ \t\n"
_QUOTED = {ord(c): 0xF0000 + ord(c) for c in _SPECIAL}
_DOUBLE_QUOTED = {code: moved for code, moved in _QUOTED.items() if chr(code) != "$"}
_PLAIN = {moved: code for code, moved in _QUOTED.items()}

_REDIRECTION = re.compile(r"\d{0,2}(<<<|<<-?|<>|<&?(?!\()|>>|>[&|]?(?!\())|(&>>?)")
_SEPARATOR = re.compile(r"\|\||\|&?|[;&\n()]")
_BLANK = re.compile(r"(?:[ \t]|\\\n)+|#[^\n]*")
_VARIABLE = re.compile(r"\$\{[^}\"'`(]*\}")
_SINGLE = re.compile(r"'([^']*)'?")
_ANSI = re.compile(r"\$'((?:[^'\\]|\\.)*)'?", re.DOTALL)
_MAX_DEPTH = 20


class TooIntricate(Exception):
    """The script nests or expands further than anyone could follow."""


@dataclass
class Command:
    words: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    input: str = ""  # a here-document or here-string
    inner: list["Script"] = field(default_factory=list)  # a word has ${#N} where the Nth stood
    brackets: int = field(default=0, compare=False)  # how many subshells it stands in


Script = list[list[Command]]


def parse(text: str) -> Script:
    return _Parser(text, 0).script()


def plain(word: str) -> str:
    """As the program gets it."""
    return word.translate(_PLAIN)


def unescaped(text: str) -> str:
    """As printf and $'...' read it."""
    with warnings.catch_warnings(action="ignore"):
        return codecs.decode(text.encode(errors="replace"), "unicode_escape", "replace")


class _Parser:
    def __init__(self, text: str, depth: int) -> None:
        self._text, self._at, self._depth = text, 0, depth
        self._documents: list[tuple[Command, str]] = []

    def script(self, *, nested: bool = False) -> Script:
        """If nested, up to the bracket that closes it."""
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise TooIntricate
        script: Script = [[Command()]]
        brackets = 0
        while separator := self._command(script[-1][-1]):
            brackets += (separator == "(") - (separator == ")")
            if nested and brackets < 0:
                break
            if separator in ("|", "|&"):
                script[-1].append(Command())
            elif script[-1][-1] != Command():  # a pipe goes on past a line's end or a bracket
                script.append([Command()])
            script[-1][-1].brackets = max(brackets, 0)
        self._depth -= 1
        return script

    def _command(self, command: Command) -> str:
        """Fills the command in, and gives the separator that ends it."""
        while self._at < len(self._text):
            if self._take(_BLANK):
                continue
            if redirection := self._take(_REDIRECTION):
                self._redirect(command, redirection[1] or redirection[2])
            elif separator := self._take(_SEPARATOR):
                if separator[0] == "\n":
                    self._read_documents()
                return separator[0]
            else:
                command.words.append(self._word(command))
        return ""

    def _redirect(self, command: Command, operator: str) -> None:
        self._take(_BLANK)
        word = self._word(command)
        if operator == "<<<":
            command.input = word
        elif operator.startswith("<<"):
            self._documents.append((command, plain(word)))
        else:
            (command.reads if operator.startswith("<") else command.writes).append(word)

    def _read_documents(self) -> None:
        for command, delimiter in self._documents:
            end = re.compile(rf"^\t*{re.escape(delimiter)}$|\Z", re.M).search(self._text, self._at)
            assert end
            command.input = self._text[self._at : end.start()].translate(_QUOTED)
            self._at = end.end()
        self._documents.clear()

    def _word(self, command: Command) -> str:
        pieces = []
        while self._at < len(self._text):
            if self._skip("<(") or self._skip(">("):
                pieces.append(_standing_for(self.script(nested=True), command))
            elif self._text[self._at] in " \t\n;&|()<>":
                break
            elif ansi := self._take(_ANSI):
                pieces.append(unescaped(ansi[1]).translate(_QUOTED))
            elif single := self._take(_SINGLE):
                pieces.append(single[1].translate(_QUOTED))
            elif self._skip('"') or self._skip('$"'):
                pieces.append(self._double_quoted(command))
            elif self._skip("\\"):
                pieces.append(self._next().strip("\n").translate(_QUOTED))
            else:
                pieces.append(self._expansion(command) or self._next())
        return "".join(pieces)

    def _double_quoted(self, command: Command) -> str:
        pieces = []
        while self._at < len(self._text) and not self._skip('"'):
            if self._text.startswith(('\\"', "\\\\", "\\$", "\\`"), self._at):
                self._at += 1
                pieces.append(self._next().translate(_QUOTED))
            else:
                pieces.append(self._expansion(command) or self._next().translate(_DOUBLE_QUOTED))
        return "".join(pieces)

    def _expansion(self, command: Command) -> str:
        if self._skip("$("):
            return _standing_for(self.script(nested=True), command)
        if self._skip("`"):
            body = self._text[self._at :].partition("`")[0]
            self._at += len(body) + 1
            return _standing_for(_Parser(body, self._depth).script(), command)
        return variable[0] if (variable := self._take(_VARIABLE)) else ""

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
        return match

    def _skip(self, text: str) -> bool:
        found = self._text.startswith(text, self._at)
        self._at += len(text) * found
        return found

    def _next(self) -> str:
        self._at += 1
        return self._text[self._at - 1 : self._at]


def _standing_for(script: Script, command: Command) -> str:
    command.inner.append(script)
    return f"${{#{len(command.inner) - 1}}}"
