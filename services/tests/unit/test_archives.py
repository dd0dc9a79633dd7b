import random
import subprocess

import pytest

from yantrik.archive import encryption, layout
from yantrik.archive.layout import Archive, Member
from yantrik.surface.wire import Refusal

STORE = random.Random(1).randbytes(3 * encryption.CHUNK_BYTES + 5)
WORDS = "five words guard this test"


def written(path, passphrase):
    with path.open("wb") as file:
        members = [Member.of(layout.LOGS, b"{}"), Member.of(layout.STORE, STORE)]
        layout.write(file, members, passphrase)
    return path.read_bytes()


def test_tar_reads_a_plain_backup(tmp_path):
    written(path := tmp_path / "backup", None)
    assert subprocess.check_output(["tar", "-xOf", path, layout.STORE]) == STORE


@pytest.mark.parametrize("passphrase", [None, WORDS])
def test_a_file_that_was_cut_extended_or_changed_anywhere_is_refused(tmp_path, passphrase):
    whole = written(path := tmp_path / "backup", passphrase)
    assert b"".join(Archive(path, passphrase).store()) == STORE
    assert (STORE[:64] in whole) == (passphrase is None)
    chunk = encryption.CHUNK_BYTES + 16
    start = whole.index(b"\n") + 17 if passphrase else 0
    second, third = start + chunk, start + 2 * chunk
    for harmed in (
        *(whole[:size] for size in (30, third, len(whole) - 1)),
        *(
            whole[:n] + bytes([whole[n] ^ 1]) + whole[n + 1 :]
            for n in (600, third, len(whole) - 40)
        ),
        whole[:second] + whole[third:],
        whole + b"\0",
    ):
        path.write_bytes(harmed)
        with pytest.raises(Refusal, match="Nothing was changed"):
            Archive(path, passphrase)


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(layout, "FORMAT", 2)
        written(tmp_path / "backup", None)
    with pytest.raises(Refusal, match="newer Yantrik"):
        Archive(tmp_path / "backup", None)
