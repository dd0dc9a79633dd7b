"""Parse shell scripts much as bash does. Any text parses, and nothing is run.

`make -j4 2>log | tail && ls` is two pipelines. The first has two commands, of which the first has
the words `make` and `-j4`, and writes to `log`.
"""

import codecs
import re
import warnings
from dataclasses import dataclass, field

# A quoted special character is shifted into a private-use plane, so that later steps do not
# expand it or split on it. `unquoted` shifts it back.
_SPECIAL = "$~*?[{ \t\n"
_QUOTED = {ord(c): 0xF0000 + ord(c) for c in _SPECIAL}
_DOUBLE_QUOTED = {code: moved for code, moved in _QUOTED.items() if chr(code) != "$"}
_UNQUOTED = {moved: code for code, moved in _QUOTED.items()}

_REDIRECTION = re.compile(r"\d{0,2}(<<<|<<-?|<>|<&?(?!\()|>>|>[&|]?(?!\())|(&>>?)")
_SEPARATOR = re.compile(r"&&|\|\||\|&?|[;&\n()]")
_BLANK = re.compile(r"(?:[ \t]|\\\n)+|#[^\n]*")
_VARIABLE = re.compile(r"\$\{[^}\"'`(]*\}")
_SINGLE = re.compile(r"'([^']*)'?")
_ANSI = re.compile(r"\$'((?:[^'\\]|\\.)*)'?", re.DOTALL)
_BACKTICKS = re.compile(r"`([^`]*)`?")
_ORDINARY = re.compile(r"""[^ \t\n;&|()<>$'"\\`]+""")
_STRING = re.compile(r"""'[^']*+'|"(?:[^"\\]|\\.)*+\"""", re.DOTALL)
_MAX_DEPTH = 20


class TooComplex(Exception):
    """The script nests or expands too far to be analysed."""


@dataclass
class Command:
    words: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    input: str = ""  # a here-document or here-string
    inner: list["Script"] = field(default_factory=list)  # substitutions; ${#N} stands for the Nth
    brackets: int = field(default=0, compare=False)  # the number of enclosing subshells


Script = list[list[Command]]


def parse(text: str) -> Script:
    return _Parser(text, 0).script()


def split(line: str) -> list[tuple[str, str]]:
    """Return the source text of each command, with the operator that follows it.

    `a 'x;y' && b` gives ("a 'x;y' ", "&&") and (" b", ";"). Brackets stay in the text.
    """
    parser, start, commands = _Parser(line, 0), 0, []
    parser.script()
    for operator in parser.operators:
        commands.append((line[start : operator.start()], operator[0]))
        start = operator.end()
    return [*commands, (line[start:], ";")]


def empty_strings(text: str) -> str:
    """Replace each quoted string with '', so that a search sees only the syntax around it."""
    return _STRING.sub("''", text)


def unquoted(word: str) -> str:
    """Return a parsed word as the program receives it."""
    return word.translate(_UNQUOTED)


def unescaped(text: str) -> str:
    """Interpret backslash escapes, as printf and $'...' do."""
    with warnings.catch_warnings(action="ignore"):
        return codecs.decode(text.encode(errors="replace"), "unicode_escape", "replace")


class _Parser:
    def __init__(self, text: str, depth: int) -> None:
        self._text, self._at, self._depth = text, 0, depth
        self._documents: list[tuple[Command, str]] = []  # here-documents that start on this line
        self.operators: list[re.Match[str]] = []  # between commands, outside any substitution

    def script(self, *, nested: bool = False) -> Script:
        """Parse to the end of the text or, if `nested`, to the closing bracket."""
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise TooComplex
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
        """Fill in `command`, and return the separator that ends it ("" at the end of the text)."""
        while self._at < len(self._text):
            if self._take(_BLANK):
                continue
            if redirection := self._take(_REDIRECTION):
                self._redirect(command, redirection[1] or redirection[2])
            elif separator := self._take(_SEPARATOR):
                if self._depth == 1 and separator[0] not in "()":
                    self.operators.append(separator)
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
            self._documents.append((command, unquoted(word)))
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
            if ordinary := self._take(_ORDINARY):
                pieces.append(ordinary[0])
            elif self._skip("<(") or self._skip(">("):
                pieces.append(_placeholder(self.script(nested=True), command))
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
            return _placeholder(self.script(nested=True), command)
        if backticks := self._take(_BACKTICKS):
            return _placeholder(_Parser(backticks[1], self._depth).script(), command)
        return variable[0] if (variable := self._take(_VARIABLE)) else ""

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
        return match

    def _skip(self, text: str) -> bool:
        if found := self._text.startswith(text, self._at):
            self._at += len(text)
        return found

    def _next(self) -> str:
        self._at += 1
        return self._text[self._at - 1 : self._at]


def _placeholder(script: Script, command: Command) -> str:
    command.inner.append(script)
    return f"${{#{len(command.inner) - 1}}}"
