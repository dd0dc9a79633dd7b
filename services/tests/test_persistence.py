from pathlib import Path

import pytest

from yantrik.host.persistence import describe

STATE = Path("/srv/example/state")
DISK_ROOT = "21 1 254:1 / / rw,relatime shared:1 - ext4 /dev/vda1 rw"
LIVE_ROOT = (
    "25 27 0:22 / /run rw shared:5 - tmpfs tmpfs rw\n"
    "26 25 0:25 / /run/live/overlay rw shared:9 - tmpfs tmpfs rw,mode=755\n"
    "27 1 0:26 / / rw shared:1 - overlay overlay rw,lowerdir=/run/live/rootfs/filesystem.squashfs/"
    ",upperdir=/run/live/overlay/rw,workdir=/run/live/overlay/work"
)


@pytest.fixture
def given(tmp_path):
    def describe_with(*lines, state=STATE):
        mountinfo = tmp_path / "mountinfo"
        mountinfo.write_text("\n".join(lines) + "\n")
        return describe(state, mountinfo, tmp_path / "sys")

    return describe_with


def test_a_folder_on_a_disk_is_persistent_and_names_the_disk(given):
    found = given(DISK_ROOT)
    assert found.persistent
    assert "/dev/vda1" in found.summary


@pytest.fixture
def block(tmp_path):
    """Add a device to a /sys of the test's own."""

    def add(name, number, uuid=None, on=()):
        entry = tmp_path / "sys/class/block" / name
        for folder in (entry / "slaves", entry / "dm", tmp_path / "sys/dev/block"):
            folder.mkdir(parents=True, exist_ok=True)
        (entry / "dev").write_text(number)
        (tmp_path / "sys/dev/block" / number).symlink_to(entry)
        if uuid:
            (entry / "dm/uuid").write_text(uuid)
        for lower in on:
            (entry / "slaves" / lower).symlink_to(entry.with_name(lower))

    return add


def test_a_plain_disk_is_said_not_to_be_encrypted(given, block):
    assert given(DISK_ROOT).encrypted is None
    block("vda1", "254:1")
    found = given(DISK_ROOT)
    assert (found.encrypted, found.summary) == (False, "persistent, on /dev/vda1 (not encrypted)")


@pytest.mark.parametrize(("on", "encrypted"), [(["dm-0"], True), (["dm-0", "sdc"], False)])
def test_a_volume_is_encrypted_only_if_all_beneath_it_is(given, block, on, encrypted):
    block("sdb3", "8:19")
    block("sdc", "8:32")
    block("dm-0", "253:0", "CRYPT-LUKS2-1234-persistence-sdb3", ["sdb3"])
    block("dm-1", "253:1", "LVM-1234", on)
    luks = given("21 1 253:0 / / rw - ext4 /dev/mapper/persistence-sdb3 rw")
    assert luks.summary == "persistent, on /dev/sdb3 (encrypted)"
    assert given("21 1 0:40 / / rw - btrfs /dev/dm-1 rw").encrypted is encrypted


def test_a_live_overlay_backed_by_ram_is_not_persistent(given):
    found = given(LIVE_ROOT)
    assert not found.persistent
    assert "RAM" in found.summary


def test_a_disk_bound_over_a_live_overlay_is_persistent(given):
    assert given(LIVE_ROOT, "30 27 254:0 /x /srv/example rw - ext4 /dev/vda rw").persistent


def test_a_live_overlay_backed_by_a_disk_is_persistent(given):
    root = LIVE_ROOT.replace("tmpfs tmpfs rw,mode=755", "ext4 /dev/sdb3 rw")
    assert given(root).summary == "persistent, on /dev/sdb3"


def test_a_containers_overlay_says_that_it_depends_on_the_container(given):
    found = given("27 1 0:26 / / rw - overlay overlay rw,lowerdir=/a,upperdir=/b/diff,workdir=/c")
    assert found.persistent
    assert "container" in found.summary


@pytest.mark.parametrize("backing", ["tmpfs tmpfs", "ramfs none", "ext4 /dev/zram0"])
def test_a_ram_mount_over_a_disk_is_not_persistent(given, backing):
    assert not given(DISK_ROOT, f"30 21 0:30 / /srv rw - {backing} rw").persistent


def test_the_later_of_two_mounts_on_one_point_decides(given):
    ram, disk = "30 21 0:30 / /srv rw - tmpfs tmpfs rw", "31 21 8:1 / /srv rw - xfs /dev/sda1 rw"
    assert given(DISK_ROOT, ram, disk).persistent
    assert not given(DISK_ROOT, disk, ram).persistent


def test_a_mount_whose_name_merely_starts_alike_does_not_count(given):
    assert given(DISK_ROOT, "30 21 0:30 / /srv/ex rw - tmpfs tmpfs rw").persistent


def test_a_mount_point_may_hold_a_space(given):
    mount = r"30 21 0:30 / /my\040disk rw - tmpfs tmpfs rw"
    assert not given(DISK_ROOT, mount, state=Path("/my disk/state")).persistent


def test_a_symlink_is_judged_by_where_it_leads(given, tmp_path):
    (tmp_path / "link").symlink_to("/srv/example")
    mount = "30 21 0:30 / /srv rw - tmpfs tmpfs rw"
    assert not given(DISK_ROOT, mount, state=tmp_path / "link" / "state").persistent


def test_without_a_mount_table_nothing_is_promised(tmp_path):
    found = describe(STATE, tmp_path / "missing")
    assert not found.persistent
    assert found.summary.startswith("unknown")


def test_this_machines_own_mount_table_is_understood():
    assert "RAM" in describe(Path("/dev/shm/not/yet/there")).summary
