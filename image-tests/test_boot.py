"""The ISO itself, in three emulated boots. Put whatever a container can show elsewhere."""

import mmap
import os
import secrets
import shutil
import string
import subprocess
import time

import pytest

import vm
from machine import VirtualMachine
from steps import (
    BRAIN,
    FACT,
    GRANTS,
    MEMORY,
    PROMPT,
    VAULT,
    add_mind,
    assert_an_edit_cuts_off_a_connected_mind,
    assert_sudo_needs,
    best_hit,
    listeners,
    notices,
    remember_the_fact,
    set_password,
    with_password,
)

# The longest test comes first: it gets a worker to itself.
pytestmark = pytest.mark.qemu

LATER = "The boat is moored at the third jetty"
REMINDER = "Check the mooring"
PASSPHRASE = " ".join(
    "".join(secrets.choice(string.ascii_lowercase) for _ in range(5)) for _ in range(2)
)
KEPT = ("/home/yantrik/note", "/etc/yantrik/conf.d/90-mine.toml")


def assert_healthy_and_logged_in(machine, storage):
    assert machine.failed_units() == ""
    for unit in (MEMORY, GRANTS, VAULT, BRAIN):
        assert machine.unit_property(unit, "ActiveState") == "active"
        assert machine.unit_property(unit, "NRestarts") == "0"
    machine.wait_for_console(PROMPT)
    machine.wait_until(lambda: PROMPT in machine.screen(), "a prompt on the screen")
    assert storage in machine.console()
    assert storage in machine.screen()
    assert [urge for urge in notices(machine) if urge["signal"] != "reminder"] == []


def listeners_beyond_loopback(machine):
    return [address for address in listeners(machine) if not address.startswith(("127.", "[::1]"))]


def luks_disk(path, label):
    with path.open("wb") as file:
        file.truncate(32 << 20)
    cheap = ["--pbkdf=pbkdf2", "--pbkdf-force-iterations=1000", f"--label={label}"]
    subprocess.run(["cryptsetup", "luksFormat", "-q", *cheap, path, "-"], input=b"x", check=True)
    return path


def holds(disk, text):
    with disk.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
        return content.find(text.encode()) >= 0


@pytest.fixture
def stick(tmp_path):
    """The ISO, as dd leaves it on a stick of 2 GiB."""
    path = shutil.copyfile(vm.ISO, tmp_path / "stick.img")
    os.truncate(path, 2 << 30)
    yield path
    path.unlink()


