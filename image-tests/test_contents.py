"""What the ISO holds, and what it must not."""

import csv
import subprocess

import pytest

import vm


def test_the_iso_is_at_most_800_mb():
    assert vm.ISO.stat().st_size <= 800_000_000


def test_the_checksum_matches_the_iso():
    checked = subprocess.check_output(["sha256sum", "-c", "yantrik-os.iso.sha256"], cwd=vm.BUILD)
    assert checked == b"yantrik-os.iso: OK\n"


def test_the_iso_can_also_start_a_bios_machine_from_a_usb_stick():
    report = subprocess.check_output(
        ["xorriso", "-indev", vm.ISO, "-report_system_area", "plain"], stderr=subprocess.DEVNULL
    )
    assert b"MBR isohybrid" in report


def test_the_manifest_lists_every_package_wheel_and_model(untouched):
    with (vm.BUILD / "yantrik-os.manifest.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))

    def listed(kind):
        return {(row["name"], row["version"]) for row in rows if row["kind"] == kind}

    debs = untouched.succeed("dpkg-query -Wf '${Package} ${Version}\\n'").splitlines()
    assert listed("deb") == {tuple(line.split()) for line in debs}
    wheels = untouched.succeed("ls -d /usr/lib/yantrik/lib/*/site-packages/*.dist-info").split()
    assert len(listed("wheel")) == len(wheels)
    assert len(listed("model")) == len(untouched.succeed("ls /usr/share/yantrik/models").split())
    assert {"llama.cpp-tools", "libc6"} <= {name for name, _ in listed("engine")}
    licences = {row["name"]: row["licence"] for row in rows}
    assert all(licences.values())
    assert "GPL" in licences["bash"]
    assert "BSD" in licences["numpy"]


@pytest.mark.parametrize("tool", ["git", "editor", "nmcli", "nmtui", "/usr/sbin/wpa_supplicant"])
def test_an_everyday_tool_is_there(untouched, tool):
    assert untouched.succeed(f"command -v {tool}", "yantrik")


@pytest.mark.parametrize("maker", ["iwlwifi", "ath10k", "brcm", "mediatek", "rtw88"])
def test_wifi_firmware_is_there(untouched, maker):
    assert untouched.succeed(f"find /usr/lib/firmware -type f -path '*{maker}*' -print -quit")


@pytest.mark.parametrize("page", ["yantrik", "yantrik-recall", "yantrik-mind-run", "yos"])
def test_a_man_page_renders_without_warnings(untouched, page):
    shown = untouched.run(f"man --warnings {page}", "yantrik")
    assert "SYNOPSIS" in shown.stdout
    assert shown.stderr == ""


@pytest.mark.parametrize(("typed", "offered"), [("yantrik reca", "recall"), ("yos de", "describe")])
def test_bash_completes_a_command(untouched, typed, offered):
    name = typed.split()[0]
    reply = untouched.succeed(
        f"set +eu; . /usr/share/bash-completion/bash_completion; _comp_load {name}\n"
        f"COMP_WORDS=({typed}) COMP_CWORD=1; _{name}_completion {name}; echo ${{COMPREPLY[*]}}",
        "yantrik",
    )
    assert reply == offered


def test_starting_up_compiles_no_python(untouched):
    trace = untouched.run("/usr/lib/yantrik/bin/python -IBv -c 'import yantrik.memory.app'")
    loaded = [line for line in trace.stderr.splitlines() if line.startswith("# code object from")]
    assert len(loaded) > 100
    assert [line for line in loaded if not line.endswith(".pyc'")] == []


def test_there_is_no_ssh_server_live_config_or_torch(untouched):
    packages = set(untouched.succeed("dpkg-query -Wf '${Package}\\n'").split())
    assert packages & {"live-boot", "live-config", "openssh-server", "dropbear"} == {"live-boot"}
    wheels = set(untouched.succeed("ls /usr/lib/yantrik/lib/*/site-packages").split())
    assert wheels & {"onnxruntime", "torch"} == {"onnxruntime"}


def test_no_account_has_a_password_and_only_the_persons_is_open(image_root):
    shadow = dict(line.split(":")[:2] for line in (image_root / "etc/shadow").open())
    assert {name: field for name, field in shadow.items() if field.strip("!*") or not field} == {
        "yantrik": ""
    }


def test_sudo_has_no_nopasswd_rule(untouched):
    rules = untouched.succeed("cat /etc/sudoers /etc/sudoers.d/*")
    assert "%sudo" in rules
    assert "NOPASSWD" not in rules
    assert "!authenticate" not in rules


def test_the_image_has_no_identity_of_the_build_host(image_root):
    assert (image_root / "etc/machine-id").read_text() == ""
    assert (image_root / "etc/hostname").read_text() == "yantrik\n"
    recipe = vm.CHECKOUT / "live-build/iso/config/includes.chroot_after_packages"
    assert (image_root / "etc/hosts").read_text() == (recipe / "etc/hosts").read_text()
    assert (image_root / "etc/resolv.conf").read_text() == ""


def test_the_image_trusts_only_debians_certificate_authorities(image_root):
    def certificates(text):
        return set("".join(text.split()).split("-----ENDCERTIFICATE-----")) - {""}

    debians = "".join(p.read_text() for p in image_root.glob("usr/share/ca-certificates/mozilla/*"))
    trusted = certificates((image_root / "etc/ssl/certs/ca-certificates.crt").read_text())
    assert trusted
    assert trusted <= certificates(debians)


def test_the_image_does_not_name_the_folder_it_was_built_in(machine):
    search = f"grep -rlF {f'{vm.BUILD}/'!r} /etc /root /var /usr/lib/yantrik /usr/share/yantrik"
    machine.succeed(f"echo {f'{vm.BUILD}/'!r} >/etc/planted")
    assert machine.succeed(search) == "/etc/planted"
