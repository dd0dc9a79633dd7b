"""Choosing and preparing a persistence disk, on loop devices. test_boot.py has the rest."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path

import pytest

import vm
from machine import Container
from machine.base import PERSON
from steps import FACT, PROMPT, at_a_terminal, best_hit, files_holding, remember_the_fact
from yantrik.errors import YantrikError
from yantrik.privileged.persistence import devices, filesystem, targets
from yantrik.privileged.persistence.tools import run

MIB = 1 << 20


def with_mount(device, path, mount):
    """The device as it would be with `path` mounted."""
    children = tuple(with_mount(child, path, mount) for child in device.children)
    return replace(device, children=children, mounts=(mount,) * (device.path == path))


def choose(path, mounted=None, on="/run/live/medium"):
    return targets.choose(path, [with_mount(disk, mounted, on) for disk in devices.disks()])


def partitioned(loop):
    disk = loop(700)
    run("sfdisk", disk, given="label: gpt\n,300M\n,\n")
    run("partx", "--update", disk)
    run("mkfs.ext4", "-q", "-L", "my photos", f"{disk}p1")
    return disk


def test_the_stick_gets_a_partition_and_only_its_entry_changes(loop):
    stick = loop(2048, vm.ISO)
    medium = f"{stick}p1"
    with pytest.raises(YantrikError, match="The system starts from"):
        choose(medium, medium)

    target = choose(stick, medium)
    assert (target.losses, target.size) == ([], 1024 * MIB)
    in_use = os.open(medium, os.O_RDONLY | os.O_EXCL)  # as a mount holds it
    try:
        assert filesystem.clear(target) == f"{stick}p3"
        run("mkfs.ext4", "-q", "-L", "persistence", f"{stick}p3")
    finally:
        os.close(in_use)

    image = vm.ISO.read_bytes()
    with Path(stick).open("r+b") as raw:
        written, entry = raw.read(len(image)), slice(478, 494)
        assert written[entry] != image[entry] == bytes(16)
        for part in (slice(entry.start), slice(entry.stop, None)):
            assert hashlib.sha256(written[part]).digest() == hashlib.sha256(image[part]).digest()
        # Writing an image again drops the entry, and the data is not overwritten unasked.
        raw.seek(0)
        raw.write(image[:512])
    run("partx", "--delete", "--nr=3", stick)
    assert choose(stick, medium).losses == ['an earlier partition: ext4 "persistence"']


def test_a_stick_with_no_free_space_is_refused(loop):
    stick = loop(1000, vm.ISO)
    with pytest.raises(YantrikError, match="no room"):
        choose(stick, f"{stick}p1")


def test_all_that_a_disk_holds_is_named_and_then_cleared(loop):
    disk = partitioned(loop)
    photos = f'{disk}p1, 300 MiB: ext4 "my photos"'
    assert choose(disk).losses == [f"{disk}, 700 MiB: a partition table", photos]
    assert choose(f"{disk}p1").losses == [photos]
    assert choose(f"{disk}p2").losses == []
    Path(f"{disk}p2").write_bytes(b"notes with no file system")
    assert "unknown kind" in choose(f"{disk}p2").losses[0]

    filesystem.clear(choose(f"{disk}p2"))
    assert choose(f"{disk}p1").losses == [photos]
    assert filesystem.clear(choose(disk)) == disk
    assert choose(disk).device.children == ()
    assert run("wipefs", disk) == ""


@pytest.mark.parametrize("mount", ["/", "[SWAP]", "/home", "/run/live/persistence/sdb1"])
def test_what_the_running_system_needs_is_refused(loop, mount):
    disk = partitioned(loop)
    for path in (disk, f"{disk}p1"):
        with pytest.raises(YantrikError, match="The running system needs"):
            choose(path, f"{disk}p1", mount)
    assert "mounted on /mnt" in choose(disk, f"{disk}p1", "/mnt").losses[1]


def test_a_disk_in_use_is_erased_only_by_name_and_all_moves_onto_it(image_root, logs, loop):
    disk, tiny = loop(512), loop(64)
    run("mkfs.ext4", "-q", "-L", "photos", disk)
    name, create = Path(disk).name, f"yantrik persistence create {disk}"
    with Container(image_root, logs, devices=[disk, tiny]) as machine:
        assert "for the live image" in machine.fail(create, PERSON)
        machine.wait_for_console(PROMPT)
        # What the live system has, and a container lacks.
        machine.succeed(
            "mkdir -p /run/live/medium /run/live/rootfs/filesystem.squashfs; cd /run/live\n"
            "cp -a --parents /etc/yantrik rootfs/*\n"
            "echo '# mine' >/etc/yantrik/conf.d/90-mine.toml\n"
            f"cat >medium/persistence.conf <<'END'\n{vm.PERSISTENCE_CONF.read_text()}END\n"
            f"mount {disk} /mnt; echo precious >/mnt/photo"
        )
        remember_the_fact(machine)

        for command, said in {
            f"{create} --plain": 'ext4 "photos", mounted on /mnt\nNothing was changed',
            f"{create} --plain --erase other": "not the name",
            at_a_terminal(create, ("type its name", "yes\n")): "not the name",
            f"echo short | {create} --erase {name}": "at least 8",
            f"echo contraseña | {create} --erase {name}": "US keyboard",
            f"{create} 'my passphrase'": "never taken from arguments",
            f"cd /mnt; {create} --plain --erase {name}": "Nothing was erased",
            f"YANTRIK_TOKEN=x {create}": "Only the person",
            f"yantrik persistence create {tiny}": "too little room",
            "yantrik persistence create /etc/hostname": "not a disk",
        }.items():
            assert said in machine.fail(command, PERSON)
        assert machine.succeed("cat /mnt/photo") == "precious"

        typing = at_a_terminal(f"{create} --plain", ("type its name", f"{name}\n"))
        assert f"Memory is now kept on {disk}" in machine.succeed(typing, PERSON)
        assert f"persistent, on {disk} (not encrypted)" in machine.succeed("yantrik status", PERSON)
        assert best_hit(machine) == FACT
        top = f"/run/live/persistence/{name}"
        assert any(path.startswith(top) for path in files_holding(machine, FACT))
        changed = machine.succeed(f"cd {top}/etc/yantrik/rw; find . -type f")
        assert changed == "./conf.d/90-mine.toml"
        assert machine.failed_units() == ""
        assert "running system needs" in machine.fail(f"{create} --plain --erase {name}", PERSON)