def test_what_began_in_ram_is_encrypted_onto_the_stick_and_unlocked_at_a_secure_boot(
    logs, tmp_path, stick, password
):
    def skip(machine):
        machine.answer("Passphrase for /dev/vda: ", "", on="serial")

    def unlock(machine):
        machine.answer("Passphrase for /dev/sda3: ", "not this one", on="serial")
        machine.wait_until(lambda: machine.console().count("Passphrase for") == 2, "a second try")
        machine.save_screenshot("passphrase")
        machine.answer("Wrong passphrase", PASSPHRASE, on="keyboard")
        machine.wait_until(lambda: machine.console().count("Unlocking") == 2, "the keys to arrive")

    locked = [luks_disk(tmp_path / "locked.img", "persistence")]
    with VirtualMachine(
        logs / "bios", firmware="bios", stick=stick, disks=locked, at_boot=skip
    ) as machine:
        assert_healthy_and_logged_in(machine, "RAM only")
        machine.succeed("test ! -e /sys/firmware/efi")
        machine.type(f'yantrik remember "{FACT}"')
        machine.succeed(f"echo '# kept' | sudo tee {' '.join(KEPT)} /etc/not-kept", "yantrik")
        set_password(machine, password)
        token = add_mind(machine, password, "coder", "recall_ordinary")
        machine.succeed(f"echo {PASSPHRASE} | yantrik vault init", "yantrik")
        # Here the home folder is on the live system's overlay, which no container has.
        run = "yantrik mind run coder --project api -- sh -c 'echo mind >>old; cp old new'"
        machine.succeed(
            f"mkdir api; echo person >api/old; {with_password(password, run)}", "yantrik"
        )
        assert (
            machine.succeed("stat -c %U api/new; cat api/new", "yantrik") == "yantrik\nperson\nmind"
        )

        efi = with_password(password, "yantrik persistence create /dev/sda2 --plain --erase sda2")
        assert "The system starts from" in machine.fail(efi, "yantrik")
        in_ram = f"grep -rlF '{FACT}' /run/live/overlay/rw/var/lib/yantrik"
        machine.succeed(in_ram)
        answers = f"printf '%s\\n' {password} '{PASSPHRASE}'"
        made = machine.succeed(f"{answers} | yantrik persistence create /dev/sda 2>&1", "yantrik")
        assert "kept on /dev/sda3 (1.0 GiB, encrypted)" in made
        assert "/dev/vda is a persistence disk too" in made
        machine.fail(in_ram)
        assert machine.yantrik("remember", LATER)["outcome"] == "stored"
        journal = machine.succeed("journalctl --sync; journalctl --all")
        assert "yantrik.privileged.persistence" in journal  # sudo logs the command's arguments
        assert PASSPHRASE not in journal
        machine.yantrik("remind", REMINDER, "--at", "in 90 seconds")
        machine.power_off()

    assert holds(stick, "argon2id")
    assert not any(holds(stick, text) for text in (LATER, PASSPHRASE, "90-mine.toml"))

    with VirtualMachine(
        logs / "uefi", firmware="secure-boot", stick=stick, at_boot=unlock
    ) as machine:
        assert "Secure boot enabled" in machine.succeed("dmesg")
        assert_healthy_and_logged_in(machine, "persistent, on /dev/sda3 (encrypted)")
        assert "not this one" not in machine.console()
        assert [urge["text"] for urge in notices(machine)] == [REMINDER]
        assert FACT in machine.type('yantrik ask "where did I hide the extra key?"')
        assert LATER in machine.succeed(f"YANTRIK_TOKEN={token} yantrik list", "yantrik")
        machine.succeed(f"echo {PASSPHRASE} | yantrik vault unlock", "yantrik")
        for file in KEPT:
            assert machine.succeed(f"cat {file}") == "# kept"
        # The rest of the system comes from the ISO alone, so a newer ISO replaces it.
        machine.fail("test -e /etc/not-kept")
        assert_sudo_needs(machine, password)


def test_a_plain_disk_shows_its_memories_and_the_hosts_own_luks_disk_is_left_alone(
    logs, tmp_path, record_property, password
):
    """The disk and the drive are those of `make run`."""
    plain = tmp_path / "persistence.img"
    vm.create_persistence_disk(plain, "512M")
    disks = [plain, luks_disk(tmp_path / "host.img", "")]
    with VirtualMachine(logs, firmware="bios", disks=disks) as machine:
        assert best_hit(machine) is None
        record_property("seconds_to_first_recall", round(time.monotonic() - machine.powered_on))
        assert_healthy_and_logged_in(machine, "persistent, on /dev/vda (not encrypted)")
        assert "Passphrase" not in machine.console()
        remember_the_fact(machine)
        assert best_hit(machine) == FACT

        set_password(machine, password)
        token = add_mind(machine, password, "coder", "recall_ordinary")
        assert_an_edit_cuts_off_a_connected_mind(machine, token)

        # All the daemons run by now, and the purger must fit beside them.
        planted = machine.yantrik("remember", LATER)["id"]
        assert holds(plain, LATER)
        in_state = f"grep -rlF '{LATER}' /var/lib/yantrik"
        machine.succeed(in_state)
        machine.yantrik("forget", planted)
        assert machine.yantrik("purge")["ok"]
        machine.fail(in_state)
        assert machine.failed_units() == ""

        # A container shares its host's clock, so only here can it really be set.
        for text, at in ((REMINDER, "tomorrow"), ("Take the bread out", "in 2 hours")):
            machine.yantrik("remind", text, "--at", at)
        for jump, due in (("-1 year", []), ("+2 years", [REMINDER])):
            machine.succeed(f"date --set='{jump}'")
            assert [urge["text"] for urge in notices(machine)] == due

        assert listeners_beyond_loopback(machine) == []
        # The control: this guest has no network card, so the port reaches nobody.
        machine.succeed("systemd-run --socket-property=ListenStream=0.0.0.0:9999 true")
        assert listeners_beyond_loopback(machine) == ["0.0.0.0:9999"]
