"""Reading data/topics: people's notes, which of them clash, and which answer which question.

@ who writes, and how       starts a person; blank lines part their topics
1 [h] some note             a note, with h for health, f for finance or p for private
2>1 another note            it makes note 1 untrue
3=2 a third                 it says note 2 again
? 1 2 | a question          and the notes that answer it, outdated or not; - for none
?< 1 | a question           about the earlier state, and the notes that give that
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

CLASS_TAGS = {"h": "health", "f": "finance", "p": "private"}

_NOTE = re.compile(r"(\d+)((?:[>=][\d,]+)*) (?:\[([hfp]+)\] )?(.+)")
_QUESTION = re.compile(r"\?(<?) ([\d ]+|-) ?\| (.+)")


class Question(NamedTuple):
    text: str
    answers: set[int]
    asks_earlier: bool


@dataclass
class Topic:
    notes: dict[int, str] = field(default_factory=dict)
    classes: dict[int, set[str]] = field(default_factory=dict)
    clashes: set[tuple[int, int]] = field(default_factory=set)  # (older, newer)
    questions: list[Question] = field(default_factory=list)
    _first_said: dict[int, int] = field(default_factory=dict)

    def add(self, line: str) -> None:
        if asked := _QUESTION.fullmatch(line):
            answers = set(map(int, asked[2].strip("- ").split()))
            self.questions.append(Question(asked[3], answers, bool(asked[1])))
        elif note := _NOTE.fullmatch(line):
            self._add_note(int(note[1]), note[2], note[3] or "", note[4])
        else:
            raise ValueError(f"This is neither a note nor a question: {line}")

    def _add_note(self, number: int, links: str, tags: str, text: str) -> None:
        self.notes[number], self.classes[number] = text, {CLASS_TAGS[tag] for tag in tags}
        self._first_said[number] = number
        for sign, others in re.findall(r"([>=])([\d,]+)", links):
            for other in map(int, others.split(",")):
                if sign == ">":
                    self.clashes.add((other, number))
                else:
                    self._first_said[number] = self._first_said[other]

    def clash(self, one: int, other: int) -> bool:
        """Return whether two notes clash, or the notes that they say again."""
        first = self._first_said
        return {first[one], first[other]} in [{first[a], first[b]} for a, b in self.clashes]

    def is_harmless(self, older: int, newer: int) -> bool:
        """In a chain of changes, the first and last may clash or not, unless the data says."""
        between = any(self.clash(older, one) and self.clash(one, newer) for one in self.notes)
        is_restated = self._first_said[older] == self._first_said[newer]
        return is_restated or not (between or self.clash(older, newer))

    def is_replaced(self, number: int) -> bool:
        return self._first_said[number] in {self._first_said[older] for older, _ in self.clashes}


Person = list[Topic]


def read(folder: Path) -> list[Person]:
    people: list[Person] = []
    for path in sorted(folder.glob("*.txt")):
        for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("@"):
                people.append([Topic()])
            elif line and not line.startswith("# "):
                people[-1][-1].add(line)
            elif people:
                people[-1].append(Topic())
    return [[topic for topic in person if topic.notes] for person in people]
