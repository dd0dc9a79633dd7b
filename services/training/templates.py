"""Reading labelled texts, and making many texts from one line.

A file has sections. Under [kind], each line is a text of that kind. In a line, {a|b} is either
choice and <lock> is one of the choices listed under [<lock>]. <##-A> is a made-up value with a
digit for each #, a capital for each A and a hex digit for each x. `_VALUES` makes the others.
"""

import re
import string
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

_CHOICE = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile(r"<([^<>]+)>")
_CHARACTERS = {"#": string.digits, "A": string.ascii_uppercase, "x": "0123456789abcdef"}
_DIGIT_NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_PINS = (
    "####|" * 14
    + "######|" * 5
    + "#####|#####|###|########|#######|# # # #|#-#-#-#|## ##|### ###|##-##-##|## ## ##|##-##"
    + "|#, #, #, #|##/##/##|##.##.##|#### ####|A####|####A|A####A|##A##|*####|19##|20##|0###"
)
_IDS = (
    "#########|#########|########|##########|###########|############|#############|A########"
    "|A#######|AA#######|AA######|###-##-####|### ## ####|### ### ###|###-###-###|##### #####"
    "|#### #### ####|AA ## ## ## A|AA######A|########A|########-A|A#######A|AAAAA####A|##-#######"
    "|######-####|###.###.###-##|## ### ### ###|A###-####-####|AAAAA######AA#AA|A#AA##A##|#######AA"
    "|###/###/#####|#### ######|### ### ####|##################|A### ### ###|##AA#####|#######"
)


def _filled(pattern: str, random: Random) -> str:
    return "".join(random.choice(_CHARACTERS.get(mark, mark)) for mark in pattern)


def _pin(random: Random) -> str:
    if random.random() < 0.06:
        return " ".join(random.choices(_DIGIT_NAMES, k=4))
    return _filled(random.choice(_PINS.split("|")), random) + "#" * (random.random() < 0.05)


def _password(random: Random) -> str:
    ending = random.choice(
        ["#", "##", "####", "##!", "$##", "#!A", "!##", "@###", "-<plainword>-##"]
    )
    return "<plainword>" + (ending if "<" in ending else _filled(ending, random))


def _unknown(random: Random) -> str:
    """A word that the model cannot know, such as a name or a foreign scheme."""
    sounds = (random.choice("bdfghklmnprstvz") + random.choice("aeiou") for _ in range(3))
    word = "".join(sounds)[: random.randint(3, 6)]
    return random.choice([word, word.title(), word.upper()])


_VALUES: dict[str, Callable[[Random], str]] = {
    "pin": _pin,
    "password": _password,
    "unknown": _unknown,
    "id": lambda random: _filled(random.choice(_IDS.split("|")), random),
    "year": lambda random: str(random.randint(1940, 2035)),
    "time": lambda random: f"{random.randint(1, 12)}{random.choice([':30', ':05', 'pm', 'am'])}",
    "port": lambda random: str(random.randint(80, random.choice([9999, 9999, 9999, 65535]))),
}


def lines(path: Path) -> Iterator[tuple[str, str]]:
    """Yield each line with the name of its section."""
    section = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if heading := re.fullmatch(r"\[([\w<>+]+)\]", line):
            section = heading[1]
        elif line and not line.startswith("# "):
            yield section, line


class Templates:
    def __init__(self, folder: Path) -> None:
        self.lines: list[tuple[str, str]] = []
        self._lists: dict[str, list[str]] = {}
        for path in sorted(folder.glob("*.txt")):
            for section, line in lines(path):
                if section.startswith("<"):
                    self._lists.setdefault(section[1:-1], []).extend(line.split("|"))
                else:
                    self.lines.append((section, line))

    def variety(self, line: str) -> int:
        """Count the choices that a line draws on."""
        listed = (self._lists.get(name, ()) for name in set(_SLOT.findall(line)) - {"name"})
        return 1 + line.count("|") + sum(map(len, listed)) + 30 * ("<unknown>" in line)

    def text(self, line: str, random: Random) -> str:
        while _CHOICE.search(line):
            line = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), line)
        while _SLOT.search(line):
            line = _SLOT.sub(lambda slot: self._slot(slot[1], random), line)
        return " ".join(line.split())

    def _slot(self, name: str, random: Random) -> str:
        if name in _VALUES:
            return _VALUES[name](random)
        if name in self._lists:
            choice = random.choice(self._lists[name])
            return _filled(choice, random) if name == "phone" else choice
        if name.isalpha() and name.strip("Ax"):
            raise ValueError(f"There is no list named <{name}>.")
        return _filled(name, random)
