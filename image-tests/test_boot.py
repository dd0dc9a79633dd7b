"""The ISO itself, in three emulated boots. Put whatever a container can show elsewhere."""

import time

import pytest

import vm
from machine import VirtualMachine
from steps import (
    FACT,
    GRANTS,
    MEMORY,
    PROMPT,
    add_mind,
    assert_an_edit_cuts_off_a_connected_mind,
    assert_sudo_needs,
    best_hit,
    listeners,
    remember_the_fact,
    set_password,
    with_password,
)

# The longest test comes first: it gets a worker to itself.
pytestmark = pytest.mark.qemu

KEPT = ("/home/yantrik/note", "/etc/yantrik/conf.d/90-mine.toml")


def assert_healthy_and_logged_in(machine, storage):
    assert machine.failed_units() == ""
    for unit in (MEMORY, GRANTS):
        assert machine.unit_property(unit, "ActiveState") == "active"
        assert machine.unit_property(unit, "NRestarts") == "0"
    machine.wait_for_console(PROMPT)
    machine.wait_until(lambda: PROMPT in machine.screen(), "a prompt on the screen")
    assert storage in machine.console()
    assert storage in machine.screen()


def listeners_beyond_loopback(machine):
    return [address for address in listeners(machine) if not address.startswith(("127.", "[::1]"))]


def test_a_disk_carries_everything_from_a_bios_boot_to_a_secure_boot(logs, tmp_path, password):
    disk = tmp_path / "persistence.img"
    vm.create_persistence_disk(disk)

    with VirtualMachine(logs / "bios", firmware="bios", medium="cdrom", disk=disk) as machine:
        assert_healthy_and_logged_in(machine, "persistent, on /dev/vda")
        machine.type(f'yantrik remember "{FACT}"')
        machine.succeed(f"echo '# kept' | sudo tee {' '.join(KEPT)} /etc/not-kept", "yantrik")
        set_password(machine, password)
        token = add_mind(machine, password, "coder", "recall_ordinary")
        machine.power_off()

    with VirtualMachine(logs / "uefi", firmware="secure-boot", medium="usb", disk=disk) as machine:
        assert "Secure boot enabled" in machine.succeed("dmesg")
        assert_healthy_and_logged_in(machine, "persistent, on /dev/vda")
        assert FACT in machine.type('yantrik ask "where did I hide the extra key?"')
        assert FACT in machine.succeed(f"YANTRIK_TOKEN={token} yantrik list", "yantrik")
        for file in KEPT:
            assert machine.succeed(f"cat {file}") == "# kept"
        # The rest of the system comes from the ISO alone, so a newer ISO replaces it.
        machine.fail("test -e /etc/not-kept")
        assert_sudo_needs(machine, password)


def test_with_no_disk_it_runs_from_ram_and_says_so(logs, record_property, password):
    with VirtualMachine(logs, firmware="bios", medium="cdrom") as machine:
        assert best_hit(machine) is None
        record_property("seconds_to_first_recall", round(time.monotonic() - machine.powered_on))
        assert_healthy_and_logged_in(machine, "RAM only")
        machine.succeed("test ! -e /sys/firmware/efi")
        remember_the_fact(machine)
        assert best_hit(machine) == FACT

        set_password(machine, password)
        token = add_mind(machine, password, "coder", "recall_ordinary")
        assert_an_edit_cuts_off_a_connected_mind(machine, token)
        # Here the home folder is on the live system's overlay, which no container has.
        run = "yantrik mind run coder --project api -- sh -c 'echo mind >>old; cp old new'"
        machine.succeed(
            f"mkdir api; echo person >api/old; {with_password(password, run)}", "yantrik"
        )
        assert (
            machine.succeed("stat -c %U api/new; cat api/new", "yantrik") == "yantrik\nperson\nmind"
        )

        assert listeners_beyond_loopback(machine) == []
        # The control: this guest has no network card, so the port reaches nobody.
        machine.succeed("systemd-run --socket-property=ListenStream=0.0.0.0:9999 true")
        assert listeners_beyond_loopback(machine) == ["0.0.0.0:9999"]
