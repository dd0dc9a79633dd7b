"""open_app on a desktop, with scripted programs. `make test-desktop` has the real ones."""

import socket

import pytest

from tests.support.apps import Desk, refusal
from tests.support.machine import Machine, eventually

# A window is a file that is named after its app id.
WLRCTL = '[ "$1 $2" = "toplevel focus" ] && [ -e "$HOME/${3#app_id:}.window" ]'
PAINT = 'printf "%s\\n" "$WAYLAND_DISPLAY" "$PWD" "$@" >>started; touch "$1.window"'


@pytest.fixture(scope="module")
def _desk_with_a_display(tmp_path_factory):
    folder = tmp_path_factory.mktemp("screen")
    machine = Machine(folder / "yantrik")
    machine.env |= {"WAYLAND_DISPLAY": str(folder / "wayland"), "XDG_DATA_DIRS": str(folder)}
    try:
        yield Desk(machine).start()
    finally:
        machine.stop()


@pytest.fixture
def desk(_desk_with_a_display):
    desk = _desk_with_a_display.clear()
    desk.program("wlrctl", WLRCTL)
    desk.program("paint", PAINT)
    return desk


@pytest.fixture(autouse=True)
def compositor(desk):
    path = desk.home.with_name("wayland")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        listener.listen()
        yield listener
    path.unlink()


def entry(desk, name, command, window=None, folder=".local/share"):
    lines = ["[Desktop Entry]", "Comment=Draw a picture", f"Exec={command}"]
    lines.append(f"StartupWMClass={window or name}")
    return desk.put(f"{folder}/applications/yantrik-{name}.desktop", "\n".join(lines))


def started(desk):
    file = desk.home / "started"
    return file.read_text().splitlines() if file.exists() else []


def test_a_window_is_opened_once_and_then_raised(desk):
    entry(desk, "notes", 'paint notes "two words" $HOME;ls 50%% %U')
    opened = desk.machine.json("act", "shell", "open_app", "name=Notes", program="yos")
    assert (opened["window"], opened["state"]["count"]) == ("opened", 0)
    assert desk.person.shell.open_app(name="notes")["window"] == "raised"
    where = [desk.machine.env["WAYLAND_DISPLAY"], str(desk.home)]
    assert started(desk) == [*where, "notes", "two words", "$HOME;ls", "50%"]


def test_an_entry_alone_makes_an_app_that_a_mind_with_act_can_open(desk):
    entry(desk, "easel", "paint easel")
    assert "GRANT:" in str(refusal(desk.mind("remember").shell.open_app, name="easel"))
    assert started(desk) == []
    opened = desk.mind().shell.open_app(name="easel")
    assert opened["text"] == "easel: Draw a picture\nIts window is open."
    assert "Did you mean 'easel'?" in str(refusal(desk.person.shell.open_app, name="easle"))


def test_the_persons_entry_comes_before_the_systems(desk):
    entry(desk, "files", "paint theirs", "theirs", folder="..")
    desk.person.shell.open_app(name="files")
    entry(desk, "files", "paint mine", "mine")
    desk.person.shell.open_app(name="files")
    assert started(desk)[2::3] == ["theirs", "mine"]


@pytest.mark.parametrize("name", ["paint", "../applications/yantrik-easel", "*", "easel; paint"])
def test_a_name_is_never_a_command_or_a_path(desk, name):
    entry(desk, "easel", "paint easel")
    assert "No app is called" in str(refusal(desk.person.shell.open_app, name=name))


def test_once_the_desktop_has_gone_an_app_answers_in_text(desk, compositor):
    entry(desk, "notes", "paint notes")
    entry(desk, "easel", "paint easel")
    compositor.close()
    opened = desk.person.shell.open_app(name="notes")
    assert (opened["window"], "yos describe notes" in opened["text"]) == (None, True)
    assert "no desktop is open" in str(refusal(desk.person.shell.open_app, name="easel"))
    assert started(desk) == []


def test_a_window_that_cannot_be_looked_for_is_only_said_to_be_starting(desk):
    desk.put(
        ".local/share/applications/yantrik-easel.desktop", "\ufeff[Desktop Entry]\r\nExec=paint a"
    )
    assert desk.person.shell.open_app(name="easel")["window"] == "starting"
    eventually(lambda: "a" in started(desk))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("no-such-paint", "no-such-paint is not installed"),
        ("sh -c 'exit 3'", "sh ended with code 3"),
        ('paint "unclosed', "cannot be read"),
        ("", "cannot be read"),
    ],
)
def test_a_failure_names_its_cause_and_the_entry(desk, command, cause):
    file = entry(desk, "easel", command)
    said = str(refusal(desk.person.shell.open_app, name="easel"))
    assert cause in said
    assert str(file) in said
