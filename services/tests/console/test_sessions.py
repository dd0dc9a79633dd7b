"""A session outlasts a restart of the grants service, and nothing else."""

import pytest

from yantrik.errors import YantrikError
from yantrik.grants import consoles
from yantrik.grants.consoles import Consoles


def opened(folder):
    held = Consoles(folder)
    return held, held.open(held.new_link())


def test_a_session_outlasts_a_restart_but_not_a_reboot(tmp_path, monkeypatch):
    held, token = opened(tmp_path)
    link = held.new_link()
    assert Consoles(tmp_path).use(token)
    assert Consoles(tmp_path).open(link) is None
    assert token not in (tmp_path / "consoles.json").read_text()
    monkeypatch.setattr(consoles, "boot_id", lambda: "another")
    assert not Consoles(tmp_path).use(token)


def test_a_restart_revives_no_session_that_was_closed_or_idle(tmp_path, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(consoles, "since_boot", lambda: clock[0])
    held, idle = opened(tmp_path)
    busy = held.open(held.new_link())
    for clock[0] in range(0, consoles.IDLE_SECONDS + 1, 60):
        assert held.use(busy)
    assert not Consoles(tmp_path).use(idle)
    assert Consoles(tmp_path).use(busy)
    held.close_all()
    assert not Consoles(tmp_path).use(busy)


@pytest.mark.parametrize("content", [b"", b"\xff", b"[]", b'{"boot": "", "sessions": {"a": 1}}'])
def test_a_damaged_file_only_ends_the_sessions(tmp_path, content):
    _, token = opened(tmp_path)
    (tmp_path / "consoles.json").write_bytes(content)
    held, fresh = opened(tmp_path)
    assert (held.use(token), held.use(fresh)) == (False, True)


def test_a_file_that_cannot_be_changed_neither_keeps_one_out_nor_in(tmp_path):
    (tmp_path / "consoles.json").mkdir()
    held, token = opened(tmp_path)
    assert held.use(token)
    with pytest.raises(YantrikError, match="cannot be removed"):
        held.close_all()
    assert not held.use(token)
