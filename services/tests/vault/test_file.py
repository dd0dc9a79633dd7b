import hashlib
import json
import signal
import subprocess
import sys

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

from tests.support.vault import PASSPHRASE, fresh, vault_file, vault_of
from yantrik.surface.client import RemoteError
from yantrik.vault.storage import VaultFile

KILLED_SAVE = """
import os, pathlib, signal, sys
from yantrik.vault.storage import VaultFile

def fsync(descriptor, left=[int(sys.argv[2])]):
    left[0] -= 1
    if not left[0]:
        os.kill(os.getpid(), signal.SIGKILL)

os.fsync = fsync
file = VaultFile(pathlib.Path(sys.argv[1]))
file.replace(b"after")
file.shred_leftovers()
"""


def with_header(sealed, old, new):
    """Edited, with the checksum made good."""
    assert old in sealed
    body = sealed[:-32].replace(old, new, 1)
    return body + hashlib.sha256(body).digest()


def test_the_documented_format_opens_with_the_passphrase_and_no_code_of_ours(own):
    value = fresh()
    vault_of(own).store(name="github", value=value)
    line, _, rest = vault_file(own).read_bytes().partition(b"\n")
    header = json.loads(line)
    assert (header["memory_kib"], header["passes"], header["lanes"]) == (65536, 3, 4)
    kdf = Argon2id(
        salt=bytes.fromhex(header["salt"]), length=32, iterations=3, lanes=4, memory_cost=65536
    )
    content = AESGCM(kdf.derive(PASSPHRASE.encode())).decrypt(rest[:12], rest[12:-32], line + b"\n")
    assert json.loads(content)["secrets"]["github"]["value"] == value
    assert (len(content), vault_file(own).stat().st_mode & 0o777) == (4096, 0o600)
    vault_of(own).delete(name="github")
    assert rest[:12] not in vault_file(own).read_bytes()


def test_a_passphrase_opens_however_its_accents_are_composed(stopped):
    vault = vault_of(stopped.launch("vault"))
    vault.init(passphrase="caf\u00e9 au lait")
    assert vault.unlock(passphrase="cafe\u0301 au lait")["unlocked"]


def test_a_delete_and_a_new_passphrase_overwrite_the_replaced_file(own):
    vault = vault_of(own)
    vault.generate(name="a")
    for change in (
        lambda: vault.delete(name="a"),
        lambda: vault.passwd(old=PASSPHRASE, new=fresh()),
    ):
        with vault_file(own).open("rb", buffering=0) as replaced:
            assert b"argon2id" in replaced.read()
            change()
            replaced.seek(0)
            assert set(replaced.read()) == {0}
    assert list(vault_file(own).parent.glob("*vault*")) == [vault_file(own)]


@pytest.mark.parametrize(
    ("step", "kept"), [(1, b"before"), (2, b"before"), (3, b"after"), (4, b"after")]
)
def test_a_kill_at_each_step_of_a_save_leaves_one_version_and_the_other_overwritten(
    tmp_path, step, kept
):
    path = tmp_path / "vault.enc"
    path.write_bytes(b"before")
    killed = subprocess.run([sys.executable, "-c", KILLED_SAVE, path, str(step)])
    assert killed.returncode == -signal.SIGKILL
    files = [left.open("rb") for left in tmp_path.iterdir()]
    assert len(files) > 1
    VaultFile(path).shred_leftovers()
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], kept)
    for file in files:
        with file:
            assert file.read().strip(b"\0") in (kept, b"")


def test_the_daemon_overwrites_leftovers_as_it_starts(own):
    own.stop()
    leftover = vault_file(own).with_name("vault.enc.old")
    leftover.write_bytes(vault_file(own).read_bytes())
    with leftover.open("rb") as file:
        own.launch("vault")
        assert (set(file.read()), leftover.exists()) == ({0}, False)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda sealed: b"", "is damaged"),
        (lambda sealed: sealed[:-100], "is damaged"),
        (lambda sealed: sealed[:999] + bytes([sealed[999] ^ 1]) + sealed[1000:], "is damaged"),
        (lambda sealed: with_header(sealed, b"65536", b"99999999"), "is damaged"),
        (lambda sealed: with_header(sealed, b'"format":1', b'"format":2'), "newer Yantrik"),
        (lambda sealed: with_header(sealed, b"{", b"{ "), "Wrong passphrase"),
    ],
    ids=["empty", "cut", "flipped", "costly", "newer", "header"],
)
def test_a_spoilt_file_is_refused_and_left_untouched(common, spoil, cause):
    vault, file = vault_of(common), vault_file(common)
    good = file.read_bytes()
    file.write_bytes(spoil(good))
    try:
        with pytest.raises(RemoteError, match="left alone"):
            vault.generate(name="a")
        vault.lock()
        with pytest.raises(RemoteError, match=cause):
            vault.unlock(passphrase=PASSPHRASE)
        with pytest.raises(RemoteError, match=cause):
            vault.passwd(old=PASSPHRASE, new=fresh())
        with pytest.raises(RemoteError, match="a vault already"):
            vault.init(passphrase=PASSPHRASE)
        assert file.read_bytes() == spoil(good)
    finally:
        file.write_bytes(good)
