import re
from pathlib import Path

import pytest

from tests.support.apps import Desk, fake_token, refusal
from tests.support.machine import Machine
from yantrik.surface.client import RemoteError

MANUAL = Path(__file__).parents[3] / "docs" / "apps.md"
[EXAMPLE] = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
KIT = "from yantrik.shell.kit import *\n"
BROKEN = {
    "typo": ("def (", "SyntaxError"),
    "raises": ("\n1 / 0", "line 2: ZeroDivisionError"),
    "exits": ("raise SystemExit(1)", "SystemExit"),
    "empty": ("", "declares no action"),
    "notes": (EXAMPLE, "is taken"),
    "untyped": (KIT + "@action(Grade.SAFE)\ndef go(call, args): ...", "args: Arguments"),
    "ungraded": (KIT + "@action\ndef go(call: Call, args: Arguments): ...", "a grade"),
}
CLUMSY = """
def state(call): raise KeyError
@action(Grade.STANDARD)
def works(call: Call, args: Arguments): return {"ok": True}
@action(Grade.SAFE)
def forgets(call: Call, args: Arguments): pass
@action(Grade.SAFE)
def exits(call: Call, args: Arguments): raise SystemExit
@action(Grade.SAFE)
def fails(call: Call, args: Arguments): return 1 / 0
from yantrik.shell.paging import list_page, text_page
@action(Grade.SAFE)
def pages(call: Call, args: Arguments) -> dict:
    return list_page(call, "items", [1, 2], 1) | text_page(call, "ab", 1)
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    desk = Desk(Machine(tmp_path_factory.mktemp("own") / "yantrik"))
    sources = {name: source for name, (source, _) in BROKEN.items()}
    for name, source in (sources | {"todo": EXAMPLE, "clumsy": KIT + CLUMSY}).items():
        desk.put(desk.machine.config / "apps" / f"{name}.py", source)
    try:
        yield desk.start()
    finally:
        desk.machine.stop()


def test_the_manuals_example_is_short_and_works(own):
    assert len([line for line in EXAMPLE.splitlines() if line]) <= 20
    mind = own.mind()
    own.machine.run("act", "todo", "add", "text=Water the plants", program="yos")
    mind.todo.add(text=f"Rotate {(token := fake_token())}")
    assert own.person.todo.describe()["state"]["items"] == ["Water the plants", f"Rotate {token}"]
    assert mind.todo.describe()["state"]["items"][1] == "Rotate [redacted: github-token]"
    assert "'text' is missing" in str(refusal(mind.todo.add))
    own.approved(mind.todo, "clear")
    assert mind.todo.describe()["state"] == {"items": []}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_app_is_reported_and_stops_no_other(own, name):
    faults = own.person.shell.describe()["state"]["health"]["warning"].splitlines()
    [fault] = [line for line in faults if f"/{name}.py is not served" in line]
    assert BROKEN[name][1] in fault
    assert own.person.notes.list_notes()["notes"] == []


def test_a_fault_in_an_action_fails_only_that_call(own):
    clumsy = own.person.clumsy
    assert "return a dict" in str(refusal(clumsy.forgets))
    assert "raise Refusal" in str(refusal(clumsy.exits))
    with pytest.raises(RemoteError, match="hit a fault"):
        clumsy.fails()
    assert clumsy.works() == {"ok": True}


def test_an_app_can_page_its_plain_dicts(own):
    ends = {"truncated": False, "next_offset": None}
    assert own.person.clumsy.pages() == {"items": [2], "total": 2, "text": "b", **ends}
