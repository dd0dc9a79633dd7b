"""The manual's tour, typed into a shell."""

import re
import subprocess
from pathlib import Path

from tests.support.machine import BIN

TOUR = Path(__file__).parents[2] / "docs/tour.md"


def test_the_tour_runs_and_prints_what_it_shows(whole):
    blocks = re.findall(r"(?ms)^```console\n(.*?)^```", TOUR.read_text("utf-8"))
    lines = "".join(blocks).splitlines()
    script = "\n".join(line[2:] for line in lines if line.startswith("$ "))
    ran = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", f"exec 2>&1\n{script}"],
        env=whole.env | {"PATH": f"{BIN}:{whole.env['PATH']}"},
        cwd=whole.home,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        timeout=300,
    )
    assert ran.returncode == 0, ran.stdout
    # Ids, dates, scores and counts differ from run to run.
    steady = {line for line in lines if not re.search(r"^\$ |^\.\.\.$|\d", line)}
    assert steady
    assert steady <= set(ran.stdout.splitlines())
