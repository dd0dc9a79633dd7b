"""`yantrik brain watch` between the real brain and a notification server on a real bus."""

import subprocess
from contextlib import ExitStack, closing

import pytest
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

from tests.support.brain import delivered, spike
from tests.support.machine import BIN, eventually
from tests.support.notifications import Server, pressing, session_bus


class Session:
    def __init__(self, machine, address, held):
        self.address, self._machine, self._held = address, machine, held

    def serve(self, **options):
        return self._held.enter_context(closing(Server(self.address, **options)))

    def watch(self):
        variables = self._machine.env | {"DBUS_SESSION_BUS_ADDRESS": self.address}
        command = [BIN / "yantrik", "brain", "watch"]
        courier = self._held.enter_context(subprocess.Popen(command, env=variables))
        self._held.callback(courier.terminate)
        return courier


@pytest.fixture
def session(stopped, tmp_path_factory):
    with session_bus(tmp_path_factory.mktemp("bus")) as address, ExitStack() as held:
        yield Session(stopped, address, held)


def arrival(server, words):
    [notification] = eventually(lambda: server.showing(words))
    return notification


def status(brain, urge):
    return brain.why_urge(id=urge["id"])["status"]


def test_each_button_is_the_brains_feedback(alone, session):
    server, brain = session.serve(), alone.brain
    session.watch()
    for label, outcome, sign in (
        ("Not useful", "dismissed", 1),
        ("Useful", "accepted", -1),
        ("In an hour", "snoozed", 0),
    ):
        before = brain.brain_status()["threshold"]
        [urge] = spike(brain, source=outcome)
        server.press(arrival(server, urge["text"]), label)
        eventually(lambda urge=urge: status(brain, urge) != "open")
        assert status(brain, urge) == outcome
        moved = round(brain.brain_status()["threshold"] - before, 3)
        assert (moved > 0) - (moved < 0) == sign


def test_neither_hiding_nor_another_program_answers_an_urge(alone, session):
    server, brain = session.serve(), alone.brain
    urges = [brain.set_reminder(text=text, at="now") for text in ("Hidden", "Other", "Pressed")]
    session.watch()
    server.hide(arrival(server, "Hidden"))
    with open_dbus_connection(session.address) as other:
        other.send(pressing(arrival(server, "Other"), "Done"))
        other.send_and_get_reply(message_bus.GetId())
    server.press(arrival(server, "Pressed"), "Done")
    eventually(lambda: status(brain, urges[2]) == "dismissed")
    assert [status(brain, urge) for urge in urges[:2]] == ["open", "open"]


@pytest.mark.parametrize(
    ("capabilities", "shown"), [(["body-markup"], "&lt;b&gt;R&amp;D"), (["body"], "<b>R&D")]
)
def test_a_quoted_memory_stays_text_and_goes_when_it_is_forgotten(
    linked, session, capabilities, shown
):
    server = session.serve(capabilities=capabilities)
    linked.memory.answer(query="where is the spare key?")
    key = linked.memory.store("The spare key is in the <b>R&D cupboard")
    linked.brain.tick()
    session.watch()
    assert shown in arrival(server, "cupboard").body
    linked.memory.forget_memory(id=key)
    eventually(lambda: not server.showing("cupboard"))


def test_a_long_text_is_not_left_to_a_title_that_would_be_cut(alone, session):
    server, text = session.serve(), "Ask the plumber " + "again and " * 9 + "again"
    alone.brain.set_reminder(text=text, at="now")
    session.watch()
    shown = arrival(server, "plumber")
    assert (shown.summary, shown.body.splitlines()[0]) == ("Reminder", text)


def test_incognito_takes_back_notices_and_leaves_reminders(linked, session):
    server = session.serve()
    [urge] = spike(linked.brain)
    linked.brain.set_reminder(text="Water the fern", at="now")
    session.watch()
    arrival(server, urge["text"])
    arrival(server, "fern")
    linked.run("incognito", "on")
    eventually(lambda: not server.showing(urge["text"]))
    assert server.showing("fern")


def test_a_new_desktop_gets_what_is_still_open_and_its_buttons_work(alone, session):
    first, brain = session.serve(), alone.brain
    urge = brain.set_reminder(text="Water the fern", at="now")
    assert delivered(brain)
    session.watch()
    arrival(first, "fern")
    first.close()
    second = session.serve()
    second.press(arrival(second, "fern"), "Done")
    eventually(lambda: status(brain, urge) == "dismissed")


def test_a_new_desktop_gets_no_notice_that_is_held_back_and_none_is_left_behind(alone, session):
    server, brain = session.serve(), alone.brain
    [urge] = spike(brain)
    brain.set_reminder(text="Water the fern", at="now")
    brain.snooze()
    courier = session.watch()
    arrival(server, "fern")
    brain.set_reminder(text="Feed the cat", at="now")
    arrival(server, "cat")
    assert not server.showing(urge["text"])
    brain.snooze(until="off")
    arrival(server, urge["text"])
    courier.terminate()
    assert courier.wait(60) == 0
    assert server.showing() == []
