import json
import shlex

import click
import pytest
from click.testing import CliRunner

from yantrik.cli import welcome as module
from yantrik.cli.health import Finding
from yantrik.cli.main import cli
from yantrik.host import persistence


@pytest.fixture
def welcome(monkeypatch):
    def show(*arguments, ok=True, password=True, **options):
        memory = Finding("memory", ok, "3 memories" if ok else "is down")
        storage = persistence.Persistence(False, "in RAM only")
        monkeypatch.setattr(module, "SERVICES", ["memory"])
        monkeypatch.setattr(module, "service_health", lambda names: [memory])
        monkeypatch.setattr(module, "has_password", lambda: password)
        monkeypatch.setattr(persistence, "describe", lambda _: storage)
        result = CliRunner().invoke(module.welcome, arguments, **options)
        assert result.exit_code == 0
        return result.stdout

    return show


def test_it_shows_health_and_storage_within_a_small_screen(welcome):
    shown = welcome(password=False)
    assert "3 memories" in shown
    assert "in RAM only" in shown
    assert max(map(len, shown.splitlines())) < 80


def test_it_points_to_the_doctor_only_when_a_service_is_down(welcome):
    assert "yantrik doctor" in welcome(ok=False)
    assert "yantrik doctor" not in welcome(ok=True)


@pytest.mark.parametrize(("password", "warned"), [(False, True), (True, False), (None, False)])
def test_it_warns_only_of_a_password_known_to_be_empty(welcome, password, warned):
    assert ("yantrik password" in welcome(password=password)) is warned


def test_brief_shows_only_what_needs_attention(welcome):
    assert welcome("--brief").split() == ["storage", "in", "RAM", "only"]
    assert "is down" in welcome("--brief", ok=False)


def test_no_color_turns_colour_off(welcome):
    assert "\x1b[" in welcome(color=True, env={"NO_COLOR": None})
    assert "\x1b[" not in welcome(color=True, env={"NO_COLOR": "1"})


def test_json_holds_the_same_facts(welcome):
    assert json.loads(welcome("--json", password=False)) == {
        "services": [{"name": "memory", "ok": True, "summary": "3 memories", "warning": ""}],
        "storage": {
            "persistent": False,
            "summary": "in RAM only",
            "encrypted": None,
            "device": None,
        },
        "password": False,
    }


@pytest.mark.parametrize("suggestion", module.SUGGESTIONS)
def test_each_suggestion_is_a_valid_command(suggestion):
    _, *words = shlex.split(suggestion, comments=True)
    name, *arguments = words or ["chat"]
    command = cli.get_command(click.Context(cli), name)
    assert command.make_context(name, arguments).args == []
