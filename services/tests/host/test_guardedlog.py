import os

import pytest

from yantrik.errors import YantrikError
from yantrik.host import repairs
from yantrik.host.files import spare_of
from yantrik.host.guardedlog import GuardedLog

ENTRIES = [{"n": n, "mark": "abc"} for n in range(3)]


@pytest.fixture
def path(tmp_path):
    log = GuardedLog(path := tmp_path / "stones.log", 1)
    log.key()
    for entry in ENTRIES:
        log.append([entry])
    return path


def noticed(path):
    found = [repair.lost for repair in repairs.pending(path.parent)]
    repairs.accept(path.parent)
    return found


def test_every_cut_and_every_changed_byte_is_noticed_and_mended(path):
    whole = path.read_bytes()
    cuts = [whole[:size] for size in range(len(whole))]
    flips = [whole[:n] + bytes([whole[n] ^ 1]) + whole[n + 1 :] for n in range(len(whole))]
    lines = whole.splitlines(keepends=True)
    for harmed in (*cuts, *flips, b"".join(lines[:1] + lines[2:]), whole + b"junk\n", None):
        path.unlink() if harmed is None else path.write_bytes(harmed)
        assert GuardedLog(path, 1).entries() == ENTRIES, harmed
        assert (path.read_bytes(), noticed(path)) == (whole, [False]), harmed


def test_a_damaged_spare_is_made_again_from_the_log(path):
    whole = spare_of(path).read_bytes()
    for harmed in (b"", whole[:-1], whole.replace(b"abc", b"abd")):
        spare_of(path).write_bytes(harmed)
        assert GuardedLog(path, 1).entries() == ENTRIES
        assert (spare_of(path).read_bytes(), noticed(path)) == (whole, [])


def test_a_crash_in_an_append_is_no_damage(path):
    for torn, kept in ((b'{"n": 9, "ma', []), (b'{"n":9}\n', [{"n": 9}])):
        before = GuardedLog(path, 1).entries()
        path.write_bytes(path.read_bytes() + torn)
        GuardedLog(path, 1).append([{"n": 4}])
        assert (GuardedLog(path, 1).entries(), noticed(path)) == ([*before, *kept, {"n": 4}], [])


def test_a_log_that_is_deleted_while_open_is_mended_at_the_next_append(path):
    log = GuardedLog(path, 1)
    path.unlink()
    log.append([{"n": 4}])
    assert (GuardedLog(path, 1).entries(), noticed(path)) == ([*ENTRIES, {"n": 4}], [False])


def test_an_append_that_is_taken_back_stays_out(path):
    with pytest.raises(ZeroDivisionError), GuardedLog(path, 1).appending([{"n": 4}]):
        raise ZeroDivisionError
    assert (GuardedLog(path, 1).entries(), noticed(path)) == (ENTRIES, [])


def test_a_lost_key_is_mended_and_never_replaced(path):
    file = path.with_suffix(".key")
    key = file.read_bytes()
    for harmed in (b"", os.urandom(32), None):
        file.unlink() if harmed is None else file.write_bytes(harmed)
        assert (GuardedLog(path, 1).key(), file.read_bytes(), noticed(path)) == (key, key, [False])
    file.unlink()
    spare_of(file).unlink()
    with pytest.raises(YantrikError, match="has no spare"):
        GuardedLog(path, 1).key()


def test_with_no_spare_the_sound_lines_are_kept_and_the_loss_is_named(path):
    whole = path.read_bytes()
    for harmed, kept, notes in (
        (whole[:-1], ENTRIES, [False]),
        (whole.replace(b'"n":1', b"\0\0\0"), ENTRIES[::2], [True]),
        (b"", [], [True]),
        (None, [], [True]),
    ):
        spare_of(path).unlink()
        path.unlink() if harmed is None else path.write_bytes(harmed)
        assert (GuardedLog(path, 1).entries(), noticed(path)) == (kept, notes)


def test_another_installations_log_and_key_may_be_copied_in(path):
    path.write_text('{"format":1}\n{"n":7}\n')
    path.with_suffix(".key").write_bytes(key := os.urandom(32))
    log = GuardedLog(path, 1)
    assert (log.entries(), log.key(), noticed(path)) == ([{"n": 7}], key, [])
