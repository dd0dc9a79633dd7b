"""The manual's tour and its four task pages, typed into a shell."""

import os
import re
import subprocess
from pathlib import Path

from tests.support.machine import BIN
from yantrik.cli.connection import SERVICES

DOCS = Path(__file__).parents[2] / "docs"
SHOWN_HOME = "/home/ada"
PASSPHRASE = "the answer to every prompt\n"
ID = r"\b[0-9a-f]{6,8}\b(?!\w|\.\d)"


def examples(page):
    """Return each command in the page's console blocks, with the lines shown under it."""
    blocks = re.findall(r"(?ms)^```console\n(.*?)^```", (DOCS / page).read_text("utf-8"))
    found = [part.splitlines() for part in re.split(r"(?m)^\$ ", "".join(blocks))[1:]]
    assert found
    return [(command, shown) for command, *shown in found]


def pattern(line):
    """Return a regex for a shown line. Ids are captured; numbers and a final ... match any."""
    between_ids = re.split(ID, line.removesuffix("..."))
    regex = "([0-9a-f]+)".join(re.sub(r"\d+", r"\\d+", re.escape(text)) for text in between_ids)
    return f"{regex}.*" if line.endswith("...") else regex


class Reader:
    """Follows a page on a machine, and types the real ids in place of those that the page shows."""

    def __init__(self, machine):
        self.home = machine.home / "ada"
        (self.home / ".config").mkdir(parents=True)
        (self.home / ".config/yantrik").symlink_to(machine.config)
        # Built from nothing, so that no variable leads to the settings of whoever runs the tests.
        self.env = {key: value for key, value in machine.env.items() if key.startswith("YANTRIK_")}
        self.env |= {"HOME": str(self.home), "PATH": f"{BIN}:{os.defpath}", "TZ": "UTC"}
        self.variables = machine.home / "variables"
        self.variables.touch()
        self.ids = {}

    def type(self, command):
        """Run a command in a new shell that has the last one's variables, and return its output."""
        script = f". {self.variables}; set -a\n{command}\nexport -p > {self.variables}"
        ran = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            env=self.env,
            cwd=self.home,
            input=PASSPHRASE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )
        assert ran.returncode == 0, f"{command}\n{ran.stdout}"
        return ran.stdout.replace(str(self.home), SHOWN_HOME)

    def follow(self, steps):
        for command, shown in steps:
            printed = self.type(re.sub(ID, lambda found: self.ids[found[0]], command))
            for line in shown:
                found = re.search(f"(?m)^{pattern(line)}$", printed)
                assert found, f"{command} did not print {line!r}:\n{printed}"
                self.ids.update(zip(re.findall(ID, line), found.groups(), strict=True))


def test_the_tour(whole):
    Reader(whole).follow(examples("tour.md"))


def test_connecting_an_agent(whole):
    Reader(whole).follow(examples("connecting.md"))


def test_hiding_something(whole):
    reader = Reader(whole)
    reader.type("yantrik connect claude")
    whole.memory.store("We chose pnpm for Heron")
    whole.memory.store("I am interviewing at Northwind on Friday")
    as_agent = "YANTRIK_TOKEN=$(cat ~/.config/yantrik/tokens/claude) yantrik list"
    assert "Northwind" in reader.type(as_agent)
    reader.follow(examples("hiding.md"))
    assert "Northwind" not in reader.type(as_agent)


def test_forgetting_something(whole):
    whole.memory.store("My locker at the gym is by the sauna")
    whole.memory.store("Chen Wei owes me an answer about the flat")
    whole.memory.store("Chen Wei moved to Porto")
    assert whole.files_holding("by the sauna")
    Reader(whole).follow(examples("forgetting.md"))
    assert not whole.files_holding("by the sauna")


def test_moving_to_a_new_machine(whole, new_machine):
    old = Reader(whole)
    old.type("yantrik connect claude")
    old.type("yantrik remind me to water the plants in 3 days")
    old.type("yantrik vault init")
    old.type("yantrik vault generate github")
    whole.memory.store("We chose pnpm for Heron")
    back_up, *on_the_new_machine = examples("backups.md")
    old.follow([back_up])

    new = Reader(new_machine().launch(*SERVICES))
    (old.home / "yantrik.backup").rename(new.home / "yantrik.backup")
    new.follow(on_the_new_machine)
