"""A file's text while it is edited. Every change is a splice, so all else keeps its bytes."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from yantrik.errors import YantrikError


class Splice(NamedTuple):
    line: int
    removed: str
    added: str


@dataclass
class Draft:
    path: Path
    text: str
    # What connecting must remember for disconnecting to give the same bytes back.
    memo: dict[str, str] = field(default_factory=dict)
    splices: list[Splice] = field(default_factory=list)

    @property
    def newline(self) -> str:
        return "\r\n" if self.text[: self.text.find("\n") + 1].endswith("\r\n") else "\n"

    def line_of(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def splice(self, start: int, end: int, added: str = "") -> None:
        if (removed := self.text[start:end]) != added:
            self.splices.append(Splice(self.line_of(start), removed, added))
            self.text = self.text[:start] + added + self.text[end:]

    def add_paragraph(self, body: str, newline: str) -> None:
        """Append a paragraph. The file ends with a newline only if it did before."""
        end = len(self.text.removesuffix(newline))
        self.splice(end, end, newline * 2 + body if self.text else body + newline)

    def cut_paragraph(self, start: int, end: int, newline: str) -> None:
        """Undo add_paragraph: cut these lines and the blank line before them."""
        if start:
            start = len(self.text[:start].removesuffix(newline).removesuffix(newline))
        elif after := re.match(r"(\r?\n){1,2}", self.text[end:]):
            end += after.end()
        self.splice(start, end)

    def fault(self, offset: int, cause: str, fix: str) -> YantrikError:
        return YantrikError(f"{self.path}, line {self.line_of(offset)}: {cause}. {fix}.")
